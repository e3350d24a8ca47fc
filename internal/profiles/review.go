package profiles

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"belay/internal/access"
	"belay/internal/commandlog"
	"belay/internal/guard"
)

// A review judges each project's latest distinct calls: its share of
// reviewedCalls, within these bounds.
const (
	reviewedCalls = 2000
	leastCalls    = 50
	mostCalls     = 500
)

// Review is what a change of the rules would do.
type Review struct {
	Changes  []Change
	Projects []access.Scope
	// Judged counts the distinct recent calls that were compared.
	Judged int
	// Shifts has those that loosen first.
	Shifts []Shift
}

// Shift is the calls whose verdict would go from Before to After.
type Shift struct {
	Before, After guard.Verdict
	Calls         []Difference
}

// Difference is a logged call that would be judged another way.
type Difference struct {
	commandlog.Repeated
	In access.Scope
	// Why is the stricter of the two decisions, whose rule comes or goes. For a
	// call that an allowed command frees, it is that decision.
	Why guard.Decision
}

func severity(verdict guard.Verdict) int {
	return slices.Index([]guard.Verdict{guard.Allow, guard.Ask, guard.Deny}, verdict)
}

// Loosens is true when the calls would be held back less than now.
func (s Shift) Loosens() bool { return s.step() < 0 }

func (s Shift) step() int { return severity(s.After) - severity(s.Before) }

// Differences counts the calls in all shifts.
func (r Review) Differences() (n int) {
	for _, shift := range r.Shifts {
		n += len(shift.Calls)
	}
	return n
}

// review judges both ways here, not against the logged verdict, so that only
// the rules differ and not what is known of the disk.
func (s *Service) review(ctx context.Context, projects []access.Scope, before, after guard.Profile) (Review, error) {
	review := Review{Changes: changes(before, after), Projects: projects}
	for _, in := range projects {
		recent, err := s.Commands.RecentCalls(ctx, in, min(max(reviewedCalls/len(projects), leastCalls), mostCalls))
		if err != nil {
			return review, err
		}
		review.Judged += len(recent)
		var was []guard.Decision
		var beside sync.WaitGroup
		beside.Go(func() { was = judgeAll(recent, before) })
		would := judgeAll(recent, after)
		beside.Wait()
		for i, logged := range recent {
			review.add(Difference{Repeated: logged, In: in}, was[i], would[i])
		}
	}
	slices.SortFunc(review.Shifts, func(a, b Shift) int {
		return cmp.Or(cmp.Compare(a.step(), b.step()), cmp.Compare(severity(a.After), severity(b.After)))
	})
	return review, nil
}

func judgeAll(calls []commandlog.Repeated, profile guard.Profile) []guard.Decision {
	dirs, decisions := dirsOf(calls), make([]guard.Decision, len(calls))
	for i, logged := range calls {
		decisions[i] = guard.Judge(callOf(logged), profile, dirs.machine(logged.Dir))
	}
	return decisions
}

func (r *Review) add(call Difference, before, after guard.Decision) {
	if before.Verdict == after.Verdict {
		return
	}
	at := slices.IndexFunc(r.Shifts, func(s Shift) bool { return s.Before == before.Verdict && s.After == after.Verdict })
	if at < 0 {
		at, r.Shifts = len(r.Shifts), append(r.Shifts, Shift{Before: before.Verdict, After: after.Verdict})
	}
	shift := &r.Shifts[at]
	if call.Why = after; shift.Loosens() && after.Rule != guard.AllowedCommand {
		call.Why = before
	}
	shift.Calls = append(shift.Calls, call)
}

// callOf undoes the way in which the log shows a call.
func callOf(logged commandlog.Repeated) guard.Call {
	call := guard.Call{Kind: logged.Kind, Tool: logged.Tool, Dir: logged.Dir}
	switch logged.Kind {
	case guard.Write, guard.Read:
		call.Paths = strings.Split(logged.Command, "\n")
	case guard.Fetch:
		call.URL = logged.Command
	default:
		call.Command = logged.Command
	}
	return call
}
