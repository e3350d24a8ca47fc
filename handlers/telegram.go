package handlers

import (
	"context"
	"errors"
	"strings"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/approvals"
	"belay/internal/notice"
	"belay/internal/notify"
	"belay/internal/notify/telegram"
	"belay/internal/work"
)

const answerSent = "Your answer is on its way to the agent."

var errStrayButton = api.Errorf(api.Invalid, "That button does not belong to this message.")

// TelegramInput handles what people write to the bot and press.
func (s *Server) TelegramInput() telegram.Input {
	return telegram.Input{
		Message: func(ctx context.Context, message telegram.Message) string {
			return s.chatReply(s.telegramMessage(ctx, message))
		},
		Press: func(ctx context.Context, chat notify.Chat, press telegram.Press) string {
			return s.chatReply(s.telegramPress(ctx, chat, press))
		},
	}
}

// chatReply is what a chat is told: the confirmation, or else why not.
func (s *Server) chatReply(confirmation string, err error) string {
	if failure, ok := errors.AsType[*api.Error](err); ok {
		return failure.Message
	} else if err != nil {
		s.Log.Error("chat input failed", "error", err)
		return "Something went wrong in Belay, and nothing was saved."
	}
	return confirmation
}

func (s *Server) telegramMessage(ctx context.Context, message telegram.Message) (string, error) {
	code := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(message.Text)), "/start"), "/link")
	if err := s.Notify.Link(ctx, message.Chat, code); !errors.Is(err, notify.ErrUnlinked) {
		return "Linked. Questions and approvals for you now come here.", err
	}
	speaker, err := s.Notify.Speaker(ctx, message.Chat)
	if err != nil {
		return "", err
	}
	id, err := s.Notify.NoticeIn(ctx, speaker, message.ReplyTo)
	if id == 0 {
		return "This chat is linked to Belay. To answer a question, press a button or reply to its message.", err
	}
	item, in, err := s.Notify.Find(ctx, speaker.Actor, id)
	if err != nil || !item.Is(notice.Question) {
		return "A reply decides no approval. Press one of its buttons.", err
	}
	if message.Text == "" {
		return "Only words can be sent from here. Attach files in Belay.", nil
	}
	return answerSent, s.Work.Answer(ctx, in, item.SubjectID, work.Answer{Words: message.Text})
}

func (s *Server) telegramPress(ctx context.Context, chat notify.Chat, press telegram.Press) (string, error) {
	speaker, err := s.Notify.Speaker(ctx, chat)
	if err != nil {
		return "", err
	}
	item, in, err := s.Notify.Find(ctx, speaker.Actor, press.Notice)
	switch {
	case err != nil:
		return "", err
	case item.Is(notice.Approval) && press.Verb == telegram.Allow:
		return "Allowed.", s.allowFromTelegram(ctx, in, item)
	case item.Is(notice.Approval) && press.Verb == telegram.Decline:
		return "Declined.", s.Approvals.Decline(ctx, in, item.SubjectID, "")
	case item.Is(notice.Question) && press.Verb == telegram.Choose:
		question, err := s.Store.QuestionByID(ctx, in.Project.ID, item.SubjectID)
		if err != nil {
			return "", err
		}
		if int(press.Option) < len(question.OptionList) {
			return answerSent, s.Work.Answer(ctx, in, question.ID, work.Answer{Option: question.OptionList[press.Option]})
		}
	}
	return "", errStrayButton
}

// allowFromTelegram does not trust that the message had an Allow button.
func (s *Server) allowFromTelegram(ctx context.Context, in access.Scope, item notify.Item) error {
	request, err := s.Approvals.Find(ctx, in, item.SubjectID)
	if err != nil {
		return err
	}
	if obstacle := telegram.Obstacle(request.Approval); obstacle != "" {
		return api.Errorf(api.Forbidden, "This request can be allowed only in Belay, because %s.", obstacle)
	}
	return s.Approvals.Allow(ctx, in, request.ID, approvals.Once)
}
