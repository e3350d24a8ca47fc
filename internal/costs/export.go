package costs

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/sheet"
	"belay/internal/work"
)

var exportColumns = []string{
	"date", "task", "title", "type", "agent", "billing", "model",
	"live_tokens", "input", "output", "cache_read", "cache_write", "amount", "currency", "no_price_for",
}

// Export writes a period as CSV: a row for each day, task, agent and model. Amounts are not rounded.
func (s *Service) Export(ctx context.Context, in access.Scope, period Period, out io.Writer) error {
	pricer, err := s.pricer(ctx, in)
	if err != nil {
		return err
	}
	table, err := sheet.Begin(out, exportColumns)
	if err != nil {
		return err
	}
	for _, day := range period.days() {
		since, until := day.stored()
		rows, err := s.Store.Bulk().UsageByTask(ctx, in.Project.ID, since, until)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if err := table.Write(pricer.cells(in.Project, day.Since, row)); err != nil {
				return err
			}
		}
	}
	table.Flush()
	return table.Error()
}

func (p pricer) cells(project db.Project, day time.Time, row db.UsageByTaskRow) []string {
	spend := p.price(db.UsageOfTaskRow{
		AgentID: row.AgentID, Model: row.Model, Input: row.Input, Output: row.Output, CacheRead: row.CacheRead, CacheWrite: row.CacheWrite,
	})
	var key, amount, currency string
	if row.Number != 0 {
		key = work.Key(project, row.Number)
	}
	if spend.Money.IsComputed {
		amount, currency = spend.Money.Amount.String(), p.currency
	}
	agent := p.agents[row.AgentID]
	cells := []string{
		day.Format(time.DateOnly), sheet.Text(key), sheet.Text(row.Title), row.Type,
		sheet.Text(agent.Name), string(cmp.Or(agent.Mode(), "unknown")), sheet.Text(row.Model),
	}
	for _, count := range []int64{spend.Live(), spend.Input, spend.Output, spend.CacheRead, spend.CacheWrite} {
		cells = append(cells, strconv.FormatInt(count, 10))
	}
	return append(cells, amount, currency, sheet.Text(strings.Join(spend.Money.Unpriced, ", ")))
}
