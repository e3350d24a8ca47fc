package redact_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"belay/internal/redact"
)

// places are where a secret may stand in a command.
var places = []string{
	"API_TOKEN=%s tool", "export DB_PASSWORD=%s", "tool --password %s", "tool --api-key=%s", "mysql -p%s",
}

// wrappers give a command to another shell.
var wrappers = []func(string) string{
	func(c string) string { return c },
	func(c string) string { return "sh -c " + quote(c) },
	func(c string) string { return "ssh db " + quote(c) },
	func(c string) string { return "eval " + quote(c) },
	func(c string) string { return "echo " + quote(c) + " | bash" },
	func(c string) string { return "bash <<'EOF'\n" + c + "\nEOF" },
	func(c string) string { return `echo "$(` + c + `)"` },
	func(c string) string { return c + "\n((" },
}

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

func TestAPlantedSecretGoesAndTheNextCommandStays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`Z[0-9][A-Za-z0-9_.+=!@#%^-]{6,40}`).Draw(t, "value")
		quotes := rapid.SampledFrom([]string{"", "'", `"`}).Draw(t, "quotes")
		next := rapid.SampledFrom([]string{";launch", " && launch", "|launch", "\nlaunch", "$(launch)", "`launch`"}).Draw(t, "next")
		command := fmt.Sprintf(rapid.SampledFrom(places).Draw(t, "place"), quotes+value+quotes) + next
		command = rapid.SampledFrom(wrappers).Draw(t, "wrapper")(command)

		if got, want := redact.Command(command), strings.Replace(command, value, redact.Mask, 1); got != want {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
	})
}

func TestAnyQuotedPasswordGoesWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`Z[0-9][A-Z0-9 ;&|<>()"\\,*é]{1,30}`).Draw(t, "value")
		place := rapid.SampledFrom(places).Draw(t, "place")
		if got, want := redact.Command(fmt.Sprintf(place, quote(value))), fmt.Sprintf(place, quote(redact.Mask)); got != want {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
	})
}

// outline lists what a shell would do with a command: its statements,
// substitutions and redirections, and the plainly named programs that it runs.
func outline(command string) ([]string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, err
	}
	var parts []string
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt, *syntax.CmdSubst, *syntax.ProcSubst:
			parts = append(parts, fmt.Sprintf("%T", node))
		case *syntax.CallExpr:
			if len(node.Args) > 0 && programName.MatchString(node.Args[0].Lit()) {
				parts = append(parts, node.Args[0].Lit())
			}
		}
		return true
	})
	return parts, nil
}

var programName = regexp.MustCompile(`^[a-z/]{1,15}$`)

func checkInvariants(t rapid.TB, input string) {
	if once := redact.Text(input); redact.Text(once) != once {
		t.Fatalf("Text(%q) = %q, and then %q", input, once, redact.Text(once))
	}
	masked := redact.Command(input)
	if again := redact.Command(masked); again != masked {
		t.Fatalf("Command(%q) = %q, and then %q", input, masked, again)
	}
	for _, code := range []string{"$(", "`"} {
		if strings.Count(masked, code) != strings.Count(input, code) {
			t.Fatalf("Command(%q) = %q hides a substitution", input, masked)
		}
	}
	before, err := outline(input)
	if err != nil {
		return
	}
	// Brackets are syntax in arithmetic, so a plain word stands in for the mask.
	if after, err := outline(strings.ReplaceAll(masked, redact.Mask, "MASK")); err == nil && !slices.Equal(before, after) {
		t.Fatalf("Command(%q) = %q, which runs %v instead of %v", input, masked, after, before)
	}
}

func TestMaskingKeepsTheOutlineOfAnyCommand(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"TOKEN=", "--password ", "password: ", "Bearer ", "mysql -p", "curl -u a:", "https://a:", "@host", "Cookie: a=", "ghp_" + random,
		keyBegin, random, "launch", "abc1", "sh -c ", "eval ", "$TOKEN", "<<EOF\n", "\nEOF\n",
		" ", " ", "'", "'", `"`, `"`, `\`, ";", "|", "\n", "$(", ")", "`", "#", "=", "$", ">",
	})
	rapid.Check(t, func(t *rapid.T) {
		checkInvariants(t, strings.Join(rapid.SliceOfN(piece, 2, 14).Draw(t, "pieces"), ""))
	})
}

func FuzzMasking(f *testing.F) {
	for _, text := range slices.Concat(secrets, harmless, code) {
		input, _ := marked(text)
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) { checkInvariants(t, input) })
}

func BenchmarkCommand(b *testing.B) {
	const longest = 128 << 10
	for _, bench := range []struct{ name, command string }{
		{"no secret", `cd services/shop && go test -run TestCheckout ./internal/... 2>&1 | tail -20 && git diff --stat HEAD~1`},
		{"token", `curl -s -H "Authorization: Bearer ` + random + `" https://example.com/v1/orders | jq .total`},
		{"quoted password", `PGPASSWORD='correct horse battery' psql -h db -c 'select 1'`},
		{"longest/names", strings.Repeat("key=", longest/4)},
		{"longest/prefixes", strings.Repeat("sk-", longest/3)},
		{"longest/web tokens", strings.Repeat("eyJ1A2B3-", longest/9)},
		{"longest/quotes", strings.Repeat(`token="a b" `, longest/12)},
		{"longest/addresses", strings.Repeat("a://b:", longest/6)},
		{"longest/cookies", strings.Repeat("cookie:a=b;", longest/11)},
		{"longest/users", strings.Repeat("curl -u", longest/7)},
		{"longest/dollars", "token=a" + strings.Repeat("$", longest)},
	} {
		b.Run(bench.name, func(b *testing.B) {
			for b.Loop() {
				redact.Command(bench.command)
			}
		})
	}
}
