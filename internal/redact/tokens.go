package redact

import "strings"

// minToken is the length of the shortest token of a known format.
const minToken = 20

// tokenPrefixes start the tokens of well-known services, by first letter.
var tokenPrefixes = [128][]string{
	'A': {"AKIA", "ASIA", "AIza", "AGE-SECRET-KEY-", "ATATT"},
	'G': {"GOCSPX-"},
	'S': {"SG."},
	'b': {"belay_"},
	'd': {"dop_v1_", "doo_v1_", "dckr_pat_", "dp.pt.", "dp.st."},
	'e': {"eyJ"},
	'f': {"figd_"},
	'g': {"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glsa_", "gsk_"},
	'h': {"hf_", "hvs."},
	'l': {"lin_api_"},
	'n': {"npm_", "ntn_", "nfp_"},
	'p': {"pypi-", "pplx-", "pul-"},
	'r': {"rk_live_", "rk_test_", "r8_", "rubygems_"},
	's': {"sk-", "sk_live_", "sk_test_", "shpat_", "shpss_", "sbp_", "sb_secret_", "sntrys_", "sntryu_", "sq0atp-"},
	't': {"tskey-"},
	'w': {"whsec_"},
	'x': {"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-", "xai-"},
	'y': {"ya29."},
}

// tokens finds the known token formats within a name.
func (s *scanner) tokens(name span) {
	for i := name.start; i+minToken <= name.end; {
		if n := s.tokenLength(span{i, name.end}); n > 0 {
			s.addGenerated(i, i+n)
			i += n
			continue
		}
		i = skip(s.text, i, isAlnum) + 1
	}
}

// tokenLength measures the token at the start of a name, or returns 0.
func (s *scanner) tokenLength(name span) int {
	word := s.text[name.start:name.end]
	prefix := tokenPrefix(word)
	isTelegram := strings.HasPrefix(word, "AA") && len(word) >= 35 &&
		at(s.text, name.start-1) == ':' && isDigit(at(s.text, name.start-2))
	if prefix == "" && !isTelegram {
		return 0
	}
	inToken := func(c byte) bool { return isName(c) && c != '.' }
	if prefix == "eyJ" || strings.HasSuffix(prefix, ".") {
		inToken = isName
	}
	head := sample(word)
	head = head[:skip(head, 0, inToken)]
	if len(head) < minToken || isPhrase(head[len(prefix):]) {
		return 0
	}
	// Any JSON object in base64 starts as a web token does, and might be a
	// payload that the approver should see. A token's header ends at a dot.
	if prefix == "eyJ" && !strings.Contains(word[:min(len(word), 512)], ".ey") {
		return 0
	}
	return len(strings.TrimRight(word[:skip(word, 0, inToken)], "."))
}

func tokenPrefix(word string) string {
	for _, prefix := range tokenPrefixes[word[0]] {
		if strings.HasPrefix(word, prefix) {
			return prefix
		}
	}
	return ""
}

// isPhrase reports whether s is short words joined by dashes or underscores,
// as in npm_config_user_agent.
func isPhrase(s string) bool {
	if looksRandom(s) {
		return false
	}
	for i := 0; i < len(s); {
		end := skip(s, i, isAlnum)
		if end-i >= 16 {
			return false
		}
		i = end + 1
	}
	return true
}

// webhook finds the last part of a chat webhook's path, which starts at i.
func (s *scanner) webhook(i int) {
	path := s.text[i:]
	if !strings.HasPrefix(path, "/services/") && !strings.HasPrefix(path, "/api/webhooks/") {
		return
	}
	for range 3 {
		if i = skip(s.text, i+1, isName); at(s.text, i) != '/' {
			return
		}
	}
	if end := skip(s.text, i+1, isName); end-i > minToken {
		s.addGenerated(i+1, end)
	}
}

// privateKey finds the body of a PEM or PGP private key whose label starts at
// i. It takes lines of base64 only, so a command set between them shows.
func (s *scanner) privateKey(i int) {
	label, _, closed := strings.Cut(sample(s.text[i:]), "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return
	}
	i = s.skipKeyHeaders(i + len(label) + len("-----"))
	for first := true; ; first = false {
		end := skip(s.text, i, func(c byte) bool { return isAlnum(c) || c == '+' || c == '/' })
		line := sample(s.text[i:end])
		end = skip(s.text, end, func(c byte) bool { return c == '=' })
		next := s.skipLineBreaks(end)
		isLast := oneOf(at(s.text, next), "-=") && next > end
		isKey := count(line, isUpper)*6 >= len(line) || at(s.text, end-1) == '=' && isLast
		if line == "" || !isKey || len(line) < minToken && (first || !isLast) || isAlnum(at(s.text, end)) || at(s.text, end) == '/' {
			return
		}
		s.addGenerated(i, end)
		i = next
	}
}

func (s *scanner) skipKeyHeaders(i int) int {
	for range 4 {
		i = s.skipLineBreaks(i)
		head := sample(s.text[i:])
		switch header, _, _ := strings.Cut(head, ": "); header {
		case "Proc-Type", "DEK-Info", "Version", "Comment":
			i += skip(head, 0, func(c byte) bool { return c != '\n' && c != '\\' })
		default:
			return i
		}
	}
	return s.skipLineBreaks(i)
}

// skipLineBreaks passes white space, and line ends that are written as escapes.
func (s *scanner) skipLineBreaks(i int) int {
	for {
		i = skip(s.text, i, func(c byte) bool { return oneOf(c, " \t\r\n") })
		escape := skip(s.text, i, func(c byte) bool { return c == '\\' })
		if escape == i || !oneOf(at(s.text, escape), "nr") {
			return i
		}
		i = escape + 1
	}
}
