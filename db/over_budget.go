package db

import (
	"context"
	"encoding/json"
)

// OverBudget returns those of a project's tasks that have spent more than its
// budget. Lists go as JSON, so that one prepared statement serves any length.
func (q *Queries) OverBudget(ctx context.Context, project ID, tasks []TaskRow) (over []ID, err error) {
	ids := make([]ID, len(tasks))
	for i, task := range tasks {
		ids[i] = task.ID
	}
	list, err := json.Marshal(ids)
	if err != nil {
		return nil, err
	}
	err = q.db.QueryRowContext(ctx, `SELECT json_group_array(task_id) FROM budgets CROSS JOIN json_each(?) CROSS JOIN usage_of_tasks
		WHERE budgets.project_id = ? AND tokens > 0 AND task_id = value AND live > tokens`, string(list), project).Scan(&list)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(list, &over)
	return over, err
}
