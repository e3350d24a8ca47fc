package notify_test

import (
	"io"
	"log/slog"
	"strings"
	"testing"
	"time"

	"belay/internal/app"
)

func TestBadSettingsAreNamedButNotRepeated(t *testing.T) {
	for variable, channels := range map[string]app.Channels{
		"BELAY_TELEGRAM_TOKEN":  {TelegramToken: "1:hush hush"},
		"BELAY_SLACK_APP_TOKEN": {SlackBotToken: "xoxb-hush"},
		"BELAY_SLACK_BOT_TOKEN": {SlackBotToken: "xapp-hush", SlackAppToken: "xoxb-hush"},
		"BELAY_SLACK_URL":       {SlackURL: "hush.example.com"},
		"BELAY_PUSH_URL":        {PushURL: "https://example.com/hush"},
	} {
		_, err := app.Open(t.Context(), app.Config{
			DataDir: t.TempDir(), Clock: time.Now, Log: slog.New(slog.DiscardHandler), Console: io.Discard, Channels: channels,
		})
		if err == nil || !strings.Contains(err.Error(), variable) || strings.Contains(err.Error(), "hush") {
			t.Errorf("a bad %s gives: %v", variable, err)
		}
	}
}
