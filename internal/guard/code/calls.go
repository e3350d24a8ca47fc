package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

const (
	environments = "os.environ environ process.env ENV $_ENV $_SERVER Bun.env"
	// wipes are the methods of ORMs and drivers that empty a table or a database.
	wipes = "drop_all delete_all destroy_all dropDatabase drop_database flushall flushdb flushAll truncate_tables"
)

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
	if !s.changesFiles(c) && !s.startsPrograms(c) {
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

func (s *scanner) changesFiles(c invocation) bool {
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
		return s.changesFiles(c)
	case c.onPath("read_text read_bytes"):
		s.act(Read, c.receiver.text)
	case c.is("rmtree remove_tree rm_rf rm_r remove_dir remove_entry remove_entry_secure rimraf rimrafSync removeSync emptyDirSync emptyDir", ""), c.name == "rimraf.sync",
		recursive && c.is("rmSync rmdirSync rm rmdir", "remove"):
		s.eachPath(DeleteTree, c)
	case c.is("rmSync unlinkSync", "unlink rm rm_f") || wordlist.Has("os.remove File.delete Deno.remove", c.name):
		s.eachPath(Delete, c)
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

func (s *scanner) usesData(c invocation) {
	switch {
	case wordlist.Has("print console.log puts pprint pprint.pprint", c.name) && len(c.args) == 1 && wordlist.Has(environments, c.args[0].name):
		s.act(DumpEnvironment, "")
	case isDownload(c):
		s.downloads = true
		address := []string{c.arg(0)}
		if last := len(s.actions) - 1; last >= 0 && s.actions[last].Verb == Read && c.hasFile() {
			address = append(address, s.actions[last].Args...)
		}
		s.act(Fetch, address...)
	case s.inMemory:
	case wordlist.Has("execute executescript exec exec_driver_sql query run prepare raw do statement $executeRawUnsafe", c.method):
		s.act(Query, c.arg(0))
	case wordlist.Has(wipes, c.method) && !strings.Contains(c.name, "where"), strings.HasSuffix(c.name, ".objects.all().delete"),
		c.method == "deleteMany" && len(c.all) == 0:
		s.act(Danger, "Empties a table or a database: "+strings.TrimPrefix(c.name, "."))
	}
}

// hasFile reports whether an argument comes straight from an open file.
func (c invocation) hasFile() bool {
	return slices.ContainsFunc(c.all, func(v value) bool { return wordlist.Matches("open()* *readFileSync()", v.name) })
}

func isDownload(c invocation) bool {
	return wordlist.Has("urlopen urlretrieve", c.method) ||
		wordlist.Matches("fetch requests.get requests.post requests.put httpx.get httpx.post axios.get http.get https.get URI.open Net.HTTP.get", c.name)
}
