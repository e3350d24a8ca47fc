// Package feed records who did what: on a task, and in an organisation.
package feed

import (
	"context"

	"belay/db"
	"belay/internal/access"
)

// Kind says what an entry of a task's feed is about.
type Kind string

// The kinds of entry.
const (
	Created   Kind = "created"
	Moved     Kind = "moved"  // from the status Old to New; Body says why
	Edited    Kind = "edited" // Field went from Old to New
	Commented Kind = "commented"
	Reported  Kind = "reported"
	Asked     Kind = "asked"     // Subject is the question
	Settled   Kind = "settled"   // Subject is the question, New its state
	Held      Kind = "held"      // Subject is the approval
	Decided   Kind = "decided"   // Subject is the approval, New its state, Field its reach
	Unblocked Kind = "unblocked" // Old is the key of the blocker that finished
)

// Entry is one line of a task's feed.
type Entry struct {
	Kind            Kind
	Subject         db.ID
	Field, Old, New string
	Body            string
}

// Add appends to a task's feed.
func Add(ctx context.Context, tx *db.Tx, actor access.Actor, task db.ID, entry Entry) error {
	return tx.AddFeedEntry(ctx, db.AddFeedEntryParams{
		TaskID: task, Kind: string(entry.Kind), Actor: actor.Name, AgentID: actor.Agent, IsExternal: actor.IsExternal(),
		SubjectID: entry.Subject, Field: entry.Field, OldValue: entry.Old, NewValue: entry.New,
		CreatedAt: tx.Now, Body: entry.Body,
	})
}

// ProjectActivity puts a change to a project on its organisation's activity
// page. The summary follows the actor's name: "revoked the token of Agent 1".
func ProjectActivity(ctx context.Context, tx *db.Tx, in access.Scope, summary string) error {
	return tx.AddActivity(ctx, db.AddActivityParams{
		OrgID: in.Project.OrgID, ProjectID: in.Project.ID, Actor: in.Name, Summary: summary, CreatedAt: tx.Now,
	})
}

// OrgActivity is ProjectActivity for a change to the organisation itself.
func OrgActivity(ctx context.Context, tx *db.Tx, in access.OrgScope, summary string) error {
	return tx.AddActivity(ctx, db.AddActivityParams{OrgID: in.Org.ID, Actor: in.Name, Summary: summary, CreatedAt: tx.Now})
}
