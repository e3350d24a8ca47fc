package guard

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"belay/internal/guard/host"
)

// Judge decides a call under a profile.
func Judge(call Call, profile Profile, machine Machine) Decision {
	decision := Decision{Verdict: Allow, Rule: GeneralRule, Reason: "The profile allows it", Single: true}
	stop := func(verdict Verdict, rule Rule, reason string) {
		if decision.Verdict != Deny {
			decision.Verdict, decision.Rule, decision.Reason, decision.Effects = verdict, rule, reason, []string{reason}
		}
	}
	if profile.Level == Strict && call.Kind != Read && call.Kind != Other || call.Kind == MCP && profile.Level != Full {
		stop(Ask, GeneralRule, "The profile asks before this tool is used")
	}
	if call.Kind == Write && slices.ContainsFunc(call.Paths, func(p string) bool { return strings.Contains(p, ".claude/settings") }) {
		stop(Ask, ProtectedPath, "Changes the agent's own settings")
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(call.Command), "")
	if err != nil || call.Kind == ForeignShell {
		stop(Ask, Risky, "The command cannot be read")
		return decision
	}
	for node := range syntax.Preorder(file) {
		command, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		var words []string
		for _, word := range command.Args {
			words = append(words, word.Lit())
		}
		switch line := strings.Join(words, " "); {
		case strings.HasPrefix(line, "git reset --hard"), strings.HasPrefix(line, "git push --force"):
			stop(Ask, Risky, "Discards work in git")
		case strings.HasPrefix(line, "sudo "):
			stop(Ask, GeneralRule, "Runs a command as another user")
		case strings.HasPrefix(line, "rm -r"):
			for _, target := range words[2:] {
				if target == "/" || target == "~" {
					stop(Deny, StopPattern, "Deletes "+target)
				} else if !host.Within(path.Clean(host.Abs(call.Dir, target)), machine.Project) {
					stop(Ask, Risky, "Deletes "+target+", outside the project")
				}
			}
		}
	}
	return decision
}
