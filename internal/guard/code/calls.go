package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

const environments = "os.environ environ process.env ENV $_ENV $_SERVER Bun.env"

// named returns the value of a name that the program did not assign.
func (s *scanner) named(name string) value {
	v := unknown(method(name))
	switch name {
	case "__file__", "__filename", "__FILE__":
		v.text = cmp.Or(s.File, v.text)
	case "__dirname", "__dir__", "__DIR__", "import.meta.dirname":
		v.text = cmp.Or(s.File, s.Dir+"/") // for inline code, the current directory
		v.text = path.Dir(v.text)
	case "sys.stdin", "STDIN":
		v.text = cmp.Or(s.Stdin, v.text)
	case "Dir.home":
		v.text = s.Getenv("HOME")
	case "Dir.pwd":
		v.text = s.Dir
	case "Dir.tmpdir", "Dir.mktmpdir":
		v.text = s.temporary()
	}
	if len(name) < maxName {
		v.name = name
	}
	return v
}

const maxName = 200

func (s *scanner) temporary() string { return s.Getenv("TMPDIR") + "/" + shell.Token.Of("") }

func (s *scanner) attribute(v value, name string) value {
	switch {
	case wordlist.Has(environments, v.name) && name == strings.ToUpper(name):
		return value{text: s.Getenv(name)}
	case name == "parent" && shell.Known(v.text):
		return value{text: v.text + "/.."}
	case name == "name" && shell.Token.In(v.text):
		return v
	}
	return s.named(v.name + "." + name)
}

// call records what a call does, and returns what it comes to.
func (s *scanner) call(name string, receiver value, args []value) value {
	var positional []value
	for _, arg := range args {
		if arg.keyword == "" || wordlist.Has("path file args", arg.keyword) {
			positional = append(positional, arg)
		}
	}
	c := invocation{name: name, method: method(name), receiver: receiver, args: positional, all: args}
	if !s.usesFiles(c) && !s.startsPrograms(c) {
		s.usesData(c)
	}
	result := s.result(c)
	if result.name == "" && len(name) < maxName {
		result.name = name + "()"
	}
	return result
}

type invocation struct {
	name, method string
	receiver     value
	args         []value // without the named ones
	all          []value
}

func (c invocation) arg(i int) string {
	if i < len(c.args) {
		return c.args[i].text
	}
	return shell.Unknown.Of("")
}

func (c invocation) option(name string) (value, bool) {
	i := slices.IndexFunc(c.all, func(v value) bool { return v.keyword == name })
	if i < 0 {
		return value{}, false
	}
	return c.all[i], true
}
