package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"belay/internal/guard/wordlist"
)

// maxValues bounds the values that a variable is followed with.
const maxValues = 6

// variable is a shell variable. After a condition it may have several values.
type variable struct {
	values   []string
	elements []string // of an array
	exported bool
}

type change struct {
	name string
	old  variable
}

// variables is a shell's variables with a journal, so that a subshell or a
// branch costs only what it changes.
type variables struct {
	byName  map[string]variable
	journal []change
	steered bool
	// A command is read once for each value of the variables that it uses:
	// variant counts the readings, and variants is how many are needed.
	variant, variants int
}

func (v *variables) store(name string, value variable) {
	if v.byName == nil {
		v.byName = map[string]variable{}
	}
	v.steered = v.steered || wordlist.Matches("PATH HOME LD_* DYLD_* GIT_* GO* *PAGER LESS* *_CONFIG_*", name)
	v.journal = append(v.journal, change{name, v.byName[name]})
	v.byName[name] = value
}

// set assigns a value; in a later reading of the same command, one more value.
func (v *variables) set(name, value string) {
	old := v.byName[name]
	values := []string{value}
	if v.variant > 0 {
		values = union(name, old.values, values)
	}
	v.store(name, variable{values: values, exported: old.exported})
}

func (v *variables) export(assignments []string) {
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		v.store(name, variable{values: []string{value}, exported: true})
	}
}

// undo takes back the changes made since the journal had the given length.
func (v *variables) undo(length int) {
	for _, c := range slices.Backward(v.journal[length:]) {
		v.byName[c.name] = c.old
	}
	v.journal = v.journal[:length]
}

func (v *variables) eachVariant(read func()) {
	outer, needed := v.variant, v.variants
	for v.variant, v.variants = 0, 1; v.variant < v.variants; v.variant++ {
		read()
	}
	v.variant, v.variants = outer, needed
}

func union(name string, a, b []string) []string {
	all := slices.Clone(a)
	for _, value := range b {
		if !slices.Contains(all, value) {
			all = append(all, value)
		}
	}
	if len(all) > maxValues {
		return append(all[:maxValues-1], Unknown.Of(name))
	}
	return all
}

// lookup finds a variable in this shell, or among those that its parents export.
func (sh *interpreter) lookup(name string) variable {
	for owner := sh; owner != nil; owner = owner.parent {
		if v := owner.byName[name]; v.values != nil && (owner == sh || v.exported) {
			return v
		}
	}
	value, set := sh.world.Getenv(name)
	if !set {
		return variable{}
	}
	return variable{values: []string{value}}
}

// get returns a variable's value. One that is not set reads as unknown, since
// the agent's shell may have it.
func (sh *interpreter) get(name string) (value string, set bool) {
	values := sh.lookup(name).values
	if values == nil {
		return Unknown.Of(name), false
	}
	sh.variants = max(sh.variants, len(values))
	return values[min(sh.variant, len(values)-1)], true
}

func (sh *interpreter) dir() string {
	dir, _ := sh.get("PWD")
	return dir
}

// either reads branches of which one will run, and leaves each variable with
// the values that any of them may give it.
func (sh *interpreter) either(branches ...func()) {
	type outcome struct {
		variable
		branches int
	}
	outcomes := map[string]outcome{}
	for _, branch := range branches {
		mark := len(sh.journal)
		branch()
		sh.spend(len(sh.journal) - mark)
		seen := map[string]bool{}
		for _, c := range sh.journal[mark:] {
			if so, now := outcomes[c.name], sh.byName[c.name]; !seen[c.name] {
				seen[c.name] = true
				now.values = union(c.name, so.values, now.values)
				outcomes[c.name] = outcome{now, so.branches + 1}
			}
		}
		sh.undo(mark)
	}
	for name, result := range outcomes {
		if result.branches < len(branches) {
			before := sh.lookup(name).values
			// A script that starts a variable empty tests it before it uses it.
			if before == nil || slices.Equal(before, []string{""}) {
				before = []string{Unknown.Of(name)}
			}
			result.values = union(name, result.values, before)
		}
		sh.store(name, result.variable)
	}
}

func (sh *interpreter) maybe(branch func()) { sh.either(branch, func() {}) }

func (sh *interpreter) subshell(read func()) {
	mark, args, errexit, stranded := len(sh.journal), sh.args, sh.errexit, sh.stranded
	sh.stranded = nil
	read()
	sh.undo(mark)
	sh.args, sh.errexit, sh.stranded = args, errexit, stranded
}

func (sh *interpreter) assign(a *syntax.Assign) {
	name := a.Name.Value
	switch old := sh.byName[name]; {
	case a.Array != nil:
		elements := []string{}
		if a.Append {
			elements = append(elements, old.elements...)
		}
		for _, element := range a.Array.Elems {
			elements = append(elements, sh.fields(element.Value)...)
		}
		sh.spend(16 * len(elements))
		first := append(slices.Clip(elements), "")[:1]
		sh.store(name, variable{values: first, elements: elements})
	case a.Index != nil:
		sh.substituteIn(a.Index)
		sh.set(name, Derived(name, sh.text(a.Value)))
	case a.Append:
		value, _ := sh.get(name)
		sh.spend(len(value))
		sh.set(name, value+sh.text(a.Value))
	default:
		sh.set(name, sh.text(a.Value))
	}
}

// declare reads export, local, declare, readonly and typeset.
func (sh *interpreter) declare(clause *syntax.DeclClause) Stream {
	exports, options, names := clause.Variant.Value == "export", []string{}, 0
	for _, a := range clause.Args {
		var name string
		if a.Name != nil {
			name = a.Name.Value
			if clause.Variant.Value == "local" {
				sh.localize(name)
			}
			if !a.Naked {
				sh.assign(a)
			}
		} else {
			word := sh.text(a.Value)
			if strings.HasPrefix(word, "-") {
				options, exports = append(options, word), exports || strings.Contains(word, "x")
				continue
			}
			var value string
			name, value, _ = strings.Cut(word, "=")
			sh.set(name, value)
		}
		names++
		if v := sh.byName[name]; exports {
			v.exported = true
			sh.store(name, v)
		}
	}
	if names > 0 {
		return Stream{}
	}
	return sh.world.Run(sh.command(append([]string{clause.Variant.Value}, options...), nil))
}
