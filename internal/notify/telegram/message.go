package telegram

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-telegram/bot/models"

	"belay/db"
	"belay/internal/approvals"
	"belay/internal/notice"
	"belay/internal/notify"
	"belay/internal/words"
)

// Limits in UTF-16 units, which keep a whole message under Telegram's 4,096.
const (
	maxPhrase  = 140
	maxProse   = 300
	maxBody    = 1600
	maxOptions = 1400 // all of them together
	maxButton  = 32
	maxListed  = 8
)

// message is text with entities in place of markup, so nothing needs escaping.
type message struct {
	text     string
	entities []models.MessageEntity
	buttons  [][]models.InlineKeyboardButton
}

// prose puts a word joiner after each @, since Telegram finds mentions in any text but code.
func prose(text string, limit int) string {
	return strings.ReplaceAll(notify.Excerpt(text, limit-min(strings.Count(text, "@"), limit/2)), "@", "@\u2060")
}

func (m *message) add(text string) { m.text += text }

func (m *message) addAs(kind models.MessageEntityType, text string) {
	m.entities = append(m.entities, models.MessageEntity{Type: kind, Offset: words.Length(m.text), Length: words.Length(text)})
	m.text += text
}

func (m *message) keyboard() models.ReplyMarkup {
	if len(m.buttons) == 0 {
		return nil
	}
	return models.InlineKeyboardMarkup{InlineKeyboard: m.buttons}
}

// compose writes the message for some items. One that is settled shows its outcome.
func (b *Bot) compose(ctx context.Context, items []notify.Item) (m message, err error) {
	item, store := items[0], b.notify.Store
	if len(items) > 1 {
		m.addAs(models.MessageEntityTypeBold, fmt.Sprintf("%d things are waiting for you", len(items)))
		for _, item := range items[:min(len(items), maxListed)] {
			m.add("\n• " + prose(item.Summary(), maxProse))
		}
		m.add("\n\n" + b.notify.URL + "/")
		return m, nil
	}
	m.addAs(models.MessageEntityTypeBold, prose(item.Headline, maxPhrase))
	m.add("\n" + prose(cmp.Or(item.Place(), item.Detail), maxPhrase))
	var answer string
	switch {
	case item.Is(notice.Approval):
		row, err := store.ShownApproval(ctx, item.ProjectID, item.SubjectID)
		if err != nil {
			return m, err
		}
		m.addRequest(item, row.Approval)
		answer = row.Approval.DeclineReason
	case item.Is(notice.Question):
		question, err := store.QuestionByID(ctx, item.ProjectID, item.SubjectID)
		if err != nil {
			return m, err
		}
		m.addQuestion(item, question)
		answer = question.Answer
	}
	if item.Outcome != "" {
		m.add("\n\n")
		m.addAs(models.MessageEntityTypeBold, prose(item.Outcome, maxPhrase))
		m.add(strings.TrimSuffix(": "+prose(answer, maxPhrase), ": "))
	}
	m.add("\n\n" + b.notify.URL + item.Path())
	return m, nil
}

func (m *message) addRequest(item notify.Item, request db.Approval) {
	decline := Press{Verb: Decline, Notice: item.ID}.button("Decline")
	if obstacle := Obstacle(request); obstacle != "" {
		m.add("\n\nThe request is not shown here because " + obstacle + ".")
		if item.AwaitsDecision() {
			m.add(" To allow it, read it in Belay.")
			m.buttons = [][]models.InlineKeyboardButton{{decline}}
		}
		return
	}
	m.add("\n")
	if request.Command != "" {
		m.add("\n")
		m.addAs(models.MessageEntityTypePre, request.Command)
	}
	if request.Tool != "" {
		m.add("\nTool: ")
		m.addAs(models.MessageEntityTypeCode, request.Tool)
	}
	m.add("\nIn: ")
	m.addAs(models.MessageEntityTypeCode, request.Dir)
	if request.ChangeDigest != "" {
		m.add("\nChange: " + approvals.Measure(request))
	}
	m.add("\n" + request.Rule.Title() + ": " + prose(strings.Join(slices.Compact(append([]string{request.Reason}, request.EffectList...)), "; "), maxProse))
	if item.AwaitsDecision() {
		m.buttons = [][]models.InlineKeyboardButton{{Press{Verb: Allow, Notice: item.ID}.button("Allow once"), decline}}
	}
}

func (m *message) addQuestion(item notify.Item, question db.QuestionRow) {
	m.add("\n\n" + prose(item.Detail, maxBody))
	if !item.AwaitsDecision() {
		return
	}
	m.addOptions(item, question.OptionList)
	m.add("\n\nReply to this message to answer in your own words.")
	if question.IsFileWanted {
		m.add(" The agent asks for a file, which you can attach in Belay.")
	}
}

// addOptions gives no buttons for options that cannot be read in full.
func (m *message) addOptions(item notify.Item, options []string) {
	all := strings.Join(options, "")
	if words.Length(all)+strings.Count(all, "@") > maxOptions {
		m.add("\n\nThe options are too long to show here. Choose one in Belay.")
		return
	}
	isSpeltOut := slices.ContainsFunc(options, func(option string) bool { return words.Length(option) > maxButton })
	if isSpeltOut {
		m.add("\n")
	}
	for i, option := range options {
		number := fmt.Sprintf("%d. ", i+1)
		label := cmp.Or(notify.Excerpt(option, maxButton), number)
		if isSpeltOut {
			m.add("\n" + number + prose(option, maxOptions))
			label = number + label
		}
		m.buttons = append(m.buttons, []models.InlineKeyboardButton{Press{Verb: Choose, Notice: item.ID, Option: uint8(i)}.button(label)})
	}
}
