package guard_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"belay/internal/guard"
)

func TestValidateAcceptsWhatPeopleWrite(t *testing.T) {
	custom := guard.Profile{
		Name: "Ours", Level: guard.Strict, Allowed: []string{`^go (test|vet)\b`}, ProtectedPaths: []string{"deploy/**", "*.{pem,key}"},
		AllowedDomains: []string{"*.Example.com", " 10.0.0.1"}, PrivateAddresses: guard.Ask, AllowedMCPTools: []string{"github/*"},
	}
	for _, profile := range []guard.Profile{guard.BuiltIn(guard.Strict), guard.BuiltIn(guard.Standard), guard.BuiltIn(guard.Full), custom} {
		if err := profile.Validate(); err != nil {
			t.Errorf("%s: %v", profile.Name, err)
		}
	}
}

func TestValidateNamesTheFieldAndTheRemedy(t *testing.T) {
	for _, c := range []struct {
		change         func(*guard.Profile)
		field, message string
	}{
		{func(p *guard.Profile) { p.Name = " " }, "name", "a name"},
		{func(p *guard.Profile) { p.Name = strings.Repeat("x", 81) }, "name", "80"},
		{func(p *guard.Profile) { p.Level = "lax" }, "level", "Strict, Standard or Full"},
		{func(p *guard.Profile) { p.PrivateAddresses = "maybe" }, "private_addresses", "allow, ask or deny"},
		{func(p *guard.Profile) { p.Allowed = []string{"npm test"} }, "allowed", "“^npm test”"},
		{func(p *guard.Profile) { p.Allowed = []string{"^a("} }, "allowed", "missing closing )"},
		{func(p *guard.Profile) { p.Forbidden = []string{"a", ""} }, "forbidden", "Entry 2 is empty"},
		{func(p *guard.Profile) { p.Forbidden = slices.Repeat([]string{"a"}, 201) }, "forbidden", "up to 200"},
		{func(p *guard.Profile) { p.NeedApproval = []string{strings.Repeat("a", 501)} }, "need_approval", "500"},
		{func(p *guard.Profile) { p.ProtectedPaths = []string{"../x"} }, "protected_paths", "outside the repository"},
		{func(p *guard.Profile) { p.ProtectedBranches = []string{"a["} }, "protected_branches", "not closed"},
		{func(p *guard.Profile) { p.BlockedDomains = []string{"https://example.com/"} }, "blocked_domains", "name alone"},
		{func(p *guard.Profile) { p.AllowedMCPTools = []string{"github"} }, "allowed_mcp_tools", "“github/*”"},
	} {
		profile := guard.BuiltIn(guard.Standard)
		c.change(&profile)
		if got, ok := errors.AsType[*guard.ProfileError](profile.Validate()); !ok || got.Field != c.field || !strings.Contains(got.Message, c.message) {
			t.Errorf("want %s: …%s…, got %v", c.field, c.message, got)
		}
	}
}
