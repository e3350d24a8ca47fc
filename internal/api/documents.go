package api

// Document is a project document: exactly one of Text, File and Path is set,
// except in a Task, which lists only ID, Title and Path. GET /documents/:id
// returns it whole.
type Document struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text,omitempty"`
	File  *File  `json:"file,omitempty"`
	// Path is counted from the repository root; the agent opens it on its own disk.
	Path string `json:"path,omitempty"`
}

// NewNote is the body of POST /notes, which replies 204. A note is given to
// later agents with every task.
type NewNote struct {
	Text string `json:"text"`
}
