package outbox

import (
	"context"
	"errors"
	"fmt"

	"belay/internal/mail"
)

// Mail is the channel whose addresses are mail addresses.
const Mail Channel = "mail"

// Composer writes the mail for a notice, or returns none if there is nothing to say.
type Composer func(ctx context.Context, notice Notice) (*mail.Message, error)

// HandleMail is Handle for a kind of mail.
func (b *Box) HandleMail(kind Kind, sender mail.Sender, compose Composer) {
	b.Handle(Mail, kind, func(ctx context.Context, notice Notice) error {
		message, err := compose(ctx, notice)
		if message == nil || err != nil {
			return err
		}
		if err = sender.Send(ctx, *message); errors.Is(err, mail.ErrRefused) {
			return fmt.Errorf("%w; %w", err, ErrPermanent)
		}
		return err
	})
}
