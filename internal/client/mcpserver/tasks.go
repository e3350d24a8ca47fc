package mcpserver

import (
	"cmp"
	"context"
	"fmt"

	"belay/internal/api"
	"belay/internal/client/conversation"
)

func (s *session) nextTask(ctx context.Context, _ struct{}) (string, error) {
	switch {
	case s.attempt != nil && s.attempt.IsOver():
		return "", conversation.ErrOver
	case s.attempt != nil:
		return s.getTask(ctx, getTaskInput{Key: s.attempt.Task})
	}
	s.claiming.Lock()
	defer s.claiming.Unlock()
	claim, err := s.client.Claim(ctx, api.ClaimRequest{Hooked: conversation.Hooked(s.connection)})
	if err != nil {
		return "", err
	}
	if earlier := s.held(); earlier != "" && (claim == nil || claim.Task.Key != earlier) {
		s.checkClaim(earlier, errTaken)
	}
	if claim == nil {
		return "No task is ready for you. Do not keep asking; say that the queue is empty.", nil
	}
	return paragraphs(DescribeTask(claim.Task), "This task is yours. Finish with report, or with release_task if you cannot."), s.hold(claim.Task)
}

type getTaskInput struct {
	Key string `json:"key,omitempty" jsonschema:"such as SHOP-12; by default the task you hold"`
}

func (s *session) getTask(ctx context.Context, input getTaskInput) (string, error) {
	s.claiming.Lock()
	defer s.claiming.Unlock()
	key, err := s.about(input.Key)
	if err != nil {
		return "", err
	}
	task, err := s.client.Task(ctx, key)
	if err == nil && task.Key == s.held() {
		err = s.hold(task)
	}
	return DescribeTask(task), err
}

type commentInput struct {
	Body string `json:"body" jsonschema:"Markdown"`
	getTaskInput
}

func (s *session) comment(ctx context.Context, input commentInput) (string, error) {
	task, err := s.about(input.Key)
	if err != nil {
		return "", err
	}
	comment := api.NewComment{Body: input.Body}.Masked()
	err = write(s, task, comment, func(key string) error { return s.client.Comment(ctx, task, comment, key) })
	return "Comment added to " + task + ".", err
}

type reportInput struct {
	Summary     string `json:"summary" jsonschema:"what you did, how you checked it and what is left, in Markdown"`
	Branch      string `json:"branch,omitempty" jsonschema:"the git branch that holds the work"`
	PullRequest string `json:"pull_request,omitempty" jsonschema:"the pull request's address"`
}

func (s *session) report(ctx context.Context, input reportInput) (string, error) {
	report := api.Report{Summary: input.Summary, Branch: input.Branch, PullRequest: input.PullRequest}.Masked()
	if task := s.awaitedExplanation(); task != "" {
		return s.explain(ctx, task, report.Summary)
	}
	if s.attempt != nil {
		reply, err := s.leave(conversation.Outcome{Report: &report}, report.Summary)
		if err != nil {
			return "", err
		}
		return cmp.Or(s.overrunNotice(ctx, s.attempt.Task), reply), nil
	}
	task, err := handIn(ctx, s, report, s.client.Report)
	if err != nil {
		return "", err
	}
	return paragraphs(task+" is in review, and no longer yours.", s.overrunNotice(ctx, task)), nil
}

type releaseInput struct {
	Reason  string `json:"reason" jsonschema:"why you stop, and what the next attempt should know"`
	Blocked bool   `json:"blocked,omitempty" jsonschema:"true if no agent can go on until a person acts"`
}

func (s *session) release(ctx context.Context, input releaseInput) (string, error) {
	release := api.Release{Reason: input.Reason, Blocked: input.Blocked}.Masked()
	if s.attempt != nil {
		return s.leave(conversation.Outcome{Release: &release}, release.Reason)
	}
	task, err := handIn(ctx, s, release, s.client.Release)
	if input.Blocked {
		return task + " is marked as blocked, and no longer yours.", err
	}
	return task + " is released, and no longer yours.", err
}

// handIn sends a write that ends the claim.
func handIn[Body any](ctx context.Context, s *session, body Body, send func(context.Context, string, Body, string) error) (task string, err error) {
	s.claiming.Lock()
	defer s.claiming.Unlock()
	if task, err = s.about(""); err != nil {
		return "", err
	}
	if err := write(s, task, body, func(key string) error { return send(ctx, task, body, key) }); err != nil {
		return "", err
	}
	return task, s.letGo()
}

type createTaskInput struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty" jsonschema:"Markdown, complete enough for someone without your context"`
	Type        string `json:"type,omitempty" jsonschema:"feature, bug, chore, docs, test, refactor or research"`
	Priority    string `json:"priority,omitempty" jsonschema:"urgent, high, normal or low"`
}

func (s *session) createTask(ctx context.Context, input createTaskInput) (string, error) {
	proposal := api.NewTask{
		Title: input.Title, Description: input.Description,
		Type: input.Type, Priority: input.Priority, Status: api.Backlog,
	}.Masked()
	var task api.Task
	err := write(s, "", proposal, func(key string) (err error) {
		task, err = s.client.CreateTask(ctx, proposal, key)
		return err
	})
	return fmt.Sprintf("%s is in the Backlog: %s", task.Key, task.URL), err
}

type documentInput struct {
	ID int64 `json:"id" jsonschema:"the document's number, as a task lists it"`
}

func (s *session) getDocument(ctx context.Context, input documentInput) (string, error) {
	document, err := s.client.Document(ctx, input.ID)
	return describeDocument(document), err
}

type rememberInput struct {
	Text string `json:"text"`
}

func (s *session) remember(ctx context.Context, input rememberInput) (string, error) {
	note := api.NewNote{Text: input.Text}.Masked()
	err := write(s, "", note, func(key string) error { return s.client.Remember(ctx, note, key) })
	return "Saved. Later agents get it with every task.", err
}
