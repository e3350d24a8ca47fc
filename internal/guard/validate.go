package guard

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// The limits of a profile.
const (
	MaxNameLength  = 80
	MaxListEntries = 200
	MaxEntryLength = 500
)

// ProfileError says what is wrong with one field of a profile.
type ProfileError struct {
	Field   string // the field's name in JSON
	Message string // for people
}

func (e *ProfileError) Error() string { return e.Field + ": " + e.Message }

// Validate returns a *ProfileError for the first field that cannot be used.
func (p Profile) Validate() error {
	switch {
	case strings.TrimSpace(p.Name) == "":
		return &ProfileError{"name", "Give the profile a name."}
	case utf8.RuneCountInString(p.Name) > MaxNameLength:
		return &ProfileError{"name", fmt.Sprintf("A name can have up to %d characters.", MaxNameLength)}
	case !p.Level.known():
		return &ProfileError{"level", "Choose Strict, Standard or Full."}
	case !slices.Contains([]Verdict{"", Allow, Ask, Deny}, p.PrivateAddresses):
		return &ProfileError{"private_addresses", "Choose allow, ask or deny."}
	}
	for _, list := range []struct {
		field   string
		entries []string
		problem func(entry string) string
	}{
		{"forbidden", p.Forbidden, patternProblem},
		{"need_approval", p.NeedApproval, patternProblem},
		{"allowed", p.Allowed, allowedProblem},
		{"protected_paths", p.ProtectedPaths, pathProblem},
		{"protected_branches", p.ProtectedBranches, globProblem},
		{"allowed_domains", p.AllowedDomains, domainProblem},
		{"blocked_domains", p.BlockedDomains, domainProblem},
		{"allowed_mcp_tools", p.AllowedMCPTools, toolProblem},
	} {
		if message := listProblem(list.entries, list.problem); message != "" {
			return &ProfileError{list.field, message}
		}
	}
	return nil
}

func listProblem(entries []string, problem func(string) string) string {
	if len(entries) > MaxListEntries {
		return fmt.Sprintf("A list can have up to %d entries; this one has %d.", MaxListEntries, len(entries))
	}
	for i, entry := range entries {
		if strings.TrimSpace(entry) == "" {
			return fmt.Sprintf("Entry %d is empty.", i+1)
		}
		if utf8.RuneCountInString(entry) > MaxEntryLength {
			return fmt.Sprintf("Entry %d is longer than %d characters.", i+1, MaxEntryLength)
		}
		if message := problem(entry); message != "" {
			return message
		}
	}
	return ""
}

func patternProblem(pattern string) string {
	_, err := regexp.Compile(pattern)
	if cause, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Sprintf("“%s” is not a regular expression: %s.", pattern, cause.Code)
	}
	return ""
}

func allowedProblem(pattern string) string {
	if !strings.HasPrefix(pattern, "^") {
		return fmt.Sprintf("An allowed command is compared from its start, so it begins with ^. Write “^%s”.",
			strings.TrimPrefix(strings.TrimSpace(pattern), "^"))
	}
	return patternProblem(pattern)
}

func globProblem(glob string) string {
	if !doublestar.ValidatePattern(glob) {
		return fmt.Sprintf("“%s” has a bracket or brace that is not closed.", glob)
	}
	return ""
}

func pathProblem(glob string) string {
	if strings.HasPrefix(glob, "~") || slices.Contains(strings.Split(glob, "/"), "..") {
		return fmt.Sprintf("“%s” is outside the repository. Count from its root, as in “deploy/**”.", glob)
	}
	return globProblem(glob)
}

func toolProblem(glob string) string {
	if !strings.Contains(glob, "/") {
		return fmt.Sprintf("Name a server and a tool. For all of a server's tools, write “%s/*”.", glob)
	}
	return globProblem(glob)
}

func domainProblem(domain string) string {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-._", r)
	}
	if name := bareDomain(domain); name == "" || strings.ContainsFunc(name, foreign) {
		return fmt.Sprintf("“%s” is not a domain. Write the name alone, as in “example.com”; it covers its subdomains.", domain)
	}
	return ""
}

// bareDomain reduces the ways that people write a domain to one.
func bareDomain(domain string) string {
	return strings.Trim(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(domain)), "*."), ".")
}
