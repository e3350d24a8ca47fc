package costs

import (
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
)

// Spend is tokens, with the money that could be computed for them.
type Spend struct {
	api.Tokens
	Money Money
}

// IsKnown is false when nothing was reported, which is not the same as nothing spent.
func (s Spend) IsKnown() bool { return s.Tokens != api.Tokens{} }

func (s *Spend) add(other Spend) {
	s.Tokens = s.Plus(other.Tokens)
	s.Money.add(other.Money)
}

// Money is an exact amount, and what it does not cover.
type Money struct {
	Amount   decimal.Decimal
	Currency string
	// IsComputed is false when no token had a price. Amount means nothing then.
	IsComputed bool
	// Unpriced names the models, or kinds of their tokens, that have no price.
	Unpriced []string
	// Unbilled names the agents whose billing mode is unknown, and Subscribed those on a subscription.
	Unbilled, Subscribed []string
}

func (m *Money) add(other Money) {
	if other.IsComputed {
		m.Amount, m.Currency, m.IsComputed = m.Amount.Add(other.Amount), other.Currency, true
	}
	m.Unpriced, m.Unbilled, m.Subscribed = union(m.Unpriced, other.Unpriced), union(m.Unbilled, other.Unbilled), union(m.Subscribed, other.Subscribed)
}

// union adds names to a sorted list.
func union(sorted, names []string) []string {
	for _, name := range names {
		if at, isThere := slices.BinarySearch(sorted, name); !isThere {
			sorted = slices.Insert(sorted, at, name)
		}
	}
	return sorted
}

// HasGaps reports whether some tokens may have cost money that Amount lacks.
func (m Money) HasGaps() bool { return len(m.Unpriced)+len(m.Unbilled) > 0 }

// String rounds to hundredths, but never down to nothing.
func (m Money) String() string {
	sign, hasSign := signs[m.Currency]
	if !hasSign {
		sign = m.Currency + "\u00a0"
	}
	if m.Amount.IsPositive() && m.Amount.Round(2).IsZero() {
		return "<\u00a0" + sign + "0.01"
	}
	whole, hundredths, _ := strings.Cut(m.Amount.StringFixed(2), ".")
	return sign + grouped(whole) + "." + hundredths
}

// pricer turns a project's usage into spend.
type pricer struct {
	agents   map[db.ID]Billed
	currency string
	// perToken has the multiplier in it.
	perToken map[string][4]decimal.NullDecimal
}

func (s *Service) pricer(ctx context.Context, in access.Scope) (pricer, error) {
	list, err := s.savedPrices(ctx, in.Project.OrgID)
	if err != nil {
		return pricer{}, err
	}
	multiplier, err := decimal.NewFromString(list.Multiplier)
	if err != nil {
		return pricer{}, err
	}
	p := pricer{currency: list.Currency, perToken: map[string][4]decimal.NullDecimal{}}
	for model, rates := range list.Models {
		var perToken [4]decimal.NullDecimal
		for kind, text := range rates {
			if rate, err := decimal.NewFromString(text); err == nil {
				perToken[kind] = decimal.NewNullDecimal(rate.Mul(multiplier).Shift(-6))
			}
		}
		p.perToken[model] = perToken
	}
	p.agents, err = s.Billings(ctx, in)
	return p, err
}

func (p pricer) price(row db.UsageOfTaskRow) Spend {
	spend := Spend{Tokens: api.Tokens{Input: row.Input, Output: row.Output, CacheRead: row.CacheRead, CacheWrite: row.CacheWrite}}
	switch agent := p.agents[row.AgentID]; agent.Mode() {
	case api.Metered:
		spend.Money = p.meter(row.Model, spend.Tokens)
	case api.Subscription:
		spend.Money.Subscribed = []string{agent.Name}
	default:
		spend.Money.Unbilled = []string{agent.Name}
	}
	return spend
}

func (p pricer) meter(model string, tokens api.Tokens) Money {
	money, rates := Money{Currency: p.currency}, p.perToken[model]
	if rates == [4]decimal.NullDecimal{} {
		return Money{Unpriced: []string{model}}
	}
	for kind, count := range [4]int64{tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite} {
		switch {
		case count == 0:
		case rates[kind].Valid:
			money.Amount, money.IsComputed = money.Amount.Add(rates[kind].Decimal.Mul(decimal.NewFromInt(count))), true
		default:
			money.Unpriced = append(money.Unpriced, model+" ("+Kinds[kind]+")")
		}
	}
	return money
}
