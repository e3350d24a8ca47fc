package code

import (
	"cmp"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// is reports whether the call is one of some functions, or one of some methods
// of the modules that work with files.
func (c invocation) is(functions, methods string) bool {
	module := strings.TrimSuffix(strings.TrimSuffix(c.name, "."+c.method), ".promises")
	return wordlist.Has(functions, c.method) ||
		wordlist.Has(methods, c.method) && (module == c.name || wordlist.Has("os shutil fs fsp fse fs-extra fs/promises File FileUtils Dir Deno IO", module))
}

// onPath reports whether the call is one of some methods of a path object.
func (c invocation) onPath(methods string) bool {
	return wordlist.Has(methods, c.method) && (shell.KnownStart(c.receiver.text) != "" || len(c.args) == 0 && c.method == "unlink")
}

func (s *scanner) eachPath(verb Verb, c invocation) {
	if len(c.args) == 0 {
		return
	}
	paths := c.args[0].items
	if paths == nil {
		paths = []string{c.arg(0)}
	}
	for _, file := range paths {
		s.act(verb, file)
	}
}

// usesFiles records a call that works on files, and reports whether it is one.
func (s *scanner) usesFiles(c invocation) bool {
	_, recursive := c.option("recursive")
	switch {
	case c.onPath("unlink"):
		s.act(Delete, c.receiver.text)
	case c.onPath("rmtree"):
		s.act(DeleteTree, c.receiver.text)
	case c.onPath("write_text write_bytes touch"):
		s.act(Write, c.receiver.text)
	case c.onPath("open"), c.onPath("rename replace") && len(c.args) == 1:
		c.args, c.name = append([]value{c.receiver}, c.args...), "os."+c.method
		c.receiver = unknown("")
		return s.usesFiles(c)
	case c.onPath("read_text read_bytes"):
		s.act(Read, c.receiver.text)
	case c.is("rmtree remove_tree rm_rf rm_r remove_dir remove_entry remove_entry_secure rimraf rimrafSync removeSync emptyDirSync emptyDir send2trash", ""), c.name == "rimraf.sync",
		recursive && c.is("rmSync rmdirSync rm rmdir unlink", "remove"):
		s.eachPath(DeleteTree, c)
	case c.is("rmSync unlinkSync", "unlink rm rm_f") || wordlist.Has("os.remove File.delete Deno.remove", c.name):
		s.eachPath(Delete, c)
	case wordlist.Has("map array_map", c.name) && len(c.args) == 2 && wordlist.Has("unlink os.remove os.unlink", cmp.Or(c.args[0].name, c.arg(0))):
		s.act(Delete, c.arg(1))
	case c.is("renameSync moveSync", "rename move mv") || c.name == "os.replace":
		s.transfer("mv", c)
	case c.is("copyFileSync cpSync copytree copyfile copy2", "copy cp cp_r copyFile"):
		s.transfer("cp", c)
	case c.is("writeFileSync appendFileSync createWriteStream writeTextFile writeTextFileSync file_put_contents truncateSync", "writeFile appendFile write truncate chmod"):
		s.act(Write, c.arg(0))
	case c.is("readFileSync createReadStream readTextFile file_get_contents", "readFile read readlines"):
		s.act(Read, c.arg(0))
	case c.is("openSync fopen", "open") || c.name == "sqlite3.connect":
		s.open(c)
	case wordlist.Matches("read* load* from_*file", c.method) && strings.HasPrefix(c.arg(0), "/"):
		s.act(Read, c.arg(0))
	case c.is("chdir", ""):
		s.act(Chdir, c.arg(0))
	default:
		return false
	}
	return true
}

func (s *scanner) transfer(program string, c invocation) {
	if shell.Known(c.arg(0) + c.arg(1)) {
		s.act(Exec, program, "--", c.arg(0), c.arg(1))
	} else {
		s.act(Write, c.arg(1))
	}
}

func (s *scanner) open(c invocation) {
	file, mode := c.arg(0), shell.KnownStart(c.arg(1))
	if named, ok := c.option("mode"); ok {
		mode = named.text
	}
	if s.Language == Perl { // open(HANDLE, ">", file) or open(HANDLE, ">file")
		if file = strings.TrimLeft(mode, "<>+ "); file == "" {
			file = c.arg(2)
		}
		mode = strings.ReplaceAll(mode[:min(1, len(mode))], ">", "w")
	}
	if strings.ContainsAny(mode, "wax+") {
		s.act(Write, file)
	} else {
		s.act(Read, file)
	}
}
