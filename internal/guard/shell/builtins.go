package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"belay/internal/guard/wordlist"
)

// maxDir bounds the path of a directory that is followed.
const maxDir = 512

// builtin reads the commands that change the shell's own state.
func (sh *interpreter) builtin(args []string) (handled bool) {
	name, args := args[0], args[1:]
	switch name {
	case "cd", "pushd", "popd":
		sh.changeDir(name, operands(args))
	case "set":
		if len(args) == 0 {
			return false
		}
		sh.setOptions(args)
	case "shift":
		count, err := strconv.Atoi(strings.Join(args, ""))
		if err != nil || count < 0 {
			count = 1
		}
		if len(sh.args) > count && sh.spend(len(sh.args)) {
			sh.args = slices.Concat(sh.args[:1], sh.args[1+count:])
		}
	case "unset":
		for _, variable := range operands(args) {
			sh.set(variable, "")
		}
	case "read":
		sh.readLine(args)
	case "mapfile", "readarray":
		if lines := strings.Fields(sh.stdin.Text); len(args) > 0 && sh.spend(len(sh.stdin.Text)) {
			sh.store(args[len(args)-1], variable{values: []string{Unknown.From(name)}, elements: lines})
		}
	case "printf":
		if len(args) < 3 || args[0] != "-v" {
			return false
		}
		sh.set(args[1], Printf(args[2], args[3:]))
	case "trap":
		if words := operands(args); len(words) > 1 {
			sh.traps = append(sh.traps, words[0])
		}
	case "alias":
		sh.alias(args)
	default:
		return false
	}
	return true
}

// operands drops a builtin's leading options.
func operands(args []string) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		args = args[1:]
	}
	return args
}

func (sh *interpreter) changeDir(builtin string, args []string) {
	from := sh.dir()
	var to string
	switch {
	case builtin == "popd" && len(sh.dirStack) == 0:
		return
	case builtin == "popd":
		to, sh.dirStack = sh.dirStack[len(sh.dirStack)-1], sh.dirStack[:len(sh.dirStack)-1]
	case len(args) == 0:
		to, _ = sh.get("HOME")
	case args[0] == "-":
		to, _ = sh.get("OLDPWD")
	default:
		to = sh.matches(args[0])[0]
	}
	if builtin == "pushd" {
		sh.dirStack = append(sh.dirStack, from)
	}
	if to = Path(from, to); Known(to) {
		to = path.Clean(to)
		if !sh.errexit && sh.world.Lacks(to) && sh.stranded == nil {
			sh.stranded = []string{from}
		}
	}
	if len(to) > maxDir {
		to = Unknown.Of("PWD")
	}
	sh.set("OLDPWD", from)
	sh.set("PWD", to)
}

// allowForFailedCd ends the stretch that a cd's success guards. In
// "cd missing; rm -r *", the rm runs where the shell was before.
func (sh *interpreter) allowForFailedCd() {
	if sh.stranded != nil {
		sh.store("PWD", variable{values: union("PWD", sh.lookup("PWD").values, sh.stranded)})
		sh.stranded = nil
	}
}

func (sh *interpreter) setOptions(args []string) {
	for i, arg := range args {
		switch {
		case arg == "--":
			i++
		case arg == "errexit":
			sh.errexit = i == 0 || !strings.HasPrefix(args[i-1], "+")
			continue
		case strings.HasPrefix(arg, "-") && strings.Contains(arg, "e"):
			sh.errexit = true
			continue
		case strings.HasPrefix(arg, "+"):
			sh.errexit = sh.errexit && !strings.Contains(arg, "e")
			continue
		case strings.HasPrefix(arg, "-") || i > 0 && strings.HasSuffix(args[i-1], "o"):
			continue
		}
		name, _ := sh.positional(0)
		sh.args = append([]string{name}, args[i:]...)
		return
	}
}

// readLine gives the next line of the input to the variables that read names.
func (sh *interpreter) readLine(args []string) {
	var names []string
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			names = append(names, args[i])
		} else if wordlist.Has("d n N p t u", args[i][len(args[i])-1:]) {
			i++
		}
	}
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	var line string
	line, sh.stdin.Text, _ = strings.Cut(sh.stdin.Text, "\n")
	for i, name := range names {
		value := strings.TrimSpace(line)
		if i < len(names)-1 && Known(line) {
			value, line, _ = strings.Cut(value, " ")
		}
		if value == "" {
			value = Unknown.Of(name)
		}
		sh.set(name, value)
	}
}

func (sh *interpreter) alias(definitions []string) {
	if sh.aliases == nil {
		sh.aliases = map[string]string{}
	}
	for _, definition := range definitions {
		if name, text, ok := strings.Cut(definition, "="); ok {
			sh.aliases[name] = text
		}
	}
}
