package views

import (
	"cmp"
	"strings"
)

// browserSign is a mark in a User-Agent header, and the name that it stands for.
type browserSign struct{ mark, name string }

// Browsers and systems also name those that they descend from, so the order matters.
var (
	browserSigns = []browserSign{
		{"Edg", "Edge"}, {"OPR/", "Opera"}, {"Firefox/", "Firefox"}, {"FxiOS/", "Firefox"},
		{"Chrome/", "Chrome"}, {"CriOS/", "Chrome"}, {"Safari/", "Safari"},
	}
	systemSigns = []browserSign{
		{"iPhone", " on iPhone"}, {"iPad", " on iPad"}, {"Android", " on Android"},
		{"CrOS", " on ChromeOS"}, {"Windows", " on Windows"}, {"Mac OS", " on macOS"}, {"Linux", " on Linux"},
	}
)

// browserName helps a person recognise a session: "Firefox on Linux".
func browserName(userAgent string) string {
	first := func(signs []browserSign) string {
		for _, sign := range signs {
			if strings.Contains(userAgent, sign.mark) {
				return sign.name
			}
		}
		return ""
	}
	return cmp.Or(first(browserSigns), "Unknown browser") + first(systemSigns)
}
