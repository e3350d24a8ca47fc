package outbox

import (
	"context"
	"errors"
	"fmt"

	"belay/internal/mail"
)

// Mail is the channel of mail that someone is waiting for, such as a sign-in
// link. Each goes at once and by itself.
const Mail Channel = "mail"

// Composer writes the mail for a posting, or returns none if there is nothing to say.
type Composer func(ctx context.Context, posting Posting) (*mail.Letter, error)

type mailing struct {
	sender  mail.Sender
	compose Composer
}

// HandleMail says how one kind of Mail is written and sent. Call it before Run.
func (b *Box) HandleMail(kind Kind, sender mail.Sender, compose Composer) {
	b.mails[kind] = mailing{sender, compose}
	b.Carry(Mail, 0, func(ctx context.Context, due []Posting) (Turn, error) {
		return Turn{Taken: 1}, b.sendMail(ctx, due[0])
	})
}

func (b *Box) sendMail(ctx context.Context, posting Posting) error {
	mailing, ok := b.mails[posting.Kind]
	if !ok {
		return fmt.Errorf("this version cannot send it; %w", ErrPermanent)
	}
	letter, err := mailing.compose(ctx, posting)
	if letter == nil || err != nil {
		return err
	}
	return SendMail(ctx, mailing.sender, posting.To, *letter)
}

// SendMail sends for a Courier, marking the server's refusal as permanent.
func SendMail(ctx context.Context, sender mail.Sender, to string, letter mail.Letter) error {
	message, err := letter.To(ctx, to)
	if err != nil {
		return err
	}
	err = sender.Send(ctx, message)
	if errors.Is(err, mail.ErrRefused) {
		return fmt.Errorf("%w; %w", err, ErrPermanent)
	}
	return err
}
