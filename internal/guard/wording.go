package guard

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/redact"
)

// What is shown has to fit a phone.
const (
	maxEffects    = 8
	maxTextLength = 240
	namesShown    = 3
)

// verb names an effect on a file for people.
func verb(e effect.Effect) string {
	switch e.Kind {
	case effect.Read:
		return "Reads"
	case effect.Reown:
		return "Changes the owner or the permissions of"
	case effect.Delete:
		return "Deletes"
	case effect.Shred:
		return "Shreds"
	case effect.Move:
		return "Moves"
	case effect.Discard:
		return "Discards the changes in"
	}
	return "Writes"
}

// show writes a path as people would: from the project's root, or from ~.
func (j *judge) show(name string) string {
	switch {
	case name == j.view.Project:
		return "the project's folder"
	case host.Within(name, j.view.Project):
		return j.relative(name)
	case host.Within(name, j.view.Home):
		return "~" + name[len(j.view.Home):]
	}
	return name
}

// relative counts a path in the project from its root.
func (j *judge) relative(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, j.view.Project), "/")
}

// describe words an effect on a file. The remark starts with its own comma.
func (j *judge) describe(e effect.Effect, remark string) string {
	name := j.show(e.Target)
	if e.Site.Kind != effect.Local {
		name = strings.Replace(e.Target, j.view.Home, "~", 1)
	}
	return sited(verb(e)+" "+name+remark, e.Site)
}

func sited(text string, site effect.Site) string {
	if site.Kind == effect.Local {
		return text
	}
	return text + " (" + site.Name + ")"
}

func (j *judge) describeLoss(kind effect.Kind, files []string) string {
	names := make([]string, min(len(files), namesShown))
	for i := range names {
		names[i] = j.show(files[i])
	}
	list := strings.Join(names, ", ")
	if more := len(files) - len(names); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	count, exist := "1 file", "exists"
	if len(files) > 1 {
		count, exist = fmt.Sprintf("%d files", len(files)), "exist"
	}
	switch kind {
	case effect.Discard:
		return fmt.Sprintf("Discards uncommitted work in %s: %s", count, list)
	case effect.Move:
		return fmt.Sprintf("Moves files onto each other, losing %s that %s nowhere else: %s", count, exist, list)
	}
	return fmt.Sprintf("Deletes %s that %s nowhere else: %s", count, exist, list)
}

// forPeople makes a text one short line, with invisible characters spelled
// out. Secrets are masked first, since a cut could leave one unrecognised.
func forPeople(text string) string {
	var line strings.Builder
	length := 0
	for _, r := range redact.Text(shell.Show(text[:min(len(text), 16*maxTextLength)])) {
		switch length++; {
		case length > maxTextLength:
			return line.String() + "…"
		case r == '\n' || r == '\t':
			line.WriteByte(' ')
		case unicode.IsGraphic(r):
			line.WriteRune(r)
		default:
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}
