package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"belay/internal/client/checkpoint"
	"belay/internal/client/repo"
	"belay/internal/client/terminal"
)

// noTask stands for the work that was done without a task.
const noTask = "none"

const checkpointTime = "2 Jan 15:04:05"

type rewindCommand struct {
	Task  string `arg:"" optional:"" help:"A task's key, or 'none' for work without one. Leave it out to list the tasks that have checkpoints."`
	To    int    `default:"1" placeholder:"N" help:"Undo checkpoint N and all after it. By default all."`
	Apply bool   `help:"Put the files back. Without it, nothing changes."`
}

func (c rewindCommand) Run(env environment) error {
	store, checkout := checkpoint.In(env.home), repo.Find(env.dir)
	if connections, _ := env.connections(); len(connections) > 0 { // a folder without git has no other mark at its top
		checkout = connections[0].Repo
	}
	store.Tidy()
	byTask := map[string][]checkpoint.Checkpoint{}
	for _, point := range store.Of(checkout.ID) {
		task := cmp.Or(point.Task, noTask)
		byTask[task] = append(byTask[task], point)
	}
	task := strings.ToUpper(strings.TrimSpace(c.Task))
	if strings.EqualFold(task, noTask) {
		task = noTask
	}
	points := byTask[task]
	switch {
	case task == "" && c.Apply:
		return errors.New("name the task to rewind; belay-agent rewind lists them")
	case task == "":
		return listTasks(env, byTask)
	case len(points) == 0:
		return fmt.Errorf("this machine has no checkpoint of %q in this repository; belay-agent rewind lists those that it has", c.Task)
	case c.To < 1 || c.To > len(points):
		return fmt.Errorf("--to must be a checkpoint's number, from 1 to %d", len(points))
	}
	steps, err := checkpoint.Plan(points[c.To-1:])
	if err != nil {
		return err
	}
	if c.Apply {
		return apply(env, store, steps, points[len(points)-1])
	}
	return c.preview(env, task, points, steps)
}

func table(env environment) *tabwriter.Writer { return tabwriter.NewWriter(env.out, 0, 0, 2, ' ', 0) }

func listTasks(env environment, byTask map[string][]checkpoint.Checkpoint) error {
	if len(byTask) == 0 {
		env.printf("This machine has no checkpoint of this repository. One is made whenever a connected agent edits a file.\n")
		return nil
	}
	latest := func(task string) checkpoint.Checkpoint { return byTask[task][len(byTask[task])-1] }
	tasks := slices.SortedFunc(maps.Keys(byTask), func(a, b string) int { return latest(b).At.Compare(latest(a).At) })
	out := table(env)
	fmt.Fprintln(out, "Task\tCheckpoints\tLatest\tIn")
	for _, task := range tasks {
		fmt.Fprintf(out, "%s\t%d\t%s\t%s\n", cell(task), len(byTask[task]), latest(task).At.Local().Format(checkpointTime), cell(latest(task).Root))
	}
	fmt.Fprintf(out, "\nSee what a rewind would do with: belay-agent rewind %s\n", cell(tasks[0]))
	return out.Flush()
}

func (c rewindCommand) preview(env environment, task string, points []checkpoint.Checkpoint, steps []checkpoint.Step) error {
	out, root := table(env), points[0].Root
	fmt.Fprintf(out, "Checkpoints in %s\n", cell(root))
	for i, point := range points {
		names := nameIn(root, point.Files[0].Path)
		if more := len(point.Files) - 1; more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		fmt.Fprintf(out, "  %d\t%s\t%.60s\t%s\n", i+1, point.At.Local().Format(checkpointTime), cell(point.What), names)
	}
	if len(steps) == 0 {
		fmt.Fprintf(out, "\nEvery file is as it was before checkpoint %d.\n", c.To)
		return out.Flush()
	}
	fmt.Fprintf(out, "\nGoing back to before checkpoint %d would\n", c.To)
	for _, step := range steps {
		fmt.Fprintf(out, "  %s\t%s%s\n", [...]string{"restore", "delete", "leave", "leave"}[step.Action], nameIn(root, step.Path), whyLeft(step))
	}
	if slices.ContainsFunc(steps, func(step checkpoint.Step) bool { return whyLeft(step) == "" }) {
		fmt.Fprintf(out, "\nNothing has changed. To do it: belay-agent rewind %s --to %d --apply\n", cell(task), c.To)
	} else {
		fmt.Fprintln(out, "\nSo a rewind would change no file.")
	}
	return out.Flush()
}

func apply(env environment, store checkpoint.Store, steps []checkpoint.Step, last checkpoint.Checkpoint) error {
	if len(steps) == 0 {
		env.printf("Every file is as it was already.\n")
	}
	out := table(env)
	err := store.Rewind(steps, last, func(step checkpoint.Step) {
		fmt.Fprintf(out, "%s\t%s%s\n", [...]string{"Restored", "Deleted", "Left", "Left"}[step.Action], nameIn(last.Root, step.Path), whyLeft(step))
	})
	return errors.Join(out.Flush(), err)
}

func whyLeft(step checkpoint.Step) string {
	switch {
	case step.Action == checkpoint.NoCopy:
		return " (it has no copy, being too large or no plain file)"
	case step.Action != checkpoint.Leave:
		return ""
	case step.Copy == "":
		return " (changed since, by a person or a command)"
	}
	return " (changed since, by a person or a command; its earlier content is in " + step.Copy + ")"
}

func nameIn(root, path string) string {
	return cell(strings.TrimPrefix(path, root+string(filepath.Separator)))
}

// cell keeps an agent's text on one line of a table.
func cell(text string) string {
	return strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(terminal.Visible(text))
}
