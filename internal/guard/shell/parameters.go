package shell

import (
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// patternWork is what compiling a pattern costs.
const patternWork = 1000

func (sh *interpreter) positional(n int) (value string, set bool) {
	if n < len(sh.args) {
		return sh.args[n], true
	}
	return Unknown.Of(strconv.Itoa(n)), false
}

func (sh *interpreter) positionals() []string {
	if len(sh.args) == 0 {
		return []string{Unknown.Of("ARGS")}
	}
	return sh.args[1:]
}

// parameter expands $name and ${name...}.
func (sh *interpreter) parameter(p *syntax.ParamExp) []string {
	if p.Param == nil {
		sh.substituteIn(p)
		return []string{Unknown.Of("")}
	}
	name := p.Param.Value
	switch {
	case p.Length:
		sh.substituteIn(p)
		return []string{Token.Of(name)}
	case p.Excl:
		name, _ = sh.scalar(name)
	case p.Slice != nil:
		sh.substituteIn(p)
		return []string{sh.slice(name, p.Slice)}
	}
	if name == "@" || name == "*" {
		if args := sh.positionals(); len(args) > 0 || p.Exp == nil {
			return args
		}
	}
	if p.Index != nil && name != "BASH_SOURCE" {
		return sh.elements(name, p.Index)
	}
	value, set := sh.scalar(name)
	switch {
	case p.Exp != nil:
		value = sh.operate(name, value, set, p.Exp)
	case p.Repl != nil:
		value = sh.replace(value, p.Repl)
	}
	return []string{value}
}

func (sh *interpreter) scalar(name string) (value string, set bool) {
	if n, err := strconv.Atoi(name); err == nil && n >= 0 {
		return sh.positional(n)
	}
	switch name {
	case "BASH_SOURCE":
		return sh.positional(0)
	case "IFS":
		return " ", true
	case "$", "!", "?", "#", "-", "RANDOM", "BASHPID", "PPID", "UID", "SECONDS", "LINENO":
		return Token.Of(name), true
	}
	return sh.get(name)
}

// slice expands ${name:offset:length}, where those are plain numbers.
func (sh *interpreter) slice(name string, s *syntax.Slice) string {
	value, _ := sh.scalar(name)
	offset, ok := number(s.Offset)
	length, limited := number(s.Length)
	if !ok || s.Length != nil && !limited || !Known(value) || Token.In(value) {
		return Derived(name, value)
	}
	if value = value[min(offset, len(value)):]; limited {
		return value[:min(length, len(value))]
	}
	return value
}

func number(expression syntax.ArithmExpr) (int, bool) {
	word, ok := expression.(*syntax.Word)
	if !ok {
		return 0, false
	}
	n, err := strconv.Atoi(word.Lit())
	return n, err == nil && n >= 0
}

func (sh *interpreter) elements(name string, index syntax.ArithmExpr) []string {
	sh.substituteIn(index)
	elements := sh.lookup(name).elements
	if word, ok := index.(*syntax.Word); ok && elements != nil && (word.Lit() == "@" || word.Lit() == "*") {
		return elements
	}
	if n, ok := number(index); ok && n < len(elements) {
		return elements[n : n+1]
	}
	return []string{Unknown.Of(name)}
}

func (sh *interpreter) operate(name, value string, set bool, e *syntax.Expansion) string {
	word := sh.text(e.Word)
	switch e.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if set && value != "" || !set && word == "" {
			return value
		}
		if e.Op == syntax.AssignUnset || e.Op == syntax.AssignUnsetOrNull {
			sh.set(name, word)
		}
		return word
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if set && value != "" {
			return word
		}
		return ""
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if value == "" {
			return Unknown.Of(name)
		}
		return value
	}
	if !Known(value + word) {
		return Derived(name, value)
	}
	switch e.Op {
	case syntax.RemSmallPrefix:
		return sh.keep(value, word, pattern.Shortest, "^(?:", ")(.*)$")
	case syntax.RemLargePrefix:
		return sh.keep(value, word, 0, "^(?:", ")(.*)$")
	case syntax.RemSmallSuffix:
		return sh.keep(value, word, 0, "^(.*)(?:", ")$")
	case syntax.RemLargeSuffix:
		return sh.keep(value, word, 0, "^(.*?)(?:", ")$")
	case syntax.UpperAll:
		return strings.ToUpper(value)
	case syntax.LowerAll:
		return strings.ToLower(value)
	}
	return Unknown.Of(name)
}

// keep returns what is left of value around a match of glob.
func (sh *interpreter) keep(value, glob string, mode pattern.Mode, before, after string) string {
	expression := sh.compile(value, glob, mode, before, after)
	if expression == nil {
		return Unknown.Of("")
	}
	if match := expression.FindStringSubmatch(value); match != nil {
		return match[len(match)-1]
	}
	return value
}

func (sh *interpreter) replace(value string, r *syntax.Replace) string {
	glob, with := sh.text(r.Orig), sh.text(r.With)
	before, after := "", ""
	if rest, ok := strings.CutPrefix(glob, "#"); ok {
		glob, before = rest, "^"
	} else if rest, ok := strings.CutPrefix(glob, "%"); ok {
		glob, after = rest, "$"
	}
	expression := sh.compile(value, glob, 0, before, after)
	switch {
	case expression == nil || !Known(value+glob) || !sh.spend(len(value)*len(with)):
		return Derived("", value)
	case r.All:
		return expression.ReplaceAllLiteralString(value, with)
	}
	if at := expression.FindStringIndex(value); at != nil {
		return value[:at[0]] + with + value[at[1]:]
	}
	return value
}

func (sh *interpreter) compile(value, glob string, mode pattern.Mode, before, after string) *regexp.Regexp {
	if !sh.spend(patternWork + len(value)*len(glob)) {
		return nil
	}
	source, err := pattern.Regexp(glob, mode)
	if err != nil {
		return nil
	}
	expression, _ := regexp.Compile("(?s)" + before + source + after) // nil makes the value unknown
	return expression
}
