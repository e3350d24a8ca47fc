package notify

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"strings"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
	"belay/internal/notice"
	"belay/internal/outbox"
)

// CodeLife is how long a code can link a chat.
const CodeLife = 10 * time.Minute

// codeLength gives 60 random bits, too many to guess through a chat app.
const codeLength = 12

// ErrUnlinked is all that a chat is told until it has sent a right code.
var ErrUnlinked = api.Errorf(api.Unauthenticated,
	"This chat is not linked to Belay. To link it, get a code from the notification settings of your Belay account.")

// Code links a chat to the person who asked for it. It is kept in memory only.
type Code struct {
	Text    string
	expires db.Time
	session db.ID
}

type codeHolder struct {
	user    db.ID
	channel outbox.Channel
}

// NewCode replaces the person's code for a chat app. It ends with their session.
func (s *Service) NewCode(person access.Actor, session db.ID, channel outbox.Channel) error {
	if (channel != notice.Telegram && channel != notice.Slack) || !s.Offers(channel) {
		return api.Errorf(api.NotFound, "This server is not set up for that chat app.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.codes == nil {
		s.codes = map[codeHolder]Code{}
	}
	s.codes[codeHolder{person.User, channel}] = Code{rand.Text()[:codeLength], s.Store.Now().Plus(CodeLife), session}
	return nil
}

// Code returns the code that this session may send to a chat app, or nothing.
func (s *Service) Code(person access.Actor, session db.ID, channel outbox.Channel) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if code := s.codes[codeHolder{person.User, channel}]; code.session == session && s.Store.Now().Before(code.expires.Time) {
		return code.Text
	}
	return ""
}

// lookAlikes mends a code that was copied by eye. Its digits are 2 to 7.
var lookAlikes = strings.NewReplacer("0", "O", "1", "I", "8", "B", "-", "", "`", "", "*", "")

// spendCode returns who holds a code, which then works no more.
func (s *Service) spendCode(channel outbox.Channel, typed string) (user, session db.ID) {
	typed = lookAlikes.Replace(strings.ToUpper(strings.Join(strings.Fields(typed), "")))
	s.mu.Lock()
	defer s.mu.Unlock()
	for holder, code := range s.codes {
		isRight := subtle.ConstantTimeCompare([]byte(typed), []byte(code.Text)) == 1
		if isRight && holder.channel == channel && s.Store.Now().Before(code.expires.Time) {
			delete(s.codes, holder)
			return holder.user, code.session
		}
	}
	return 0, 0
}

// Chat is a conversation in a chat app: a person's own with Belay, or a Slack channel.
type Chat struct {
	Channel outbox.Channel
	Address string
	Label   string
}

// Link gives a chat to the person who holds the code, in place of their earlier
// one in that app. A wrong code is ErrUnlinked.
func (s *Service) Link(ctx context.Context, chat Chat, code string) error {
	user, session := s.spendCode(chat.Channel, code)
	if user == 0 {
		return ErrUnlinked
	}
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		if isLive, err := tx.SessionIsLive(ctx, session, tx.Now); err != nil {
			return err
		} else if !isLive {
			return ErrUnlinked
		}
		if err := tx.DeleteContactsOn(ctx, user, string(chat.Channel)); err != nil {
			return err
		}
		s.Hub.Announce(tx, user, live.Contacts)
		return tx.PutContact(ctx, db.PutContactParams{
			UserID: user, Channel: string(chat.Channel), Address: chat.Address, Label: Excerpt(chat.Label, maxPhrase),
		})
	})
}

// Speaker is the person in a linked chat.
type Speaker struct {
	access.Actor
	contact db.ID
}

// Speaker returns whose chat this is, or ErrUnlinked.
func (s *Service) Speaker(ctx context.Context, chat Chat) (Speaker, error) {
	row, err := s.Store.PersonAtAddress(ctx, string(chat.Channel), chat.Address)
	if db.IsMissing(err) {
		return Speaker{}, ErrUnlinked
	}
	return Speaker{access.Actor{Name: row.Name, Via: access.Chat, User: row.UserID}, row.ID}, err
}

// NoticeIn returns the notice that a message to the speaker shows, or zero.
func (s *Service) NoticeIn(ctx context.Context, to Speaker, reference string) (db.ID, error) {
	id, err := s.Store.NoticeInChatMessage(ctx, to.contact, reference)
	if db.IsMissing(err) {
		return 0, nil
	}
	return id, err
}
