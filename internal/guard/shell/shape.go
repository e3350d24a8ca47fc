package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Shape describes a script that is a single command.
type Shape struct {
	Single bool
	// Assigns is true when the command starts with VAR=value.
	Assigns bool
	// Line is the command's words as they were typed, without redirections.
	Line string
}

func shapeOf(file *syntax.File, text string) Shape {
	if len(file.Stmts) != 1 {
		return Shape{}
	}
	stmt := file.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Background || substitutes(stmt) {
		return Shape{}
	}
	for _, redirect := range stmt.Redirs {
		if target := redirect.Word.Lit(); writes(redirect.Op, target) && target != "/dev/null" {
			return Shape{}
		}
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = text[min(int(word.Pos().Offset()), len(text)):min(int(word.End().Offset()), len(text))]
	}
	return Shape{Single: true, Assigns: len(call.Assigns) > 0, Line: strings.Join(words, " ")}
}

// substitutes reports whether expanding node runs a command.
func substitutes(node syntax.Node) bool {
	found := false
	eachSubstitution(node, func(syntax.WordPart) { found = true })
	return found
}

// eachSubstitution visits the outermost command and process substitutions in node.
func eachSubstitution(node syntax.Node, visit func(syntax.WordPart)) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch part := node.(type) {
		case *syntax.CmdSubst:
			visit(part)
		case *syntax.ProcSubst:
			visit(part)
		default:
			return true
		}
		return false
	})
}
