package mail

import (
	"context"
	"fmt"
	"strings"
)

//go:generate go tool -modfile=../../.ci/generate.mod templ generate -include-version=false -log-level=warn

// maxListed bounds the entries of one list.
const maxListed = 20

// Letter is what a mail says, whatever its form. All but the subject and heading may be empty.
type Letter struct {
	Subject, Heading, Lead string
	// Quote is someone's own words, or if IsCode a command.
	Quote  string
	IsCode bool
	// Action names the button that leads to URL.
	Action, URL string
	Parts       []Part
	// Code may be typed in place of following URL.
	Code string
	// Closing is the small print.
	Closing string
	// Settings and Unsubscribe are the addresses at which the reader changes or stops such mail.
	Settings, Unsubscribe string
}

// Part is some lists under a title.
type Part struct {
	Title string
	Lists []List
}

// List shows its first entries, and links to More for the rest.
type List struct {
	Title   string
	Entries []Entry
	More    string
}

// Entry is one thing in a list.
type Entry struct {
	Title, URL string
	Note       string
	IsCode     bool
	// Link is an outside address, shown as it is.
	Link string
}

func (l List) shown() []Entry { return l.Entries[:min(len(l.Entries), maxListed)] }

func (l List) rest() string {
	if len(l.Entries) <= maxListed {
		return ""
	}
	return fmt.Sprintf("And %d more", len(l.Entries)-maxListed)
}

// To writes the letter out, in text and HTML, for an address.
func (l Letter) To(ctx context.Context, address string) (Message, error) {
	var html strings.Builder
	err := page(l).Render(ctx, &html)
	return Message{To: address, Subject: l.Subject, Text: l.text(), HTML: html.String(), Unsubscribe: l.Unsubscribe}, err
}

const codeLead = "Or type this code in the browser where you asked for it:"

func (l Letter) text() string {
	var out strings.Builder
	// A prefix on every line keeps quoted text from passing for Belay's own.
	line := func(prefix, text string) {
		for part := range strings.Lines(text) {
			out.WriteString(prefix + strings.TrimSuffix(part, "\n") + "\n")
		}
	}
	paragraph := func(prefix, text string) {
		if text != "" {
			out.WriteString("\n")
			line(prefix, text)
		}
	}
	line("", l.Heading)
	line("", l.Lead)
	paragraph("> ", l.Quote)
	for _, part := range l.Parts {
		paragraph("", strings.ToUpper(part.Title))
		for _, list := range part.Lists {
			out.WriteString("\n")
			line("", list.Title)
			for _, entry := range list.shown() {
				line("- ", entry.Title)
				line("  > ", entry.Note)
				line("  ", entry.Link)
				line("  ", entry.URL)
			}
			if list.rest() != "" {
				line("- ", list.rest()+": "+list.More)
			}
		}
	}
	paragraph(l.Action+": ", l.URL)
	if l.Code != "" {
		paragraph("", codeLead+"\n\n"+l.Code)
	}
	paragraph("", l.Closing)
	if l.Unsubscribe != "" {
		paragraph("", "-- \nNotification settings: "+l.Settings+"\nUnsubscribe: "+l.Unsubscribe)
	}
	return out.String()
}
