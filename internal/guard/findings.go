package guard

import (
	"cmp"
	"fmt"
	"slices"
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

func (f *findings) asks(rule Rule) bool {
	return slices.ContainsFunc(f.all, func(found finding) bool { return found.verdict == Ask && found.rule == rule })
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
