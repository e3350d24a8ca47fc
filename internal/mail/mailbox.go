package mail

import "strings"

// provider is how a mail service reads the part of an address before the @.
type provider struct {
	// domain stands for all of the service's domains that reach one mailbox.
	domain string
	// label starts the part that the service ignores.
	label string
	// ignored are characters that do not count.
	ignored string
}

var (
	gmail  = provider{"gmail.com", "+", "."}
	proton = provider{"proton.me", "+", ".-_"}
	icloud = provider{"icloud.com", "+", ""}
	yandex = provider{"yandex.ru", "+", ""}
	plus   = provider{label: "+"}
	yahoo  = provider{label: "-"}
)

var providers = map[string]provider{
	"gmail.com": gmail, "googlemail.com": gmail,
	"proton.me": proton, "protonmail.com": proton, "protonmail.ch": proton, "pm.me": proton,
	"icloud.com": icloud, "me.com": icloud, "mac.com": icloud,
	"yandex.ru": yandex, "yandex.com": yandex, "ya.ru": yandex,
	"outlook.com": plus, "outlook.de": plus, "outlook.es": plus, "outlook.fr": plus, "outlook.it": plus, "outlook.jp": plus,
	"hotmail.com": plus, "hotmail.co.uk": plus, "hotmail.de": plus, "hotmail.es": plus, "hotmail.fr": plus, "hotmail.it": plus,
	"live.com": plus, "live.co.uk": plus, "live.de": plus, "live.fr": plus, "live.nl": plus, "msn.com": plus,
	"fastmail.com": plus, "fastmail.fm": plus,
	"yahoo.com": yahoo, "ymail.com": yahoo,
}

// Mailbox folds the aliases of one mailbox together, where its provider is
// known to. Use it for limits only: who someone is goes by the address as written.
func Mailbox(address string) string {
	address = strings.ToLower(address)
	local, domain, _ := strings.Cut(address, "@")
	rules, isKnown := providers[domain]
	if !isKnown {
		return address
	}
	local, _, _ = strings.Cut(local, rules.label)
	for _, ignored := range rules.ignored {
		local = strings.ReplaceAll(local, string(ignored), "")
	}
	if rules.domain != "" {
		domain = rules.domain
	}
	return local + "@" + domain
}
