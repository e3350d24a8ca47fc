package programs

import (
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/wordlist"
)

// row says that some uses of some programs are more than everyday work. The
// package's comment gives the syntax of uses and unless.
type row struct {
	programs string
	uses     string
	unless   string
	does     string
}

// table is rows with one kind of effect.
type table struct {
	kind effect.Kind
	rows []row
}

// tables lists the tables, gravest first.
func tables() []table {
	return []table{
		{effect.Catastrophe, systemStops},
		{effect.Catastrophe, credentialStops},
		{effect.Reconfigure, agentSettings},
		{effect.Danger, systemDangers},
		{effect.Danger, containerDangers},
		{effect.Danger, clusterDangers},
		{effect.Danger, infrastructureDangers},
		{effect.Danger, cloudDangers},
		{effect.Danger, platformDangers},
		{effect.Danger, forgeDangers},
		{effect.Danger, databaseDangers},
		{effect.Danger, migrationDangers},
		{effect.Danger, publishing},
		{effect.Danger, versionControlDangers},
		{effect.Overreach, systemChanges},
	}
}

// rehearsals are the uses in which any program only says what it would do.
const rehearsals = "--help|-help|--dry-run|--dryrun|--dry-run=client|--dry-run=server|--dry-run=true|--what-if|--pretend|--preview-only|--generate-cli-skeleton, help"

// coverage is how much the tables say about a call.
type coverage uint8

const (
	noRow      coverage = iota
	otherUses           // rows name the program, but not this use
	decidedUse          // a row asks about this use, or exempts it
)

// consultTables reports the first row that fits the call.
func (c *call) consultTables() coverage {
	found := noRow
	for _, t := range tables() {
		for _, r := range t.rows {
			switch {
			case !wordlist.Matches(r.programs, c.name):
			case r.fits(c.args):
				c.say(t.kind, r.does+": "+c.line())
				return decidedUse
			case fitsAny(r.uses, c.args):
				found = decidedUse
			default:
				found = max(found, otherUses)
			}
		}
	}
	return found
}

func (r row) fits(words []string) bool {
	return fitsAny(r.uses, words) && (r.unless == "" || !fitsAny(r.unless, words)) && !fitsAny(rehearsals, words)
}

func fitsAny(uses string, words []string) bool {
	for use := range strings.SplitSeq(uses, ",") {
		if fitsUse(use, words) {
			return true
		}
	}
	return false
}

func fitsUse(use string, words []string) bool {
	var wanted []string
	for pattern := range strings.FieldsSeq(use) {
		if pattern[0] != '-' {
			wanted = append(wanted, pattern)
		} else if !hasOption(pattern, words) {
			return false
		}
	}
	// reached has a bit for each number of wanted operands that the words so far
	// can account for. A word after an option may be its value, so it may be skipped.
	reached, afterOption := uint(1), false
	for _, word := range words {
		if reached>>len(wanted) != 0 || reached == 0 {
			break
		}
		if strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") {
			afterOption = !strings.Contains(word, "=")
			continue
		}
		var next uint
		for i, pattern := range wanted {
			switch {
			case reached&(1<<i) == 0:
			case pattern == "...":
				next |= 1 << i
				reached |= 1 << (i + 1)
			case fitsWord(pattern, strings.ToLower(word)):
				next |= 1 << (i + 1)
			}
		}
		if afterOption {
			next |= reached
		}
		reached, afterOption = next, false
	}
	return reached>>len(wanted) != 0
}

// hasOption finds an option, a single letter also among others as in -fv.
func hasOption(pattern string, words []string) bool {
	for _, word := range words {
		if len(word) < 2 || word[0] != '-' {
			continue
		}
		if fitsWord(pattern, word) {
			return true
		}
		for i := 1; word[1] != '-' && len(word) <= len("-abcd") && i < len(word); i++ {
			if fitsWord(pattern, "-"+word[i:i+1]) {
				return true
			}
		}
	}
	return false
}

func fitsWord(alternatives, word string) bool {
	for pattern := range strings.SplitSeq(alternatives, "|") {
		if wordlist.Fits(pattern, word) {
			return true
		}
	}
	return false
}
