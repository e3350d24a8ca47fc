package remote

import (
	"context"

	"belay/internal/api"
)

// RecordUsage reports tokens. A repeat changes nothing.
func (c *Client) RecordUsage(ctx context.Context, usage api.Usage) error {
	return tell(ctx, c, "/usage", usage, "")
}

// Budget reads how a task stands against the project's budget.
func (c *Client) Budget(ctx context.Context, task string) (api.Budget, error) {
	return get[api.Budget](ctx, c, taskPath(task)+"/budget", 0)
}

// ExplainOverrun adds to the report why a task passed its budget.
func (c *Client) ExplainOverrun(ctx context.Context, task string, overrun api.Overrun) error {
	return tell(ctx, c, taskPath(task)+"/overrun", overrun, "")
}
