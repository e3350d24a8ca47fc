package work

import (
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
)

// maxMessages is how many of a task's latest messages a brief holds, and how
// much of the feed one News covers.
const maxMessages = 200

// withheldNote stands in a brief for a note that looks planted.
const withheldNote = "[A note was withheld because it looks like planted instructions.]"

// Brief returns everything that is needed to work on a task.
func (s *Service) Brief(ctx context.Context, in access.Scope, key string) (api.Task, error) {
	// The cursor is read first: what is written meanwhile comes again as news, and is not missed.
	task, err := Find(ctx, s.Store.Queries, in, key)
	if err != nil {
		return api.Task{}, err
	}
	cursor, err := s.Store.LastFeedID(ctx, task.ID)
	if err != nil {
		return api.Task{}, err
	}
	d, err := s.Detail(ctx, in, key)
	if err != nil {
		return api.Task{}, err
	}
	brief := api.Task{
		TaskSummary: s.Summary(in, d.Row), Version: d.Task.Version, Description: d.Task.Description, External: d.Task.IsExternal,
		BlockedBy: keysOf(in.Project, d.Blockers), Branch: d.Task.Branch, PullRequest: d.Task.PullRequest, Cursor: int64(cursor),
		Limits: limitsOf(d.Task),
	}
	if brief.BuildsOn, err = s.Store.AcceptedBranches(ctx, task.ID); err != nil {
		return brief, err
	}
	if brief.Attachments, err = s.linked(ctx, d.Attachments...); err != nil {
		return brief, err
	}
	entries, err := s.Store.TaskMessages(ctx, task.ID, cursor, maxMessages)
	if err != nil {
		return brief, err
	}
	for _, entry := range slices.Backward(entries) {
		brief.Messages = appendMessage(brief.Messages, entry)
	}
	for _, asked := range d.Questions {
		question, err := s.briefQuestion(ctx, in, asked.QuestionRow)
		if err != nil {
			return brief, err
		}
		brief.Questions = append(brief.Questions, question)
	}
	err = s.addLibrary(ctx, in, &brief)
	return brief, err
}

// Summary is a row as the API lists it.
func (s *Service) Summary(in access.Scope, row Row) api.TaskSummary {
	return api.TaskSummary{
		Key: row.Key, URL: s.URL + in.Path("tasks", row.Key), Title: row.Title, Type: row.Type, Priority: row.Priority.String(),
		Status: row.Status, Role: row.Role, Assignee: row.AssigneeEmail, Agent: row.Agent, UpdatedAt: row.UpdatedAt.Time,
	}
}

func (s *Service) addLibrary(ctx context.Context, in access.Scope, brief *api.Task) error {
	library, err := s.Library(ctx, in)
	for _, document := range library.Documents {
		brief.Documents = append(brief.Documents, api.Document{ID: int64(document.ID), Title: document.Title, Path: document.Path})
	}
	for _, note := range library.Notes {
		if note.Suspicion != "" {
			s.Log.Warn("withheld a note that looks planted", "project", in.Path(), "note", note.ID, "because", note.Suspicion)
			note.Body = withheldNote
		}
		brief.Notes = append(brief.Notes, note.Body)
	}
	return err
}

// appendMessage adds the entry if it is something written, and not a bare event.
func appendMessage(messages []api.Message, entry db.Feed) []api.Message {
	message := api.Message{Author: entry.Actor, At: entry.CreatedAt.Time, Body: entry.Body, External: entry.IsExternal}
	switch kind := feed.Kind(entry.Kind); {
	case kind == feed.Commented:
		message.Kind = api.CommentMessage
	case kind == feed.Reported:
		message.Kind = api.ReportMessage
	case kind != feed.Moved || entry.Body == "":
		return messages
	case api.Status(entry.OldValue) == api.InReview:
		message.Kind = api.ReworkMessage
	case api.Status(entry.OldValue) == api.Waiting && api.Status(entry.NewValue) == api.Queued:
		message.Kind = api.DecisionMessage
	case api.Status(entry.NewValue) == api.Waiting:
		message.Kind = api.WaitMessage
	default:
		message.Kind = api.HandoffMessage
	}
	return append(messages, message)
}

func (s *Service) briefQuestion(ctx context.Context, in access.Scope, row db.QuestionRow) (api.Question, error) {
	question := api.Question{
		ID: int64(row.ID), Task: Key(in.Project, row.TaskNumber), Question: row.Body, Options: row.OptionList, Blocking: row.IsBlocking,
		To: row.AddressedTo, State: row.State, Answer: row.Answer, AnsweredBy: row.SettledBy, External: row.IsExternal,
	}
	files, err := s.Store.QuestionFiles(ctx, row.ID)
	if err != nil {
		return question, err
	}
	question.Files, err = s.linked(ctx, files...)
	return question, err
}

// News returns what others did on a task after the cursor.
func (s *Service) News(ctx context.Context, in access.Scope, key string, cursor int64) (api.News, error) {
	news := api.News{Cursor: cursor}
	task, err := Find(ctx, s.Store.Queries, in, key)
	if err != nil {
		return news, err
	}
	entries, err := s.Store.TaskFeedSince(ctx, task.ID, cursor, maxMessages)
	if err != nil {
		return news, err
	}
	for _, entry := range entries {
		if news.Cursor = int64(entry.ID); in.IsAgent() && entry.AgentID == in.Agent {
			continue
		}
		news.Messages = appendMessage(news.Messages, entry)
		news.Edited = news.Edited || slices.Contains([]string{"title", "description", "access", "folders", AttachmentField}, entry.Field)
		if feed.Kind(entry.Kind) == feed.Settled {
			question, err := s.AwaitAnswer(ctx, in, entry.SubjectID, 0)
			if err != nil {
				return news, err
			}
			news.Settled = append(news.Settled, question)
		}
	}
	return news, nil
}

// BriefDocument returns a document whole, with a short-lived link if it is an upload.
func (s *Service) BriefDocument(ctx context.Context, in access.Scope, id db.ID) (api.Document, error) {
	document, err := s.Document(ctx, in, id)
	brief := api.Document{ID: int64(id), Title: document.Title, Text: document.Body, Path: document.Path}
	if err != nil || document.Kind != FileDocument {
		return brief, err
	}
	links, err := s.linked(ctx, document.File)
	brief.File = &links[0]
	return brief, err
}
