package costs

import (
	"cmp"
	"context"
	"fmt"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
)

var billings = []api.Billing{api.Metered, api.Subscription}

// Billed is an agent with the way in which it is paid for.
type Billed struct {
	Name string
	// Reported is the client's word, and Chosen a person's correction.
	Reported, Chosen api.Billing
}

// Mode is the one that counts, for the agent's past usage too.
func (b Billed) Mode() api.Billing { return cmp.Or(b.Chosen, b.Reported) }

// Billings returns the project's agents by id.
func (s *Service) Billings(ctx context.Context, in access.Scope) (map[db.ID]Billed, error) {
	rows, err := s.Store.AgentBillings(ctx, in.Project.ID)
	agents := make(map[db.ID]Billed, len(rows))
	for _, row := range rows {
		agents[row.ID] = Billed{row.Name, api.Billing(row.Reported), api.Billing(row.Chosen)}
	}
	return agents, err
}

// ChooseBilling corrects the billing mode of one of the project's agents. With
// none, the client's word counts again.
func (s *Service) ChooseBilling(ctx context.Context, in access.Scope, agent accounts.Agent, mode api.Billing) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		if !agent.MayManage(in) {
			return api.Errorf(api.Forbidden, "Only an agent's owner, the project's managers and the organisation's owners and admins can set its billing.")
		}
		var form input.Form
		if mode = input.Choice(&form, "billing", mode, "", billings); form.Err != nil {
			return form.Err
		}
		if err := tx.ChooseBilling(ctx, agent.ID, string(mode)); err != nil {
			return err
		}
		s.Hub.Announce(tx, in.Project.ID, live.Costs)
		summary := fmt.Sprintf("set the billing of %s to %s", agent.Name, cmp.Or(mode, "what it reports"))
		return feed.ProjectActivity(ctx, tx, in, summary)
	})
}
