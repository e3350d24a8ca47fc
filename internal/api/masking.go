package api

import "belay/internal/redact"

// Prose is a request that carries an agent's own words. The client masks them
// before they leave its machine, and the server again, since any program can hold a token.
type Prose[Request any] interface {
	Masked() Request
}

// Masked implements Prose.
func (t NewTask) Masked() NewTask {
	t.Title, t.Description = redact.Text(t.Title), redact.Text(t.Description)
	return t
}

// Masked implements Prose.
func (c NewComment) Masked() NewComment {
	c.Body = redact.Text(c.Body)
	return c
}

// Masked implements Prose.
func (r Report) Masked() Report {
	r.Summary, r.PullRequest = redact.Text(r.Summary), redact.Text(r.PullRequest)
	return r
}

// Masked implements Prose.
func (r Release) Masked() Release {
	r.Reason = redact.Text(r.Reason)
	return r
}

// Masked implements Prose.
func (q NewQuestion) Masked() NewQuestion {
	var options []string
	for _, option := range q.Options {
		options = append(options, redact.Text(option))
	}
	q.Question, q.Options = redact.Text(q.Question), options
	return q
}

// Masked implements Prose.
func (n NewNote) Masked() NewNote {
	n.Text = redact.Text(n.Text)
	return n
}

// Masked implements Prose.
func (r SwitchRequest) Masked() SwitchRequest {
	r.Reason = redact.Text(r.Reason)
	return r
}

// Masked implements Prose.
func (o Overrun) Masked() Overrun { return Overrun{redact.Text(o.Explanation)} }
