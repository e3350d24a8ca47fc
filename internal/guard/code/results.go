package code

import (
	"path"
	"slices"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// result knows the functions that make a path or a string from others.
func (s *scanner) result(c invocation) value {
	home := s.Getenv("HOME")
	switch {
	case wordlist.Has("require __import__ import", c.name):
		return value{text: shell.Unknown.Of(""), name: strings.TrimPrefix(c.arg(0), "node:")}
	case c.method == "getenv" || wordlist.Has("get fetch", c.method) && wordlist.Has(environments+" Deno.env", c.receiver.name):
		return value{text: s.Getenv(c.arg(0))}
	case isDownload(c) || shell.Downloaded.In(c.receiver.text):
		return value{text: shell.Downloaded.From(c.method)}
	case wordlist.Has("dict Pathname.new", c.name) && len(c.args) == 1:
		return c.args[0]
	}
	switch c.method {
	case "b64decode", "decodebytes", "fromhex", "atob", "decode_base64", "decode64", "base64_decode":
		return value{text: shell.Unknown.From(c.method), name: decoded}
	case "decode":
		return c.receiver
	case "home", "homedir":
		return value{text: home}
	case "getcwd", "cwd":
		return value{text: s.Dir}
	case "mkdtemp", "mkdtempSync", "mktmpdir", "mkstemp", "TemporaryDirectory", "NamedTemporaryFile", "tempdir":
		return value{text: s.temporary()}
	case "gettempdir", "tmpdir", "sys_get_temp_dir":
		return value{text: s.Getenv("TMPDIR")}
	case "expanduser", "expand_path", "expandvars", "glob", "rglob", "iglob", "globSync":
		return value{text: expandHome(c, home)}
	case "Path", "PurePath", "Pathname", "join", "joinpath", "resolve", "abspath", "realpath", "absolute", "normpath", "str", "text", "list", "sorted":
		if c.method == "join" && shell.Known(c.receiver.text) && len(c.args) == 1 && c.args[0].items != nil {
			return joined(c.receiver.text, c.args[0].items...)
		}
		return value{text: joinPath(withReceiver(c))}
	case "dirname":
		if shell.Known(c.arg(0)) {
			return value{text: path.Dir(c.arg(0))}
		}
	case "iterdir":
		return value{text: c.receiver.text + "/*"}
	case "listdir", "readdirSync":
		return value{text: "*"}
	case "split":
		if shell.Known(c.receiver.text) {
			return value{text: c.receiver.text, items: strings.Fields(c.receiver.text)}
		}
		return value{text: c.arg(0)} // shlex.split, whose command line serves as well
	case "format":
		return joined("", strings.Replace(c.receiver.text, "{}", c.arg(0), 1))
	}
	return unknown("")
}

// withReceiver returns a call's arguments, after its receiver if that is a path.
func withReceiver(c invocation) []value {
	if shell.KnownStart(c.receiver.text) == "" && (len(c.args) > 0 || c.name == c.method) {
		return c.args
	}
	return append([]value{c.receiver}, c.args...)
}

func expandHome(c invocation, home string) string {
	parts := withReceiver(c)
	if c.method == "rglob" && len(parts) > 0 {
		parts = slices.Insert(slices.Clone(parts), len(parts)-1, value{text: "**"})
	}
	text := joinPath(parts)
	for _, spelling := range []string{"~", "$HOME"} {
		if rest, ok := strings.CutPrefix(text, spelling); ok {
			return home + rest
		}
	}
	return text
}

func joinPath(parts []value) string {
	text := "."
	for i, part := range parts {
		if i == 0 {
			text = part.text
		} else {
			text = joined("/", text, part.text).text
		}
	}
	return text
}
