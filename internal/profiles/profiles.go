// Package profiles keeps an organisation's trust profiles and assigns them to its projects.
package profiles

import (
	"context"

	"belay/db"
	"belay/internal/guard"
)

// Of returns the profile that a project's agents work under.
func Of(_ context.Context, _ *db.Queries, project db.Project) (guard.Profile, error) {
	return guard.BuiltIn(project.Level), nil
}
