package redact

import "strings"

// hint is how strongly a name says that its value is a secret.
type hint int

const (
	noHint hint = iota
	// weakHint names, such as "key", hold a secret only if it looks like one.
	weakHint
	strongHint
)

type nameEnding struct {
	text string
	hint hint
	// alone is set where the ending must be a word of its own: DB_PASS, not bypass.
	alone bool
}

// nameEndings are tried in order, without regard to case or separators.
var nameEndings = [...]nameEnding{
	{text: "password", hint: strongHint},
	{text: "passwd", hint: strongHint},
	{text: "passphrase", hint: strongHint},
	{text: "secret", hint: strongHint},
	{text: "token", hint: strongHint},
	{text: "apikey", hint: strongHint},
	{text: "accesskey", hint: strongHint},
	{text: "accountkey", hint: strongHint},
	{text: "secretkey", hint: strongHint},
	{text: "privatekey", hint: strongHint},
	{text: "masterkey", hint: strongHint},
	{text: "encryptionkey", hint: strongHint},
	{text: "secretkeybase", hint: strongHint},
	{text: "authorization", hint: strongHint},
	{text: "sshpass", hint: strongHint},
	{text: "storepass", hint: strongHint},
	{text: "keypass", hint: strongHint},
	{text: "requirepass", hint: strongHint},
	{text: "pass", hint: strongHint, alone: true},
	{text: "pwd", hint: strongHint, alone: true},
	{text: "pw", hint: strongHint, alone: true},
	{text: "key", hint: weakHint, alone: true},
	{text: "pat", hint: weakHint, alone: true},
	{text: "sig", hint: weakHint, alone: true},
	{text: "auth", hint: weakHint, alone: true},
	{text: "signature", hint: weakHint},
	{text: "credential", hint: weakHint},
	{text: "credentials", hint: weakHint},
}

func hintOf(name string) hint {
	name = withoutQualifier(strings.TrimRight(name, "0123456789_"))
	if name == "" {
		return noHint
	}
	last := name[len(name)-1] | ' '
	for i := range nameEndings {
		if ending := &nameEndings[i]; ending.text[len(ending.text)-1] == last && ending.ends(name) {
			return ending.hint
		}
	}
	return noHint
}

// withoutQualifier drops a last word that says only which of several values this is.
func withoutQualifier(name string) string {
	i := strings.LastIndexByte(name, '_')
	if i < 0 || len(name)-i > len("_production") {
		return name
	}
	switch strings.ToLower(name[i+1:]) {
	case "prod", "production", "staging", "stage", "dev", "development", "local", "live", "ci", "old", "new", "value",
		"base", "b": // what is left of base64 and b64
		return name[:i]
	}
	return name
}

func (e *nameEnding) ends(name string) bool {
	i := len(name)
	for j := len(e.text) - 1; j >= 0; j-- {
		if i--; !isAlnum(at(name, i)) {
			i--
		}
		if at(name, i)|' ' != e.text[j] {
			return false
		}
	}
	before := at(name, i-1)
	return !e.alone || !isLetter(before) || isLower(before) && isUpper(name[i])
}
