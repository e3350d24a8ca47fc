package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// writes reports whether a redirection opens a file for writing.
func writes(op syntax.RedirOperator, target string) bool {
	switch op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return false
	case syntax.DplOut:
		return target == "" || strings.Trim(target, "0123456789-") != ""
	}
	return true
}

// redirected reads a command with its redirections in place.
func (sh *interpreter) redirected(redirects []*syntax.Redirect, read func() Stream) Stream {
	if len(redirects) == 0 {
		return read()
	}
	type file struct {
		path              string
		stdout, appending bool
	}
	var files []file
	stdin, captured, replaced := sh.stdin, sh.captured, false
	for _, r := range redirects {
		sh.eachVariant(func() {
			switch target := sh.text(r.Word); {
			case r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc:
				sh.stdin, replaced = sh.heredoc(r), true
			case r.Op == syntax.WordHdoc:
				sh.stdin, replaced = Stream{Text: target + "\n"}, true
			case r.Op == syntax.RdrIn:
				sh.stdin, replaced = sh.world.ReadFrom(Path(sh.dir(), target)), true
			case writes(r.Op, target) && target != "":
				stdout := r.N == nil || r.N.Value == "1"
				files = append(files, file{Path(sh.dir(), target), stdout, r.Op == syntax.AppOut || r.Op == syntax.AppAll})
				sh.captured = sh.captured || stdout && target != "/dev/null"
			}
		})
	}
	printed := read()
	sh.captured = captured
	if replaced {
		sh.stdin = stdin
	}
	out := printed
	for _, f := range files {
		data := Stream{Text: Unknown.Of("")}
		if f.stdout {
			data, out = printed, Stream{}
		}
		sh.world.WriteTo(Output{f.path, data, f.appending, sh.swept})
	}
	return out
}

func (sh *interpreter) heredoc(r *syntax.Redirect) Stream {
	if r.Hdoc == nil {
		return Stream{}
	}
	var body Stream
	if isQuoted(r) {
		body.Text = r.Hdoc.Lit()
	} else {
		body.Text = sh.quoted(r.Hdoc.Parts, "$`\\")
	}
	body.Heredoc = sh.placeHeredoc(r, body.Text)
	sh.spend(len(body.Text))
	return body
}

// isQuoted reports whether a here-document's delimiter keeps its body from being expanded.
func isQuoted(r *syntax.Redirect) bool {
	delimiter := r.Word.Lit()
	return delimiter == "" || strings.Contains(delimiter, `\`)
}
