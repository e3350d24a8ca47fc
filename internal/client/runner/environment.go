package runner

import (
	"path"
	"slices"
	"strings"

	"belay/internal/redact"
)

// secretWords end a word of a variable's name, as in NPM_TOKEN and PGPASSWORD.
const secretWords = "KEY KEYS TOKEN TOKENS SECRET SECRETS PASSWORD PASSWD PASSPHRASE CREDENTIAL CREDENTIALS AUTH COOKIE DSN"

// environment removes the secrets from variables, but for those that keep names.
// Those that needed names stay too, and are returned as hidden: the program gets
// them, and its shells must not. Both hold globs.
func environment(variables, keep, needed []string) (env, hidden []string) {
	for _, variable := range variables {
		switch name, _, _ := strings.Cut(variable, "="); {
		case !isSecret(variable) || matchesAny(keep, name):
			env = append(env, variable)
		case needed != nil && isIdentifier(name) && name != "BELAY_TOKEN" && (matchesAny(needed, name) || matchesAny([]string{"*_PROXY"}, name)):
			env, hidden = append(env, variable), append(hidden, name)
		}
	}
	return env, hidden
}

// isSecret goes by a variable's name, and by the look of its value.
func isSecret(variable string) bool {
	name, value, _ := strings.Cut(variable, "=")
	name = strings.ToUpper(name)
	// Git refuses to start if one of a numbered pair is missing.
	if strings.HasPrefix(name, "GIT_CONFIG_KEY_") || name == "PATH" || name == "PWD" || name == "HOME" {
		return false
	}
	for word := range strings.SplitSeq(name, "_") {
		if word == "PASS" || word == "PAT" || word == "PWD" ||
			slices.ContainsFunc(strings.Fields(secretWords), func(end string) bool { return strings.HasSuffix(word, end) }) {
			return true
		}
	}
	return redact.Text(value) != value
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matches, _ := path.Match(strings.ToUpper(strings.TrimSpace(glob)), strings.ToUpper(name)) // a broken one keeps nothing
		return matches
	})
}

// isIdentifier reports whether a shell could unset the name.
func isIdentifier(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && strings.Trim(strings.ToUpper(name), "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}
