package email

import (
	"context"
	"fmt"
	"strings"
)

// Letter is what a mail says, whatever its form. All but the subject and heading may be empty.
type Letter struct {
	Subject, Heading, Lead string
	// Quote is someone's own words, or if IsCode a command.
	Quote  string
	IsCode bool
	// Action names the button that leads to URL.
	Action, URL string
	Parts       []Part

	settings, unsubscribe string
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

func (l Letter) html(ctx context.Context) (string, error) {
	var out strings.Builder
	err := page(l).Render(ctx, &out)
	return out.String(), err
}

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
	paragraph("", "-- \nNotification settings: "+l.settings+"\nUnsubscribe: "+l.unsubscribe)
	return out.String()
}
