package costs

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
)

// maxModels is how many of the models seen are offered, the most used first.
const maxModels = 200

// Kinds names the four kinds of token, in the order of a Rates.
var Kinds = [4]string{"input", "output", "cache read", "cache write"}

// Rates are one model's prices for a million tokens of each kind. Empty is no price.
type Rates [4]string

// PriceList is an organisation's settings for money, as saved or as typed.
type PriceList struct {
	Currency, Multiplier string
	Models               map[string]Rates
}

// RateField names the form's field for one kind of a model's tokens.
func RateField(model string, kind int) string { return Kinds[kind] + " of " + model }

// Prices returns the organisation's list, with every model seen so far in it.
func (s *Service) Prices(ctx context.Context, in access.OrgScope) (PriceList, error) {
	if err := in.RequireAdmin("see and set prices"); err != nil {
		return PriceList{}, err
	}
	list, err := s.savedPrices(ctx, in.Org.ID)
	if err != nil {
		return list, err
	}
	seen, err := s.Store.ModelsSeen(ctx, in.Org.ID, maxModels)
	for _, model := range seen {
		if _, isListed := list.Models[model]; !isListed {
			list.Models[model] = Rates{}
		}
	}
	return list, err
}

func (s *Service) savedPrices(ctx context.Context, org db.ID) (PriceList, error) {
	tariff, err := s.Store.TariffOf(ctx, org)
	if err != nil && !db.IsMissing(err) {
		return PriceList{}, err
	}
	list := PriceList{cmp.Or(tariff.Currency, "USD"), cmp.Or(tariff.Multiplier, "1"), map[string]Rates{}}
	prices, err := s.Store.PricesOf(ctx, org)
	for _, price := range prices {
		list.Models[price.Model] = Rates{price.Input, price.Output, price.CacheRead, price.CacheWrite}
	}
	return list, err
}

// SetPrices saves a list as it was typed. Models that it does not name keep their prices.
func (s *Service) SetPrices(ctx context.Context, in access.OrgScope, typed PriceList) error {
	list, refusal := typed.read()
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.OrgScope) error {
		if err := cmp.Or(in.RequireAdmin("see and set prices"), refusal); err != nil {
			return err
		}
		for model, rates := range list.Models {
			if err := tx.SavePrice(ctx, db.SavePriceParams{
				OrgID: in.Org.ID, Model: model, Input: rates[0], Output: rates[1], CacheRead: rates[2], CacheWrite: rates[3],
			}); err != nil {
				return err
			}
		}
		if err := tx.SaveTariff(ctx, in.Org.ID, list.Currency, list.Multiplier); err != nil {
			return err
		}
		return feed.OrgActivity(ctx, tx, in, "changed the prices of models")
	})
}

// signs are the currencies that are written with a sign in place of their code.
var signs = map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}

var currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)

func (typed PriceList) read() (PriceList, error) {
	list := PriceList{Currency: strings.ToUpper(strings.TrimSpace(typed.Currency)), Models: map[string]Rates{}}
	for code, sign := range signs {
		if list.Currency == sign {
			list.Currency = code
		}
	}
	if !currencyCode.MatchString(list.Currency) {
		return list, api.Invalidf("currency", "The currency must be a code of three letters, such as USD or EUR.")
	}
	multiplier, err := readDecimal("multiplier", "The multiplier", cmp.Or(strings.Trim(typed.Multiplier, " xX×"), "1"))
	if err != nil {
		return list, err
	}
	if list.Multiplier = multiplier.String(); multiplier.IsZero() {
		return list, api.Invalidf("multiplier", "The multiplier must be above 0. Use 1 to leave the prices as they are.")
	}
	if len(typed.Models) > 2*maxModels {
		return list, api.Errorf(api.Invalid, "At most %d models can be priced at once.", 2*maxModels)
	}
	var form input.Form
	for _, model := range slices.Sorted(maps.Keys(typed.Models)) {
		var rates Rates
		for kind, text := range typed.Models[model] {
			if rates[kind], err = readRate(RateField(model, kind), text, list.Currency); err != nil {
				return list, err
			}
		}
		list.Models[form.Line("model", model, api.MaxUsageName)] = rates
	}
	return list, form.Err
}

// readRate takes a price with or without its currency, but not with another.
func readRate(field, typed, currency string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", nil
	}
	label := "The price for " + field
	isUnit := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) }
	number := strings.TrimFunc(typed, isUnit)
	rate, err := readDecimal(field, label, cmp.Or(number, typed))
	if err != nil {
		return "", err
	}
	unit := strings.ToUpper(strings.Join(strings.Fields(strings.Replace(typed, number, "", 1)), ""))
	if !fits(unit, currency) {
		return "", api.Invalidf(field, "%s is in %.20q, but the currency is %s. Type the number alone if it is meant in %[3]s.", label, unit, currency)
	}
	return rate.String(), nil
}

// fits reports whether a unit can stand for a currency. Of one that has no sign here, any sign may be the right one.
func fits(unit, currency string) bool {
	letters := strings.Map(keep(unicode.IsLetter), unit)
	sign := strings.Map(keep(func(r rune) bool { return !unicode.IsLetter(r) }), unit)
	return strings.HasPrefix(currency, letters) && (sign == "" || signs[currency] == "" || sign == signs[currency])
}
