package telegram

import (
	"fmt"

	"github.com/go-telegram/bot/models"

	"belay/db"
)

// Verb is what a button does.
type Verb string

// The verbs.
const (
	Allow   Verb = "allow"
	Decline Verb = "decline"
	Choose  Verb = "choose"
)

// Press is a button's data. What comes back need not be what any button carried.
type Press struct {
	Verb   Verb
	Notice db.ID
	// Option counts a question's options from zero.
	Option uint8
}

func (p Press) button(label string) models.InlineKeyboardButton {
	return models.InlineKeyboardButton{Text: label, CallbackData: fmt.Sprintf("%s %d %d", p.Verb, p.Notice, p.Option)}
}

// readPress gives a press with no notice for data that it cannot read.
func readPress(data string) (p Press) {
	if _, err := fmt.Sscanf(data, "%s %d %d", &p.Verb, &p.Notice, &p.Option); err != nil {
		return Press{}
	}
	return p
}
