package costs_test

import (
	"net/http"
	"testing"

	"belay/internal/api"
	"belay/internal/costs"
)

var million = api.Tokens{Input: 1_000_000, Output: 1_000_000, CacheRead: 1_000_000, CacheWrite: 1_000_000}

func TestMoneyNamesWhatItLeavesOut(t *testing.T) {
	w := start(t)
	key := w.take("Cart", "bug")
	w.send(w.reply(key, "large", million), w.reply(key, "small", million)).OK()
	w.page("/costs").Shows("No price for large, small.").Lacks("$", "Money")
	w.page("/tasks/"+key).Lacks("$", "Money")
	w.Owner.Get("/o/acme/prices").Shows("large Input", "small Input")

	w.setPrices("large", costs.Rates{"$3", "15,00", "0.3", ""}).OK().Shows("Prices saved")
	for _, path := range []string{"/costs", "/tasks/" + key} {
		w.page(path).Shows("Money $18.30 *", "No price for large (cache write), small.")
	}
	w.setPrices("large", costs.Rates{"3", "15", "0.3", "3.75"}).OK()
	w.setPrices("small", costs.Rates{"0", "0", "0", "0"}, "currency", "€", "multiplier", "1,1").OK()
	w.page("/costs").Shows("Money €24.26", "small 2,000,000 2M €0.00").Lacks("No price")
}

func TestMoneyIsExact(t *testing.T) {
	w := start(t)
	w.setPrices("large", costs.Rates{"0.1", "0.2"}, "multiplier", "3").OK()
	w.send(w.reply("", "large", api.Tokens{Input: 1, Output: 1})).OK()
	w.page("/costs").Shows("Money < $0.01")
	if amount := w.export("")[0][12]; amount != "0.0000009" {
		t.Errorf("the amount is %s", amount)
	}
}

func TestOnlyMeteredAgentsCostMoney(t *testing.T) {
	w := start(t)
	w.setPrices("large", costs.Rates{"2"}).OK()
	w.spend("", 1_000_000)
	w.page("/costs").Shows("Money $2.00")

	w.Owner.Post(w.ProjectURL+"/agents/1/billing", "billing", "subscription").OK()
	w.by(w.agent, api.Metered)
	w.page("/agents/1").Shows("Billing Subscription", "At present: metered")
	w.page("/costs").Shows("Money — On a subscription").Lacks("$")

	w.Owner.Post(w.ProjectURL+"/agents/1/billing", "billing", "").OK()
	w.by(w.NewAgent(), "").spend("", 5_000_000)
	w.page("/costs").Shows("Money $2.00 *", "Billing is unknown for Agent 3.")
}

func TestARefusedListSavesNothingAndKeepsWhatWasTyped(t *testing.T) {
	w := start(t)
	w.spend("", 1_000_000)
	refused := w.setPrices("large", costs.Rates{"3", "1,250"}).Is(http.StatusUnprocessableEntity)
	refused.Shows("The price for output of large could mean 1.250 or 1250").Find(`value="1,250"`)
	w.setPrices("large", costs.Rates{"3 €"}).Shows("the currency is USD")
	w.setPrices("large", costs.Rates{"3"}, "multiplier", "0").Shows("must be above 0")
	w.setPrices("large", costs.Rates{"3"}, "currency", "dollars").Shows("three letters")
	w.Owner.Post("/o/acme/prices", "currency", "USD", "input of another model", "3").Is(http.StatusUnprocessableEntity)
	w.page("/costs").Lacks("$")

	w.Owner.Post("/o/acme/prices", "currency", "chf", "model", " large ", "input of another model", "CHF 1'234.5").OK()
	w.page("/costs").Shows("Money CHF 1,234.50")
}
