package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"belay/internal/guard/host"
)

// maxTurns bounds the files or lines that a loop is read for one by one.
const maxTurns = 100

func (sh *interpreter) forClause(c *syntax.ForClause) Stream {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		sh.calculate(c.Loop)
		return sh.stmts(c.Do)
	}
	var items []string
	sh.eachVariant(func() { items = append(items, sh.fields(loop.Items...)...) })
	if !loop.InPos.IsValid() {
		items = sh.positionals()
	}
	var out output
	swept := sh.swept
	for _, item := range items {
		sh.swept = swept || host.IsGlob(item)
		for _, value := range sh.matches(item) {
			sh.set(loop.Name.Value, value)
			out.add(sh.stmts(c.Do))
		}
	}
	sh.swept = swept
	return out.stream()
}

// matches returns the files that a loop's item stands for. Where they are not
// known or are many, the pattern stands for them all.
func (sh *interpreter) matches(item string) []string {
	if !host.IsGlob(item) || !Known(item) || strings.Contains(item, "**") {
		return []string{item}
	}
	dir := sh.dir()
	files := sh.world.Glob(Path(dir, item))
	if len(files) == 0 || len(files) > maxTurns {
		return []string{item}
	}
	if !host.IsAbs(item) {
		for i, file := range files {
			files[i] = strings.TrimPrefix(file, dir+"/")
		}
	}
	return files
}

// whileClause reads the body once, or once for each line that the condition reads.
func (sh *interpreter) whileClause(c *syntax.WhileClause) Stream {
	var out output
	swept := sh.swept
	sh.swept = swept || len(sh.stdin.Sources) > 0
	for turn := 1; ; turn++ {
		before := sh.stdin.Text
		sh.stmts(c.Cond)
		out.add(sh.stmts(c.Do))
		if rest := sh.stdin.Text; rest == "" || len(rest) == len(before) {
			break
		}
		if turn == maxTurns {
			sh.stdin.Text = Derived("read", sh.stdin.Text)
		}
	}
	sh.swept = swept
	return out.stream()
}
