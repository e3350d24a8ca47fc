package api

// NewQuestion is the body of POST /tasks/:key/questions, which replies with a Question.
type NewQuestion struct {
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty"`
	Blocking bool     `json:"blocking,omitempty"`
	// To is a role, or a member's name or address. Empty means the agent's owner.
	To        string `json:"to,omitempty"`
	WantsFile bool   `json:"wants_file,omitempty"`
}

// QuestionState is where a question stands.
type QuestionState string

// The states of a question.
const (
	QuestionOpen     QuestionState = "open"
	QuestionAnswered QuestionState = "answered"
	QuestionClosed   QuestionState = "closed" // without an answer
)

// Question is a question and its answer. GET /questions/:id?wait=SECONDS
// returns it as soon as it is no longer open.
type Question struct {
	ID         int64         `json:"id"`
	Task       string        `json:"task"`
	Question   string        `json:"question"`
	Options    []string      `json:"options,omitempty"`
	Blocking   bool          `json:"blocking"`
	To         string        `json:"to"`
	State      QuestionState `json:"state"`
	Answer     string        `json:"answer,omitempty"`
	AnsweredBy string        `json:"answered_by,omitempty"`
	// External marks an answer that came through a chat app.
	External bool   `json:"external,omitempty"`
	Files    []File `json:"files,omitempty"`
}
