package work

import (
	"cmp"
	"context"
	"net/url"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
)

const maxLink = 2000

// Report delivers the work and puts the task in review. It is for the
// conversation that holds the task, or the person who is doing it by hand.
func (s *Service) Report(ctx context.Context, in access.Scope, key string, report api.Report) error {
	var form input.Form
	summary := form.Text("summary", report.Summary, maxText)
	branch := form.OptionalLine("branch", report.Branch, maxLine)
	link := form.OptionalLine("pull_request", report.PullRequest, maxLink)
	if address, err := url.Parse(link); link != "" && (err != nil || address.Host == "" || (address.Scheme != "https" && address.Scheme != "http")) {
		form.Refuse("pull_request", "The pull request must be a link that starts with https:// or http://.")
	}
	if form.Err != nil {
		return form.Err
	}
	_, err := writeOnce(ctx, s, in, call[api.Report]{"report", key, report}, func(op operation) (db.ID, error) {
		task, err := op.ownWork(key)
		if err != nil {
			return 0, err
		}
		if err := op.endClaim(task, reported); err != nil {
			return 0, err
		}
		if err := op.record(task.ID, feed.Entry{Kind: feed.Reported, Body: summary}); err != nil {
			return 0, err
		}
		if err := op.tellPullRequest(task, link); err != nil {
			return 0, err
		}
		task.Branch, task.PullRequest = cmp.Or(branch, task.Branch), cmp.Or(link, task.PullRequest)
		return 0, op.move(task, api.InReview, "")
	})
	return err
}

func (op operation) ownWork(key string) (db.Task, error) {
	if op.IsAgent() {
		return op.hold(key)
	}
	task, err := op.find(key)
	if err == nil && !IsDoingByHand(op.Scope, task) {
		err = api.Errorf(api.Conflict, "You are not the one who is working on %s.", op.key(task))
	}
	return task, err
}

// IsDoingByHand reports whether the person has started the task themselves.
func IsDoingByHand(in access.Scope, task db.Task) bool {
	return task.Status == api.InProgress && task.AgentID == 0 && task.AssigneeID == in.User
}

// Accept finishes a task that is in review.
func (s *Service) Accept(ctx context.Context, in access.Scope, key string) error {
	return s.review(ctx, in, key, api.Done, "")
}

// SendBack queues a task that is in review again. The next attempt is given the reason.
func (s *Service) SendBack(ctx context.Context, in access.Scope, key, reason string) error {
	var form input.Form
	if reason = form.Text("reason", reason, maxText); form.Err != nil {
		return form.Err
	}
	return s.review(ctx, in, key, api.Queued, reason)
}

func (s *Service) review(ctx context.Context, in access.Scope, key string, to api.Status, reason string) error {
	return s.writeTask(ctx, in, key, func(op operation, task db.Task) error {
		if err := op.RequireLead("review work"); err != nil {
			return err
		}
		if task.Status != api.InReview {
			return api.Errorf(api.Conflict, "%s is no longer in review.", op.key(task))
		}
		return op.moveByHand(key, to, reason)
	})
}
