package code

import (
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// startsPrograms records a call that runs a command or code, and reports whether it is one.
func (s *scanner) startsPrograms(c invocation) bool {
	bare := c.name == c.method
	switch {
	case len(c.args) == 0:
		return false
	case wordlist.Has("eval exec Function runInThisContext", c.method) && shell.Downloaded.In(c.arg(0)):
		s.act(Shell, c.arg(0))
	case c.method == "then" && c.args[0].name == "eval" && s.downloads:
		s.act(Shell, shell.Downloaded.Of(""))
	case bare && wordlist.Has("eval exec", c.method) && c.args[0].name == decoded:
		s.act(Danger, "Runs code that is hidden by an encoding")
	case wordlist.Has("execv execvp", c.method) && len(c.args) > 1:
		s.act(Shell, shell.Quote(c.args[1].items))
	case bare && (c.method == "eval" || c.method == "exec" && s.Language == Python):
		if s.depth < maxDepth/10 && shell.Known(c.arg(0)) && len(c.arg(0)) < len(s.Text) && s.evals < maxEvals {
			s.evaluate(c.arg(0))
		}
	case wordlist.Has("system popen Popen execSync execFile execFileSync spawn spawnSync shell_exec passthru getoutput getstatusoutput check_call check_output capture2 capture3 execa execaSync", c.method),
		c.name == "os.execute",
		wordlist.Has("run call exec", c.method) && (bare || wordlist.Matches("subprocess.* child_process.* Kernel.* shelljs.*", c.name)):
		s.start(c)
	default:
		return false
	}
	return true
}

const maxEvals = 16

// decoded names the result of decoding text.
const decoded = "decoded"

// evaluate reads code that the program hands to its own interpreter.
func (s *scanner) evaluate(text string) {
	tokens, at := s.tokens, s.at
	s.tokens, s.at = tokenize(s.Language, text), 0
	for s.evals++; s.at < len(s.tokens); {
		s.statement()
	}
	s.tokens, s.at = tokens, at
}

func (s *scanner) start(c invocation) {
	words := c.args[0].items
	switch {
	case words != nil:
	case len(c.args) > 1 && c.args[1].items != nil:
		words = append([]string{c.arg(0)}, c.args[1].items...)
	case len(c.args) > 1 && (s.Language == Ruby || s.Language == Perl):
		words = list(c.args).items
	}
	line := c.arg(0)
	if words != nil {
		line = shell.Quote(words)
	}
	if dir, ok := c.option("cwd"); ok && shell.KnownStart(line) != "" {
		line = "cd " + shell.Quote([]string{dir.text}) + " && " + line
	}
	s.act(Shell, line)
}
