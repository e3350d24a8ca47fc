package redact

import "strings"

// shortFlag is how one program takes a password.
type shortFlag struct {
	name string
	long string // the same flag spelled out, where that does not say what it takes
	// attached is set where a detached word is something else: mysql -p database.
	attached bool
	// withUser is set where the value is user:password.
	withUser bool
}

func shortFlagOf(program, previous string) (shortFlag, bool) {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mariadb", "mariadb-dump", "7z":
		return shortFlag{name: "-p", attached: true}, true
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore":
		return shortFlag{name: "-p"}, true
	case "login":
		switch previous {
		case "docker", "podman", "registry", "az", "oc", "cf":
			return shortFlag{name: "-p"}, true
		}
	case "redis-cli", "valkey-cli", "http", "https":
		return shortFlag{name: "-a"}, true
	case "set":
		if previous == "secret" { // of gh
			return shortFlag{name: "-b", long: "--body"}, true
		}
	case "ssh-keygen":
		return shortFlag{name: "-N"}, true
	case "sqlcmd", "zip", "unzip":
		return shortFlag{name: "-P"}, true
	case "ldapsearch", "ldapadd", "ldapmodify":
		return shortFlag{name: "-w"}, true
	case "curl":
		return shortFlag{name: "-u", withUser: true}, true
	}
	return shortFlag{}, false
}

// passwordFlag finds the value of a flag whose name alone does not say that it
// takes a password, and reports whether this was such a flag.
func (s *scanner) passwordFlag(name span) bool {
	word, flag := s.text[name.start:name.end], s.flag
	start := name.end
	switch {
	case word == "-passin" || word == "-passout" || word == "-pass" && strings.HasPrefix(s.text[start:], " pass:"):
		if strings.HasPrefix(s.text[start:], " pass:") {
			s.add(s.valueAt(start + len(" pass:")))
		}
		return true
	case word == flag.long, flag.withUser && (word == "--user" || word == "--proxy-user" || isCluster(word, 'u')):
		if at(s.text, start) == '=' {
			start++
		}
	case flag.name != "" && strings.HasPrefix(word, flag.name):
		start = name.start + len(flag.name)
	default:
		return false
	}
	if !flag.attached {
		start = skip(s.text, start, isBlank)
	}
	s.flag = shortFlag{} // the -p in "sshpass -p x ssh -p 22" is a port
	if flag.withUser {
		s.afterUser(start)
	} else {
		s.add(s.valueAt(start))
	}
	return true
}

// isCluster reports whether a word is a few short flags that end in last: -sSu.
func isCluster(word string, last byte) bool {
	return len(word) <= 6 && all(word[1:], isLetter) && strings.IndexByte(word, last) == len(word)-1
}

// afterUser finds the password in user:password.
func (s *scanner) afterUser(start int) {
	pair := s.valueAt(start)
	colon := skip(s.text, pair.start, func(c byte) bool { return c != ':' && (isInert(c) || oneOf(c, "${}")) })
	if at(s.text, colon) != ':' {
		return
	}
	password := s.valueAt(colon + 1)
	if password.start == colon+1 && pair.quoted.end > password.end {
		password.quoted = pair.quoted
	}
	s.add(password)
}

// userInfo finds the password, or a token in place of the user, in the address
// whose scheme is given. The host always stays in view.
func (s *scanner) userInfo(scheme span) {
	start := scheme.end + len("://")
	stops := "/ \t\r\n\"'`\\<>"
	if strings.HasPrefix(s.text[scheme.start:], "http") {
		stops += "?#"
	}
	authority := s.text[start:skip(s.text, start, func(c byte) bool { return !oneOf(c, stops) })]
	end := start + strings.LastIndexByte(authority, '@')
	if end < start {
		return
	}
	user, password, _ := strings.Cut(s.text[start:end], ":")
	if looksRandom(user) && all(user, isVariable) {
		s.addGenerated(start, skip(s.text, start, isVariable))
	}
	if password == "" {
		return
	}
	found := secret{span: span{end - len(password), min(end, s.inertEnd(end-len(password)))}}
	if found.end < end && isQuote(at(s.text, scheme.start-1)) && !holdsCode(password) {
		found.quoted = span{scheme.start, end}
	}
	s.secrets = append(s.secrets, found)
}
