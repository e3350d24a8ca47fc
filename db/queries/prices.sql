-- name: AgentBillings :many
SELECT agents.id, agents.name, CAST(coalesce(billings.reported, '') AS TEXT) AS reported, CAST(coalesce(billings.chosen, '') AS TEXT) AS chosen
FROM agents LEFT JOIN billings ON billings.agent_id = agents.id WHERE agents.project_id = ?;

-- name: ReportBilling :exec
INSERT INTO billings (agent_id, reported) VALUES (?, ?) ON CONFLICT (agent_id) DO UPDATE SET reported = excluded.reported;

-- name: ChooseBilling :exec
INSERT INTO billings (agent_id, chosen) VALUES (?, ?) ON CONFLICT (agent_id) DO UPDATE SET chosen = excluded.chosen;

-- name: TariffOf :one
SELECT * FROM tariffs WHERE org_id = ?;

-- name: SaveTariff :exec
INSERT OR REPLACE INTO tariffs (org_id, currency, multiplier) VALUES (?, ?, ?);

-- name: PricesOf :many
SELECT * FROM prices WHERE org_id = ?;

-- name: SavePrice :exec
INSERT OR REPLACE INTO prices (org_id, model, input, output, cache_read, cache_write) VALUES (?, ?, ?, ?, ?, ?);

-- name: ModelsSeen :many
SELECT model FROM projects CROSS JOIN usage_sums
WHERE usage_sums.project_id = projects.id AND projects.org_id = ? AND millis = (SELECT max(millis) FROM usage_spans)
GROUP BY model ORDER BY sum(input + output) DESC LIMIT ?;

-- name: BudgetOf :one
SELECT CAST(coalesce(sum(tokens), 0) AS INTEGER) FROM budgets WHERE project_id = ?;

-- name: SaveBudget :exec
INSERT OR REPLACE INTO budgets (project_id, tokens) VALUES (?, ?);

-- name: AddOverrun :execrows
INSERT INTO overruns (task_id) VALUES (?) ON CONFLICT DO NOTHING;

-- name: ExplainOverrun :exec
UPDATE overruns SET explained_by = ?, explanation = ? WHERE task_id = ?;

-- name: OverrunOf :one
SELECT * FROM overruns WHERE task_id = ?;
