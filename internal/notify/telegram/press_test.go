package telegram

import (
	"testing"

	"belay/db"
)

func FuzzAPressSurvivesItsButton(f *testing.F) {
	f.Add("allow 7 0")
	f.Add("choose 9223372036854775807 255")
	f.Add("decline x")
	f.Fuzz(func(t *testing.T, data string) {
		read := readPress(data)
		for _, verb := range []Verb{Allow, Decline, Choose} {
			press := Press{Verb: verb, Notice: read.Notice, Option: read.Option}
			if carried := press.button("").CallbackData; len(carried) > 64 || readPress(carried) != press {
				t.Errorf("%+v travels as %q", press, carried)
			}
		}
	})
}

func TestOnlyWhatTelegramShowsExactlyHasNoObstacle(t *testing.T) {
	for command, isShown := range map[string]bool{
		"echo 'é 日本 🙂' > a &&\n  cat a": true,
		"echo a\rb":                     false,
		"echo \x1b[2K":                  false,
		"echo a\u200Bb":                 false,
		"echo a\u00A0b":                 false,
		"echo a\u2028b":                 false,
		"echo a\u0333b":                 false,
		"echo a\u033Fb":                 false,
		"echo \xff":                     false,
		"echo \U000E0041":               false,
	} {
		if obstacle := Obstacle(db.Approval{Command: command, Dir: "/shop"}); (obstacle == "") != isShown {
			t.Errorf("%q has the obstacle %q", command, obstacle)
		}
	}
	if Obstacle(db.Approval{Command: "ls", Dir: "/shop\nIn: /tmp"}) == "" {
		t.Error("a directory of two lines has no obstacle")
	}
}
