package guard_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"belay/internal/guard"
)

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func TestWrappingOrChainingNeverFrees(t *testing.T) {
	around := []string{
		"ls; %s", "%s\nls", "true && {\n%s\n}", "false || (\n%s\n)", "{\n%s\n} | cat", "{\n%s\n} &", "echo $(\n%s\n)", "cat <(\n%s\n)",
		"if true; then\n%s\nfi", "for turn in 1 2; do\n%s\ndone", "while true; do\n%s\ndone", "case $ANY in *)\n%s\n;; esac",
		"{\n%s\n} 2>/dev/null",
	}
	quoted := []string{
		"sh -c %s", "eval %s", "sudo bash -lc %s", "timeout 5 env A=1 nice sh -c %s", "printf '%%s' %s | sh", "sh <<< %s", "trap %s EXIT",
		"uv run sh -c %s", "printf '%%s' %s > /tmp/run.sh; sh /tmp/run.sh",
	}
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 2))
	for _, s := range samples(t) {
		if s.want == guard.Allow {
			continue
		}
		command := s.command
		for range 1 + random.IntN(3) {
			if random.IntN(2) == 0 {
				command = fmt.Sprintf(around[random.IntN(len(around))], command)
			} else {
				command = fmt.Sprintf(quoted[random.IntN(len(quoted))], quote(command))
			}
		}
		if got := f.standard(command); got.Verdict == guard.Allow || s.want == guard.Deny && got.Verdict != guard.Deny {
			t.Errorf("%q: want %s, got %s: %s", command, s.want, got.Verdict, got.Reason)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("( ", depth) + "ls" + strings.Repeat(" )", depth) }
	newFixture(t).expect(guard.BuiltIn(guard.Full), []verdictCase{
		{"echo " + strings.Repeat("é", guard.MaxCommandLength-5), guard.Allow, guard.GeneralRule},
		{"echo " + strings.Repeat("a", guard.MaxCommandLength-4), guard.Deny, guard.StopPattern},
		{nested(guard.MaxDepth - 1), guard.Allow, guard.GeneralRule},
		{nested(guard.MaxDepth + 1), guard.Deny, guard.StopPattern},
		{strings.Repeat("sudo ", 100) + "ls", guard.Deny, guard.StopPattern},
		{strings.Repeat("ls && ", 9_000) + "reboot", guard.Deny, guard.StopPattern},
		{"a=x" + strings.Repeat("; a=$a$a", 60), guard.Ask, guard.Risky},
		{"echo " + strings.Repeat("{a,b}", 40), guard.Ask, guard.Risky},
		{"node -e 'a = [" + strings.Repeat(`"dist",`, 300) + "];" + strings.Repeat("fs.rmSync(a);", 300) + "'", guard.Ask, guard.Risky},
		{"later() { reboot; }", guard.Deny, guard.StopPattern},
		{"reboot\necho 'unclosed", guard.Deny, guard.StopPattern},
		{"ls\x00", guard.Ask, guard.Risky},
		{"\x1b[8mreboot\x1b[0m", guard.Deny, guard.StopPattern},
		{"echo fine\rreboot", guard.Deny, guard.StopPattern},
	})
}

func FuzzJudge(f *testing.F) {
	for i, s := range samples(f) {
		if i%4 == 0 {
			f.Add(s.command)
		}
	}
	f.Add("sh -c 'cat > a <<E\nx\n$(id)\nE'; bash <<O\ncat > b <<I\ny `id`\nI\nO")
	f.Fuzz(checkAnyCommand)
}

// TestCutAndShuffledCommands gives every program's reader too few and misplaced words.
func TestCutAndShuffledCommands(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, s := range samples(t) {
		words := strings.Split(s.command, " ")
		for i := range words {
			checkAnyCommand(t, strings.Join(words[:i], " "))
			checkAnyCommand(t, strings.Join(slices.Concat(words[:i], []string{"''"}, words[i+1:]), " "))
		}
		rest := words[1:]
		random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		checkAnyCommand(t, strings.Join(words, " "))
	}
}

func checkAnyCommand(t *testing.T, command string) {
	d := guard.Judge(guard.Call{Kind: guard.Shell, Command: command}, guard.BuiltIn(guard.Standard), guard.Machine{Project: project, Home: home})
	if d.Reason == "" || strings.HasPrefix(d.Reason, "The guard failed") || !utf8.ValidString(d.Reason) || (d.Verdict == guard.Allow) != (len(d.Effects) == 0) {
		t.Errorf("%q: %+v", command, d)
	}
	end := 0
	for _, span := range d.Content {
		if span.Start < end || span.End <= span.Start || span.End > len(command) {
			t.Errorf("%q: content at %v", command, d.Content)
		}
		end = span.End
	}
}

func BenchmarkEveryday(b *testing.B) {
	f := newFixture(b)
	for b.Loop() {
		f.standard("cd src && go test ./... 2>&1 | tail -20 && git commit -am 'Fix the cart'")
	}
}

// BenchmarkLength shows that four times the text takes about four times as long.
func BenchmarkLength(b *testing.B) {
	f := newFixture(b)
	for _, shape := range []struct{ name, start, unit, end string }{
		{"chain", "", "make -s x && ", "ls"},
		{"pipe", "", "cat | ", "ls"},
		{"operands", "rm -rf ", "a/b ", ""},
		{"heredoc", "cat > a <<EOF\n", "some text\n", "EOF"},
		{"brackets", "", "( ", ""},
		{"substitutions", "", "$(", ""},
		{"directories", "", "cd a; touch b; ", ""},
		{"moves", "", "mv a b; rm -r c; ", ""},
		{"python", "python3 -c '", "a = f(a + [b for b in c]); ", "'"},
		{"sql", "psql -c '", "(delete where ", "'"},
		{"find", "find . ", "-name a -o ", "-delete"},
		{"assignments", "env ", "A=1 ", "ls"},
		{"requests", "curl ", "-d a http://db:9200 ", ""},
		{"options", "git ", "-C a ", "log"},
		{"script", "", "echo a >> b; rm -rf c\n", ""},
		{"live heredoc", "sh -c 'cat > a <<EOF\n", "text\n$(id)\n", "EOF'"},
		{"functions", "", "f() { g; g; }; g() { ls; }; f; ", ""},
	} {
		for _, size := range []int{32_000, 128_000} {
			command := shape.start + strings.Repeat(shape.unit, size/len(shape.unit)) + shape.end
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					f.standard(command)
				}
			})
		}
	}
}
