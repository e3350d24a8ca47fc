package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"belay/internal/guard/shell"
	"belay/internal/redact"
)

// What is shown has to fit a phone.
const (
	maxEffects    = 8
	maxTextLength = 240
)

// finding is one rule's verdict on one effect.
type finding struct {
	verdict Verdict
	rule    Rule
	text    string
}

type findings struct {
	all  []finding
	seen map[finding]bool
	// allowedBy is the allowed command that covers the call, if any does.
	allowedBy string
}

func (f *findings) add(found finding) {
	if f.seen == nil {
		f.seen = map[finding]bool{}
	}
	if !f.seen[found] {
		f.seen[found], f.all = true, append(f.all, found)
	}
}

func (f *findings) ask(rule Rule, text string)  { f.add(finding{Ask, rule, text}) }
func (f *findings) deny(rule Rule, text string) { f.add(finding{Deny, rule, text}) }

func (f *findings) denies() bool {
	return slices.ContainsFunc(f.all, func(found finding) bool { return found.verdict == Deny })
}

// rank orders findings gravest first: by verdict, and then by rule.
func (f finding) rank() int {
	rules := []Rule{StopPattern, ProtectedPath, Risky, ProfileList, AllowedCommand, GeneralRule}
	return slices.Index([]Verdict{Deny, Ask, Allow}, f.verdict)*len(rules) + slices.Index(rules, f.rule)
}

// decide completes a decision with the gravest finding.
func (f *findings) decide(d Decision) Decision {
	slices.SortStableFunc(f.all, func(a, b finding) int { return cmp.Compare(a.rank(), b.rank()) })
	gravest := finding{Allow, GeneralRule, "No rule of the profile holds it back"}
	if len(f.all) > 0 && f.all[0].verdict != Allow {
		gravest = f.all[0]
	}
	if f.allowedBy != "" && gravest.rule == GeneralRule {
		gravest = finding{Allow, AllowedCommand, "The profile allows commands that match " + f.allowedBy}
	}
	d.Verdict, d.Rule, d.Reason = gravest.verdict, gravest.rule, forPeople(gravest.text)
	if d.Verdict == Allow {
		return d
	}
	d.LeftToAgent = false
	for i, found := range f.all {
		if i == maxEffects {
			d.Effects = append(d.Effects, fmt.Sprintf("And %d more", len(f.all)-i))
			break
		}
		d.Effects = append(d.Effects, forPeople(found.text))
	}
	return d
}

// forPeople makes a text one short line, with invisible characters spelled
// out. Secrets are masked first, since a cut could leave one unrecognised.
func forPeople(text string) string {
	var line strings.Builder
	length := 0
	for _, r := range redact.Text(shell.Show(text[:min(len(text), 16*maxTextLength)])) {
		switch length++; {
		case length > maxTextLength:
			return line.String() + "…"
		case r == '\n' || r == '\t':
			line.WriteByte(' ')
		case unicode.IsGraphic(r):
			line.WriteRune(r)
		default:
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}
