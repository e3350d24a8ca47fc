package views

import (
	"fmt"
	"strconv"

	"belay/db"
	"belay/internal/notice"
	"belay/internal/notify"
	"belay/internal/outbox"
	"belay/internal/words"
)

// ContactsPage is a person's notification settings.
type ContactsPage struct {
	Contacts notify.Contacts
	Standing func(outbox.Channel) notify.Standing
	Digest   db.DigestTime
	// The codes are empty unless the person has just asked for one.
	TelegramCode, SlackCode string
	BotName                 string
	PushKey, UserAgent      string
}

func (p ContactsPage) hasCode(app outbox.Channel) bool {
	return (app == notice.Telegram && p.TelegramCode != "") || (app == notice.Slack && p.SlackCode != "")
}

var codeLife = words.Count(int(notify.CodeLife.Minutes()), "minute")

var channelNames = map[outbox.Channel]string{
	notice.Email: "Mail", notice.Digest: "Daily digest", notice.Push: "Devices",
	notice.Telegram: "Telegram", notice.Slack: "Slack", notice.SlackChannel: "Slack channel",
}

func hours() (options []option) {
	for hour := range 24 {
		options = append(options, option{value: strconv.Itoa(hour), label: fmt.Sprintf("%02d:00", hour)})
	}
	return options
}
