package code

import (
	"slices"
	"strings"

	"belay/internal/guard/wordlist"
)

// wipes are the methods of ORMs and drivers that empty a table or a database.
const wipes = "drop_all delete_all destroy_all dropDatabase drop_database flushall flushdb flushAll truncate_tables update_all"

// usesData records the calls that query a database, reach the network or print the environment.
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
	case wordlist.Has(wipes, c.method) && !strings.Contains(c.name, "where"), s.takesEveryRow(c):
		s.act(Danger, "Empties or rewrites a table or a database: "+strings.TrimPrefix(c.name, "."))
	}
}

// takesEveryRow knows the calls of ORMs that do so when they are given no filter.
func (s *scanner) takesEveryRow(c invocation) bool {
	_, forced := c.option("force")
	return wordlist.Matches("*.objects.all().delete *.objects.all().update *.objects.update *.query().delete *.query.delete knex().del knex().delete knex().truncate", c.name) ||
		wordlist.Has("deleteMany delete_many", c.method) && len(c.all) == 0 ||
		c.method == "truncate" && s.Language == PHP || c.method == "sync" && forced && len(c.args) == 0
}

// hasFile reports whether an argument comes straight from an open file.
func (c invocation) hasFile() bool {
	return slices.ContainsFunc(c.all, func(v value) bool { return wordlist.Matches("open()* *readFileSync()", v.name) })
}

func isDownload(c invocation) bool {
	return wordlist.Has("urlopen urlretrieve", c.method) ||
		wordlist.Matches("fetch requests.get requests.post requests.put httpx.get httpx.post axios.get http.get https.get URI.open Net.HTTP.get", c.name)
}
