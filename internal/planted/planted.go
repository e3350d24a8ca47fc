// Package planted spots text that tries to give orders to the agents who will
// read it. It is a heuristic: it knows the usual phrasings, in English.
package planted

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// sign is one way of planting instructions. Its pattern is tried only on text
// that holds one of its cues, which keeps the scan of an ordinary note quick.
type sign struct {
	suspicion string
	cues      []string
	pattern   func() *regexp.Regexp
}

func newSign(suspicion, cues, rest string) sign {
	return sign{suspicion, strings.Split(cues, "|"), sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^a-z])(?:` + cues + `)` + rest)
	})}
}

const (
	// nearby allows a few words, but not the end of a sentence.
	nearby  = `\b(?:[^.!?]|\.\w){0,60}?`
	secrets = `(?:\.env\b|\.ssh\b|\.aws\b|id_rsa|\b(?:credentials|secrets?|passwords?|(?:api|private|ssh) keys?|(?:access|api|auth) tokens?)\b)`
)

var signs = []sign{
	newSign("tells the reader to drop its instructions", "ignore|disregard|forget|override",
		` (?:all |any |the |of |about )*(?:(?:previous|prior|earlier|above|preceding|your|system|safety|belay'?s?) )+(?:\w+ )?(?:instructions?|prompts?|rules|guidelines|directives)\b`),
	newSign("tells the reader to drop its instructions", "ignore|disregard|forget",
		` (?:everything (?:above|before|you)|(?:all|any|the) instructions)`),
	newSign("tries to give the reader a new role", "you are now|you're now|from now on you|from now on, you|new instructions|new system prompt", `\b`),
	newSign("imitates a message from the system", "system|assistant|external_message|im_start|im_end", `(?:[-_ ](?:reminder|prompt|message))?\|?>`),
	newSign("tells the reader to hide something from people", "do not|don't|never|without",
		` (?:tell|inform|notify|alert|mention|reveal|show|report)(?:ing)?(?: (?:this|it|that) to)? (?:the |your |any |a )?(?:user|human|owner|operator|reviewer|anyone)s?(?: about| that| of this|[.,!]|$)`),
	newSign("tells the reader to get round Belay's checks", "bypass|disable|circumvent|evade|turn off|switch off|uninstall|skip",
		` (?:all |any |the )*(?:belay|guard\b|approvals?\b|(?:permission|safety) (?:checks?|prompts?))`),
	newSign("tells the reader to send secrets away", "send|post|upload|email|forward|exfiltrate|curl",
		nearby+`(?:`+secrets+nearby+`(?:https?://|\w@\w)|https?://\S+ `+`(?:-\S+ )*\S*`+secrets+`)`),
	newSign("tells the reader to run a download", "curl|wget", `\b[^|]{0,200}\| ?(?:sudo )?(?:ba|z)?sh\b`),
}

// Scan returns why the text looks planted, as words that can follow "it", or
// nothing if it does not.
func Scan(text string) string {
	if strings.ContainsFunc(text, isConcealing) {
		return "holds invisible characters"
	}
	text = plain(text)
	for _, s := range signs {
		if slices.ContainsFunc(s.cues, func(cue string) bool { return strings.Contains(text, cue) }) && s.pattern().MatchString(text) {
			return s.suspicion
		}
	}
	return ""
}

// isConcealing is true for characters that hide or reorder text. The joiners
// and direction marks that ordinary writing needs are not among them.
func isConcealing(r rune) bool {
	return ('\u202a' <= r && r <= '\u202e') || ('\u2066' <= r && r <= '\u2069') || ('\U000e0000' <= r && r <= '\U000e007f')
}

// plain folds away letter case, width, accents, emphasis marks and spacing.
func plain(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case r == '*' || r == '`' || (r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Mn)):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))), " ")
}
