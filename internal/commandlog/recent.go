package commandlog

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
)

// recentDepth bounds how many calls RecentCalls looks through.
const recentDepth = 5000

// Repeated is the latest of several calls with the same tool, command and directory.
type Repeated struct {
	Call
	Times int
}

// RecentCalls returns up to limit distinct calls, the latest first. Times counts within the stretch that was read.
func (s *Service) RecentCalls(ctx context.Context, in access.Scope, limit int) ([]Repeated, error) {
	var recent []Repeated
	places := map[api.Call]int{}
	read := 0
	for call, err := range s.all(ctx, in, db.CommandFilter{}) {
		if err != nil {
			return nil, err
		}
		what := api.Call{Kind: call.Kind, Tool: call.Tool, Command: call.Command, Dir: call.Dir}
		if place, isSeen := places[what]; isSeen {
			recent[place].Times++
		} else if call.Lost == 0 {
			places[what] = len(recent)
			recent = append(recent, Repeated{call, 1})
		}
		if read++; len(recent) >= limit || read == recentDepth {
			break
		}
	}
	return recent, nil
}
