package api

import "time"

// Status is where a task stands.
type Status string

// The statuses, in the order of the board.
const (
	Backlog    Status = "backlog"
	Queued     Status = "queued"
	InProgress Status = "in_progress"
	Waiting    Status = "waiting"
	Blocked    Status = "blocked"
	InReview   Status = "in_review"
	Done       Status = "done"
	Cancelled  Status = "cancelled"
)

// NewTask is the body of POST /tasks, which replies with a Task.
type NewTask struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Type        string `json:"type,omitempty"`     // feature, bug, chore, docs, test, refactor or research
	Priority    string `json:"priority,omitempty"` // urgent, high, normal or low
	// Status is Queued, the default, or Backlog.
	Status Status `json:"status,omitempty"`
	// Role or Assignee (a member's address) says who is to do it.
	Role      string   `json:"role,omitempty"`
	Assignee  string   `json:"assignee,omitempty"`
	BlockedBy []string `json:"blocked_by,omitempty"`
	Limits
}

// TaskEdit is the body of PATCH /tasks/:key, for personal tokens. An absent
// field stays as it is.
type TaskEdit struct {
	Title       *string   `json:"title,omitempty"`
	Description *string   `json:"description,omitempty"`
	Type        *string   `json:"type,omitempty"`
	Priority    *string   `json:"priority,omitempty"`
	Status      *Status   `json:"status,omitempty"`
	Role        *string   `json:"role,omitempty"`
	Assignee    *string   `json:"assignee,omitempty"`
	BlockedBy   *[]string `json:"blocked_by,omitempty"`
	ReadOnly    *bool     `json:"read_only,omitempty"`
	Folders     *[]string `json:"folders,omitempty"`
	// Version, when given, refuses the edit if the task was edited since.
	Version int64 `json:"version,omitempty"`
}

// TaskSummary is a task as lists show it.
type TaskSummary struct {
	Key       string    `json:"key"`
	URL       string    `json:"url"`
	Title     string    `json:"title"`
	Type      string    `json:"type"`
	Priority  string    `json:"priority"`
	Status    Status    `json:"status"`
	Role      string    `json:"role,omitempty"`
	Assignee  string    `json:"assignee,omitempty"`
	Agent     string    `json:"agent,omitempty"`
	UpdatedAt time.Time `json:"updated_at"`
}

// TaskList is the reply to GET /tasks.
type TaskList struct {
	Tasks []TaskSummary `json:"tasks"`
	// Next is the "after" parameter of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// Task is everything that is needed to work on a task: the reply to GET /tasks/:key.
type Task struct {
	TaskSummary
	Limits
	Version     int64  `json:"version"`
	Description string `json:"description"`
	// External marks a title or description that came through an API token.
	External    bool       `json:"external,omitempty"`
	BlockedBy   []string   `json:"blocked_by,omitempty"`
	Attachments []File     `json:"attachments,omitempty"`
	Messages    []Message  `json:"messages,omitempty"`
	Questions   []Question `json:"questions,omitempty"`
	// Documents are listed without their text.
	Documents   []Document `json:"documents,omitempty"`
	Notes       []string   `json:"notes,omitempty"`
	Branch      string     `json:"branch,omitempty"`
	PullRequest string     `json:"pull_request,omitempty"`
	// BuildsOn are the branches of the accepted tasks that blocked this one.
	BuildsOn []string `json:"builds_on,omitempty"`
	// Cursor is the "after" parameter that asks for the News since this reply.
	Cursor int64 `json:"cursor"`
}

// MessageKind says what a Message is.
type MessageKind string

// The kinds of message.
const (
	CommentMessage  MessageKind = "comment"
	ReportMessage   MessageKind = "report"
	ReworkMessage   MessageKind = "rework"   // why the work was sent back
	HandoffMessage  MessageKind = "handoff"  // why an earlier attempt ended
	WaitMessage     MessageKind = "wait"     // why the agent left while the task waited for a person
	DecisionMessage MessageKind = "decision" // on the request that the task was parked on
)

// Message is something written on a task.
type Message struct {
	Kind   MessageKind `json:"kind"`
	Author string      `json:"author"`
	At     time.Time   `json:"at"`
	Body   string      `json:"body"`
	// External marks text that came through a chat app or an API token.
	External bool `json:"external,omitempty"`
}

// File is an upload. Its URL needs no token and works for FileLinkLife.
type File struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	URL   string `json:"url"`
}

// FileLinkLife is how long a File's URL works.
const FileLinkLife = 15 * time.Minute

// NewComment is the body of POST /tasks/:key/comments, which replies 204.
type NewComment struct {
	Body string `json:"body"`
}

// News is the reply to GET /tasks/:key/news?after=CURSOR: what others wrote
// since. Asking consumes nothing.
type News struct {
	Messages []Message `json:"messages,omitempty"`
	// Settled are the questions that were answered or closed.
	Settled []Question `json:"settled,omitempty"`
	// Edited is true when the title, description, limits or attachments changed.
	Edited bool  `json:"edited,omitempty"`
	Cursor int64 `json:"cursor"`
}
