package handlers

import (
	"io"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/costs"
	"belay/views"
)

func (s *Server) costRoutes(r routes) {
	r.api.Post("/usage", s.withToken(inTurn(withBody(s.apiRecordUsage))))
	r.api.Get("/tasks/:key/budget", s.withToken(s.apiBudget))
	r.api.Post("/tasks/:key/overrun", s.withToken(withProse(s.apiExplainOverrun)))
	r.project.Get("/costs", s.inProject(s.costsPage))
	r.project.Get("/costs.csv", s.inProject(s.exportCosts))
	r.project.Post("/costs/budget", s.inProject(s.setBudget))
	r.project.Post("/agents/:agent/billing", s.inProject(s.chooseBilling))
	r.org.Get("/prices", s.inOrg(s.pricesPage))
	r.org.Post("/prices", s.inOrg(s.setPrices))
}

func (s *Server) apiRecordUsage(c *fiber.Ctx, in access.Scope, body api.Usage) error {
	return replyEmpty(c, s.Costs.Record(c.UserContext(), in, body))
}

func (s *Server) apiBudget(c *fiber.Ctx, in access.Scope) error {
	return replyJSON(c)(s.Costs.Budget(c.UserContext(), in, c.Params("key")))
}

func (s *Server) apiExplainOverrun(c *fiber.Ctx, in access.Scope, body api.Overrun) error {
	return replyEmpty(c, s.Costs.Explain(c.UserContext(), in, c.Params("key"), body))
}

func (s *Server) periodOf(c *fiber.Ctx) (costs.Period, error) {
	return costs.ReadPeriod(c.Query("period"), c.Query("date"), s.Store.Now().In(readerZone(c)))
}

func (s *Server) costsPage(c *fiber.Ctx, in access.Scope) error {
	period, err := s.periodOf(c)
	if err != nil {
		return err
	}
	report, err := s.Costs.Report(c.UserContext(), in, period)
	if err != nil {
		return err
	}
	return s.render(c, views.Costs(in, report))
}

func (s *Server) exportCosts(c *fiber.Ctx, in access.Scope) error {
	period, err := s.periodOf(c)
	if err != nil {
		return err
	}
	ctx, name := c.UserContext(), strings.ToLower(in.Project.Prefix)+"-costs-"+string(period.Unit)+"-"+period.Since.Format(time.DateOnly)
	return sendCSV(c, name, func(out io.Writer) error { return s.Costs.Export(ctx, in, period, out) })
}

func (s *Server) setBudget(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Costs.SetBudget(c.UserContext(), in, formOf(c).Get("budget")), "Budget saved.")
}

func (s *Server) chooseBilling(c *fiber.Ctx, in access.Scope) error {
	agent, err := s.Accounts.Agent(c.UserContext(), in, parseID(c.Params("agent")))
	if err != nil {
		return err
	}
	return s.backUnless(c, s.Costs.ChooseBilling(c.UserContext(), in, agent, api.Billing(formOf(c).Get("billing"))), "Billing saved.")
}

func (s *Server) pricesPage(c *fiber.Ctx, in access.OrgScope) error {
	list, err := s.Costs.Prices(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.Prices(in, list))
}

func (s *Server) setPrices(c *fiber.Ctx, in access.OrgScope) error {
	form := formOf(c)
	ratesOf := func(model string) (rates costs.Rates) {
		for kind := range rates {
			rates[kind] = form.Get(costs.RateField(model, kind))
		}
		return rates
	}
	typed := costs.PriceList{Currency: form.Get("currency"), Multiplier: form.Get("multiplier"), Models: map[string]costs.Rates{}}
	for _, model := range form["listed"] {
		typed.Models[model] = ratesOf(model)
	}
	if rates := ratesOf(views.AnotherModel); rates != (costs.Rates{}) {
		typed.Models[strings.TrimSpace(form.Get("model"))] = rates
	}
	if err := s.Costs.SetPrices(c.UserContext(), in, typed); err != nil {
		return err
	}
	return s.goTo(c, in.Path("prices"), "Prices saved.")
}
