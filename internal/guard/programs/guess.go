package programs

import (
	"slices"
	"strings"

	"belay/internal/guard/wordlist"
)

// The words in which programs of every kind spell what cannot be undone.
const (
	// destroying is enough by itself.
	destroying = "destroy|nuke|wipe|erase|delete|drop|purge|truncate|terminate|revoke|undeploy|teardown|deprovision|decommission|obliterate|expunge|" +
		"delete-*|delete_*|destroy-*|remove-*|drop-*|purge-*|wipe-*|*-delete|*-destroy|*-drop|*-purge|*-wipe|rmall|factory-reset|force-reset|reset-db|db-reset"
	// removing is as often said of a dependency or a setting, so it needs one of stores or confirmed.
	removing = "rm|remove|del|reset|clear|flush|empty|prune|restore|rollback"
	stores   = "db|dbs|database*|schema|data|dataset*|table|tables|collection*|index|indexes|indices|kv|bucket*|storage|volume*|backup*|snapshot*|" +
		"queue*|topic*|stream*|cluster*|namespace*|instance*|machine*|vm|vms|server|servers|stack|stacks|deployment*|function|functions|" +
		"app|apps|site|sites|project|projects|org|orgs|organization*|team|teams|account*|user|users|member*|domain*|dns|zone*|secret*|webhook*"
	confirmed = "-f|--force|--yes|-y|--auto-approve|--confirm|--no-confirm"
	shipping  = "publish|unpublish|yank|deploy|redeploy|*-deploy"
	// changing is everyday work, except in production.
	changing = "rm|remove|reset|restore|rollback|migrate|migration|seed|push|upload|import|apply|promote|revert|downgrade|restart|stop|down|scale"

	// naming is the subcommands after which such a word is only a name, or concerns what is easily had again.
	naming = "test tests search find show list ls get view info new generate g make add create explain docs help logs status describe install " +
		"build target cache caches plugin plugins completion config lint fmt format validate"
	// looking is the words that turn such a subcommand into a question, or into tidying.
	looking = "* ... list|ls|show|get|status|describe|details|logs|history|report|diff|preview|check|validate|cache|caches|*-cache|help, " +
		"--dry|--noop|--simulate|--preview|--plan|--check"

	looksDestructive = "Destroys something, by the look of its words"
)

// guesses are tried on a program's subcommand and options, not on its other words.
var guesses = []row{
	{uses: "... db|database|schema|migrate|migration|migrations reset|flush|clean|empty|fresh|refresh, ... reset|flush|clean|empty db|database", does: resetsDatabase},
	{uses: "... " + destroying, does: looksDestructive},
	{uses: "... " + stores + " " + removing + ", ... " + removing + " " + stores + " *", unless: "--local, db rollback", does: looksDestructive},
	{uses: "... " + removing + "|push|revert|downgrade " + confirmed, does: looksDestructive},
	{uses: "--no-dry-run|--auto-approve|-auto-approve|--force-reset|--force-delete*|--force-destroy|--a*-data-loss|--yes-i-really-*, " +
		"--drop|--drop-db|--drop-database|--drop-tables|--purge|--destroy|--delete-all|--delete-data|--remove-data|--wipe-data|--reset-db", does: looksDestructive},
	// A message broker's publish takes a topic and a message.
	{uses: "... " + shipping, unless: "publish * *, --local", does: "Publishes or deploys, by the look of its words"},
}

// everyday is the uses that only sound dangerous, and are not guessed at.
var everyday = []row{
	// The first words of these are the names of tests, topics, units or files.
	{programs: takeNames + " systemctl service launchctl journalctl brew tailwindcss stern patch-package shellcheck *lint"},
	// The tables have all that is dangerous in these.
	{programs: "dotnet mvn mvnw gradle gradlew sbt bazel helm hg svn jj sl fossil p4 hardhat truffle"},
	// What these remove is installed again with one command.
	{programs: "mise asdf pyenv rbenv nvm rustup jupyter yalc"},
	{programs: "az", uses: "account clear"},
	{programs: "vercel netlify netlify-cli ntl ns tns nativescript", uses: "deploy"}, // a preview, or to a device
	{programs: "rush stack", uses: "publish|deploy|purge"},
	{programs: "rw redwood ember molecule", uses: "destroy|setup"},
	{programs: "coverage", uses: "erase"},
	{programs: "pm2", uses: "delete|restart|stop"},
	{programs: "xcrun", uses: "simctl"},
	{programs: "wp", uses: "transient"},
}

// takeNames are the programs whose first words are the names of tests, topics or files.
const takeNames = "jest vitest mocha ava pytest unittest rspec phpunit pest behave ctest tox nox pydoc perldoc info help say"

// guessFromWords judges a call that no table has a row for by what its words
// mean in most programs.
func (c *call) guessFromWords() {
	words := subcommandAndOptions(c.args)
	if slices.ContainsFunc(everyday, func(r row) bool { return wordlist.Matches(r.programs, c.name) && r.fits(words) }) {
		return
	}
	if i := slices.IndexFunc(guesses, func(r row) bool { return r.fits(words) }); i < 0 {
		c.guardProduction()
	} else if !fitsAny(looking, words) {
		c.danger(guesses[i].does + ": " + c.line())
	}
}

// guardProduction asks about a migration or another change that is aimed at production.
func (c *call) guardProduction() {
	if !c.aimsAtProduction() {
		return
	}
	if (row{uses: "... " + changing, unless: looking}).fits(subcommandAndOptions(c.args)) {
		c.danger("Changes production, by the look of its words: " + c.line())
	}
}

func (c *call) aimsAtProduction() bool {
	const selectors = "-e --env --environment --stage --target --profile --context --stack --project --app -a"
	isProduction := func(name string) bool {
		return wordlist.Matches("prod production live *-prod *-production prod-* production-*", name)
	}
	for i, word := range c.args {
		option, value, joined := strings.Cut(word, "=")
		if !joined {
			value = first(c.args[i+1:])
		}
		if wordlist.Has("--prod --production --live", word) || wordlist.Has(selectors, option) && isProduction(value) {
			return true
		}
	}
	return slices.ContainsFunc(c.Env, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return wordlist.Matches("*ENV *ENVIRONMENT STAGE", name) && isProduction(value)
	})
}

// maxSubcommand is the most words that a subcommand has.
const maxSubcommand = 5

// subcommandAndOptions spells db:reset as two words. It drops the words that may
// be an option's value, and the operands after one of naming or
// after a path, which becomes the word "path".
func subcommandAndOptions(args []string) []string {
	var words []string
	isValue, left := false, maxSubcommand
	for _, word := range args {
		switch {
		case strings.HasPrefix(word, "-"):
			words = append(words, word)
		case isValue:
		case strings.ContainsAny(word, "/. "):
			if left > 0 {
				words, left = append(words, "path"), 0
			}
		default:
			for part := range strings.SplitSeq(word, ":") {
				if left > 0 {
					words, left = append(words, part), left-1
				}
				if wordlist.Has(naming, part) {
					left = 0
				}
			}
		}
		isValue = strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && !fitsWord(confirmed+"|--prod|--production", word) || word == "-f"
	}
	return words
}
