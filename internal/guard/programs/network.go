package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// networkFamily is the programs that download and upload.
func networkFamily(name string) reader {
	switch name {
	case "curl":
		return curl
	case "wget", "wget2", "aria2c":
		return wget
	case "http", "https", "xh", "xhs":
		return httpie
	case "nc", "ncat", "netcat", "telnet", "ftp", "lftp":
		return netcat
	case "socat":
		return socat
	case "lynx", "w3m", "links", "ping", "grpcurl", "websocat":
		return func(c *call) { c.connect(hostOf(parse(c.args, "c W i H").operand(0)), c.Stdin.Sources) }
	case "mail", "mailx", "sendmail", "mutt":
		return func(c *call) {
			o := parse(c.args, "s a A")
			c.read(o.values("a A")...)
			c.send(hostOf(last(o.operands)), append(o.values("a A"), c.Stdin.Sources...))
		}
	case "aws", "gsutil", "gcloud", "rclone", "s3cmd":
		return cloudCopy
	case "gh":
		return gh
	}
	return nil
}

const opensShell = "Lets another machine run commands here"

// hostOf returns the host of a URL, or of an address as ssh and git write it.
func hostOf(address string) string {
	if scheme, rest, ok := strings.Cut(address, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		address = rest
	}
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if inner, ok := strings.CutPrefix(address, "["); ok {
		address, _, _ = strings.Cut(inner, "]")
	} else if address, _, _ = strings.Cut(address, ":"); address == "" {
		return "localhost"
	}
	return address
}

// send reaches a host, and hands it local data if there is any.
func (w world) send(address string, sources []string) {
	w.emit(effect.Effect{Kind: effect.Reach, Host: address})
	if len(sources) > 0 {
		w.emit(effect.Effect{Kind: effect.Upload, Host: address, Text: strings.Join(baseNames(sources), ", ")})
	}
}

// connect is send for a program that prints the answer.
func (c *call) connect(address string, sources []string) {
	c.send(address, sources)
	c.out = shell.Stream{Text: shell.Downloaded.From(c.name)}
}

// request is one use of an HTTP client.
type request struct {
	urls    []string
	method  string
	uploads []string // files, or "-" for the input
	body    []string
	saves   []string
}

func (c *call) fetch(r request) {
	sources := slices.Clone(c.Sources)
	for _, file := range r.uploads {
		if file == "-" || file == "/dev/stdin" {
			sources = append(sources, c.Stdin.Sources...)
		} else {
			c.read(file)
			sources = append(sources, file)
		}
	}
	for _, url := range r.urls {
		if file, ok := strings.CutPrefix(url, "file://"); ok {
			c.read(file)
			continue
		}
		c.connect(hostOf(url), sources)
	}
	c.changesService(r)
	c.save(c.out, r.saves...)
}

// changesService reports a request that deletes data from a service.
func (c *call) changesService(r request) {
	body := strings.ToLower(strings.Join(strings.Fields(first(r.body)), ""))
	isDelete, deletesByBody := strings.EqualFold(r.method, "DELETE"), wordlist.Matches("*mutation*delete* *<delete><query>*", body)
	for _, url := range r.urls {
		isLocal := wordlist.Has("localhost 127.0.0.1 0.0.0.0 ::1", hostOf(url))
		if (isDelete || deletesByBody) && (!isLocal || isDatastore(url)) || isDatastore(url) && strings.Contains(url, "_delete_by_query") {
			c.danger("Asks " + hostOf(url) + " to delete something")
		}
	}
	if slices.ContainsFunc(r.urls, isDatastore) {
		c.runSQL(r.body...)
	}
}

// isDatastore goes by the ports of Elasticsearch, CouchDB, ClickHouse, Qdrant and Solr.
func isDatastore(url string) bool {
	return wordlist.Matches("*:9200* *:5984* *:8123* *:6333* *:8983*", url)
}

const curlValued = `A user-agent b cookie c cookie-jar C d data data-ascii data-binary data-raw data-urlencode json D dump-header
	e referer E cert cacert key F form form-string H header K config m max-time connect-timeout o output output-dir r range retry
	retry-delay retry-max-time resolve connect-to T upload-file u user U w write-out x proxy X request url unix-socket netrc-file
	limit-rate max-redirs oauth2-bearer aws-sigv4 proto noproxy interface trace stderr y Y z`

func curl(c *call) {
	o := parse(c.args, curlValued)
	r := request{
		urls:    append(o.values("url"), o.operands...),
		method:  o.value("X request"),
		uploads: o.values("T upload-file"),
		body:    o.values("d data data-ascii data-binary data-raw data-urlencode json"),
		saves:   o.values("o output"),
	}
	for _, value := range o.values("d data data-ascii data-binary data-urlencode json H header F form") {
		if name, file, ok := strings.Cut(strings.Replace(value, "=<", "=@", 1), "@"); ok && (name == "" || strings.HasSuffix(name, "=")) {
			file, _, _ = strings.Cut(file, ";")
			r.uploads = append(r.uploads, file)
		}
	}
	if o.has("O remote-name remote-name-all") {
		r.saves = append(r.saves, remoteNames(r.urls)...)
	}
	for _, proxy := range o.values("x proxy") {
		c.send(hostOf(proxy), nil)
	}
	if o.has("K config") {
		c.send(shell.Unknown.Of(""), nil)
	}
	c.Escapes = c.Escapes || o.has("K config") || slices.ContainsFunc(r.saves, func(file string) bool { return file != "/dev/null" })
	c.writeByOption(o.values("c cookie-jar D dump-header trace stderr")...)
	if dir := o.value("output-dir"); dir != "" {
		r.saves = within([]string{dir}, first(r.saves))
	}
	c.fetch(r)
}

func remoteNames(urls []string) []string {
	names := make([]string, len(urls))
	for i, url := range urls {
		url, _, _ = strings.Cut(url, "?")
		names[i] = path.Base(url)
	}
	return names
}

func wget(c *call) {
	o := parse(c.args, "O output-document o output-file P directory-prefix i input-file t tries T timeout U user-agent e header post-data post-file body-data body-file method user password")
	r := request{
		urls: o.operands, method: o.value("method"), uploads: o.values("post-file body-file"),
		body: o.values("post-data body-data"), saves: o.values("O output-document"),
	}
	if o.has("i input-file") {
		r.urls = append(r.urls, shell.Unknown.Of(""))
	}
	if len(r.saves) == 0 && !o.has("spider") {
		for _, name := range remoteNames(o.operands) {
			r.saves = append(r.saves, cmp.Or(o.value("P directory-prefix"), ".")+"/"+name)
		}
	}
	c.Escapes = c.Escapes || o.has("O output-document") && first(r.saves) != "-"
	c.writeByOption(o.values("o output-file")...)
	c.fetch(r)
}

func httpie(c *call) {
	o := parse(c.args, "a auth A o output session timeout p print")
	r := request{saves: o.values("o output"), uploads: []string{"-"}}
	words := o.operands
	if wordlist.Has("GET POST PUT PATCH DELETE HEAD OPTIONS", strings.ToUpper(first(words))) {
		r.method, words = words[0], words[1:]
	}
	if len(words) == 0 {
		return
	}
	r.urls = words[:1]
	for _, item := range words[1:] {
		if name, file, ok := strings.Cut(item, "@"); ok && !strings.ContainsAny(strings.TrimRight(name, ":="), ":=") {
			r.uploads = append(r.uploads, file)
		}
	}
	c.fetch(r)
}

func netcat(c *call) {
	o := parse(c.args, "e exec c sh-exec p w s i q x")
	if o.has("e exec c sh-exec") {
		c.danger(opensShell)
	}
	if o.has("l listen") {
		c.connect(shell.Unknown.Of(""), c.Stdin.Sources)
	} else {
		c.connect(hostOf(o.operand(0)), c.Stdin.Sources)
	}
}

func socat(c *call) {
	sources, address := c.Stdin.Sources, ""
	for _, end := range parse(c.args, "").operands {
		kind, rest, _ := strings.Cut(end, ":")
		rest, _, _ = strings.Cut(rest, ",")
		switch kind = strings.ToLower(kind); {
		case kind == "exec" || kind == "system":
			c.danger(opensShell)
		case kind == "file" || kind == "open":
			c.read(rest)
			sources = []string{rest}
		case wordlist.Matches("tcp* udp* ssl openssl", kind) && !strings.Contains(kind, "listen"):
			address = hostOf(rest)
		}
	}
	if address != "" {
		c.connect(address, sources)
	}
}

// cloudCopy reads a copy between this machine and a bucket, or a login to a cloud's machine.
func cloudCopy(c *call) {
	if fitsAny("compute ssh", c.args) {
		c.runOn(c.name, strings.Join(append(parse(c.args, "command").values("command"), afterDashes(c.args)...), " "))
	}
	words := parse(c.args, "profile region exclude include acl content-type cache-control endpoint-url storage-class").operands
	i := slices.IndexFunc(words, func(word string) bool { return wordlist.Has("cp sync mv rsync copy copyto put", word) })
	if i < 0 || len(words) < i+3 || fitsAny(rehearsals, c.args) {
		return
	}
	from, to := words[i+1], last(words)
	c.copyAcross(from, to)
	if strings.Contains(from, ":") {
		c.connect(hostOf(from), nil)
	} else if strings.Contains(to, ":") {
		c.send(hostOf(to), []string{from})
	}
}

// gh reads GitHub's client, whose words are mostly text for people.
func gh(c *call) {
	o := parse(c.args, "F body-file b body t title f field q jq R repo H X input")
	c.read(o.values("body-file input")...)
	c.inert = true
	c.looks = fitsAny("pr|issue|run|repo|release|workflow view|list|diff|checks|status, search|status", c.args)
	if o.operand(0) == "gist" {
		c.read(o.from(2)...)
	}
	if o.operand(0) == "api" {
		c.out.Text = shell.Downloaded.From(c.name)
	}
}
