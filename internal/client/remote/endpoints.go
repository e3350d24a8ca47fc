package remote

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"belay/internal/api"
)

// Identity asks who the token belongs to, and changes nothing.
func (c *Client) Identity(ctx context.Context) (api.Identity, error) {
	return get[api.Identity](ctx, c, "/agent", 0)
}

// Hello marks the agent as connected.
func (c *Client) Hello(ctx context.Context, hello api.Hello) (api.Identity, error) {
	return post[api.Identity](ctx, c, "/agent", hello, "")
}

// Record appends events to the command log.
func (c *Client) Record(ctx context.Context, events []api.Event) error {
	receipt, err := post[*api.EventReceipt](ctx, c, "/commands", api.EventBatch{Events: events}, "")
	if err == nil && receipt == nil {
		return &Error{Message: c.address + " sent no receipt for the log"}
	}
	return err
}

// RequestApproval opens a request, or finds the one that the same call opened.
func (c *Client) RequestApproval(ctx context.Context, request api.ApprovalRequest) (api.Approval, error) {
	return post[api.Approval](ctx, c, "/approvals", request, "")
}

// AwaitApproval returns a request once it is decided, or after wait.
func (c *Client) AwaitApproval(ctx context.Context, id int64, wait time.Duration) (api.Approval, error) {
	return get[api.Approval](ctx, c, fmt.Sprintf("/approvals/%d", id), wait)
}

// UseApproval spends a decision.
func (c *Client) UseApproval(ctx context.Context, id int64, use api.ApprovalUse) (api.Approval, error) {
	return post[api.Approval](ctx, c, fmt.Sprintf("/approvals/%d/use", id), use, "")
}

// LeaveApproval shows that nobody waits on a request any more.
func (c *Client) LeaveApproval(ctx context.Context, id int64) error {
	return tell(ctx, c, fmt.Sprintf("/approvals/%d/leave", id), nothing{}, "")
}

// Claim takes the next task. It returns nil when none is ready.
func (c *Client) Claim(ctx context.Context, request api.ClaimRequest) (*api.Claim, error) {
	return post[*api.Claim](ctx, c, "/claims", request, "")
}

// Renew extends the lease on a task.
func (c *Client) Renew(ctx context.Context, task string) error {
	return tell(ctx, c, taskPath(task)+"/renew", nothing{}, "")
}

// AwaitQueue says whether a task is ready, once that is other than known, or after wait.
func (c *Client) AwaitQueue(ctx context.Context, known api.QueueState, wait time.Duration) (api.Queue, error) {
	return get[api.Queue](ctx, c, "/queue?known="+url.QueryEscape(string(known)), wait)
}

// AwaitStanding says how the claim on a task stands, once it has ended or the
// task is at another version, or after wait.
func (c *Client) AwaitStanding(ctx context.Context, task string, version int64, wait time.Duration) (api.Standing, error) {
	return get[api.Standing](ctx, c, fmt.Sprintf("%s/claim?version=%d", taskPath(task), version), wait)
}

// NoteUsageLimit asks to be given no task for a while.
func (c *Client) NoteUsageLimit(ctx context.Context, limit api.UsageLimit) error {
	return tell(ctx, c, "/agent/limit", limit, "")
}

// Task reads a task.
func (c *Client) Task(ctx context.Context, task string) (api.Task, error) {
	return get[api.Task](ctx, c, taskPath(task), 0)
}

// News reads what others wrote on a task since a cursor.
func (c *Client) News(ctx context.Context, task string, after int64) (api.News, error) {
	return get[api.News](ctx, c, fmt.Sprintf("%s/news?after=%d", taskPath(task), after), 0)
}

// AwaitAnswer returns a question once it is settled, or after wait.
func (c *Client) AwaitAnswer(ctx context.Context, id int64, wait time.Duration) (api.Question, error) {
	return get[api.Question](ctx, c, fmt.Sprintf("/questions/%d", id), wait)
}

// Document reads a project document.
func (c *Client) Document(ctx context.Context, id int64) (api.Document, error) {
	return get[api.Document](ctx, c, fmt.Sprintf("/documents/%d", id), 0)
}

// RecordUsage reports tokens. A repeat changes nothing.
func (c *Client) RecordUsage(ctx context.Context, usage api.Usage) error {
	return tell(ctx, c, "/usage", usage, "")
}

// Budget reads how a task stands against the project's budget.
func (c *Client) Budget(ctx context.Context, task string) (api.Budget, error) {
	return get[api.Budget](ctx, c, taskPath(task)+"/budget", 0)
}

// ExplainOverrun adds to the report why a task passed its budget.
func (c *Client) ExplainOverrun(ctx context.Context, task string, overrun api.Overrun) error {
	return tell(ctx, c, taskPath(task)+"/overrun", overrun, "")
}

// CreateTask adds a task. As with every write below, a repeat with the same
// idempotency key changes nothing.
func (c *Client) CreateTask(ctx context.Context, task api.NewTask, key string) (api.Task, error) {
	return post[api.Task](ctx, c, "/tasks", task, key)
}

// Ask puts a question to a person.
func (c *Client) Ask(ctx context.Context, task string, question api.NewQuestion, key string) (api.Question, error) {
	return post[api.Question](ctx, c, taskPath(task)+"/questions", question, key)
}

// AskToWrite asks for a read-only task to become a writing one.
func (c *Client) AskToWrite(ctx context.Context, task string, request api.SwitchRequest, key string) (api.Switch, error) {
	return post[api.Switch](ctx, c, taskPath(task)+"/switch", request, key)
}

// Comment writes on a task.
func (c *Client) Comment(ctx context.Context, task string, comment api.NewComment, key string) error {
	return tell(ctx, c, taskPath(task)+"/comments", comment, key)
}

// Report delivers a task for review.
func (c *Client) Report(ctx context.Context, task string, report api.Report, key string) error {
	return tell(ctx, c, taskPath(task)+"/report", report, key)
}

// Release gives a task up.
func (c *Client) Release(ctx context.Context, task string, release api.Release, key string) error {
	return tell(ctx, c, taskPath(task)+"/release", release, key)
}

// Remember saves a note for later agents.
func (c *Client) Remember(ctx context.Context, note api.NewNote, key string) error {
	return tell(ctx, c, "/notes", note, key)
}

func tell[Body any](ctx context.Context, c *Client, path string, body Body, key string) error {
	_, err := post[nothing](ctx, c, path, body, key)
	return err
}

func taskPath(key string) string { return "/tasks/" + url.PathEscape(key) }
