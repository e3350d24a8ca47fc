package profiles_test

import (
	"net/http"
	"reflect"
	"slices"
	"testing"

	"belay/db"
	"belay/internal/access"
	"belay/internal/guard"
)

func TestEveryFieldReachesTheAgentAndSurvivesAnEdit(t *testing.T) {
	w := start(t)
	w.open(w.Owner, newPath+"?base=strict").send(
		"name", "  Very   careful ", "ask_every_tool", "on", "private_addresses", "deny",
		"forbidden", "^make deploy\r\n\r\n \"quoted\" & <b>\r\n", "need_approval", "^make", "allowed", " ^go test ",
		"protected_paths", "deploy/**", "protected_branches", "release/*", "allowed_domains", "*.example.com",
		"blocked_domains", "https://paste.example.com/raw", "allowed_mcp_tools", "docs/*",
	).OK().Shows("Very careful", "Strict, with 10 rules of its own")
	if got := w.inForce(); got.Name != "Standard" {
		t.Errorf("a profile that is not assigned applies: %+v", got)
	}
	w.assign(shopTrust, "1")
	w.confirm(w.Owner, w.open(w.Owner, carefulPath).send("name", "Careful")).OK()
	w.Restart()

	want := guard.Profile{
		Name: "Careful", Level: guard.Strict, AskEveryTool: true, PrivateAddresses: guard.Deny,
		Forbidden: []string{"^make deploy", `"quoted" & <b>`}, NeedApproval: []string{"^make"}, Allowed: []string{`^go test\b`},
		ProtectedPaths: []string{"deploy/**"}, ProtectedBranches: []string{"release/*"}, AllowedDomains: []string{"example.com"},
		BlockedDomains: []string{"paste.example.com"}, AllowedMCPTools: []string{"docs/*"},
	}
	if got := w.inForce(); !reflect.DeepEqual(got, want) {
		t.Errorf("the agent has\n%+v, want\n%+v", got, want)
	}
	w.Owner.Get(shopTrust).Shows("Agents work under Careful", "Every use of a tool", `"quoted" & <b>`, "Commands that match ^make",
		"Single commands that match ^go test", "Writing to deploy/**", "Pushing to release/*", "other than example.com",
		"Connecting to paste.example.com", "private addresses", "docs/*", "Last changed by Owner")
}

func TestACustomProfileStartsAsItsBuiltInOne(t *testing.T) {
	w := start(t)
	w.open(w.Owner, newPath+"?base=full").send("name", "Free").OK()
	w.assign(shopTrust, "1")
	want := guard.BuiltIn(guard.Full)
	want.Name = "Free"
	if got := w.inForce(); !reflect.DeepEqual(got, want) {
		t.Errorf("the agent has %+v, want %+v", got, want)
	}
}

func TestARefusalKeepsWhatWasTyped(t *testing.T) {
	w := start(t)
	w.makeCareful()
	for _, test := range []struct{ field, typed, message string }{
		{"allowed", "npm test", "Allowed commands: An allowed command is compared from its start, so it begins with ^. Write “^npm test”."},
		{"name", " ", "Give the profile a name"},
		{"name", "STANDARD", "There is a profile named Standard already"},
		{"name", "careful ", "There is a profile named Careful already"},
		{"ask_every_tool", "on", "only under Strict"},
	} {
		reply := w.open(w.Owner, newPath).send("name", "Other", "level", "full", "private_addresses", "ask", "forbidden", "^a\r\n^b", test.field, test.typed)
		kept := w.formOn(w.Owner, reply.Is(http.StatusUnprocessableEntity).Shows(test.message), newPath).values
		if kept.Get(test.field) != test.typed || kept.Get("forbidden") != "^a\r\n^b" || kept.Get("level") != "full" || kept.Get("private_addresses") != "ask" {
			t.Errorf("after %q the form holds %v", test.message, kept)
		}
	}
	w.Owner.Get(profilesPath).Lacks("Other")
}

func TestAChangeReachesTheAgentsOfEveryProjectThatUsesIt(t *testing.T) {
	w := start(t)
	blog := w.Setup("owner@example.com", "Acme", "Blog")
	w.makeCareful("forbidden", "^old")
	streams := []func() guard.Profile{w.listen(w.AgentToken), w.listen(blog.AgentToken)}
	for i, trustPath := range []string{shopTrust, "/p/acme/blog/trust"} {
		before := streams[i]()
		w.assign(trustPath, "1")
		if after := streams[i](); before.Name != "Standard" || after.Name != "Careful" {
			t.Fatalf("the stream went from %s to %s", before.Name, after.Name)
		}
	}

	admin := w.Join("admin@example.com", access.Admin)
	w.confirm(admin, w.open(admin, carefulPath).send("forbidden", "^new", "level", "strict")).OK()
	for _, next := range streams {
		if got := next(); got.Level != guard.Strict || !slices.Equal(got.Forbidden, []string{"^new"}) {
			t.Errorf("the stream brought %+v", got)
		}
	}
	w.activity().Shows(
		"Owner made the profile Careful from Standard. Forbidden commands: added “^old”",
		"Owner switched the profile from Standard to Careful",
		"Admin changed the profile Careful. General rule: from “Standard” to “Strict”. Forbidden commands: added “^new”; removed “^old”",
	)
}

func TestSavingWithoutAChangeRecordsNothing(t *testing.T) {
	w := start(t)
	w.makeCareful("forbidden", "^a\n^b")
	w.assign(shopTrust, "1")
	w.open(w.Owner, carefulPath).send("forbidden", " ^a\r\n\r\n^b\r\n").OK().Lacks("Review your changes")
	w.activity().Lacks("changed the profile")

	w.confirm(w.Owner, w.open(w.Owner, carefulPath).send("forbidden", "^b\n^a").Shows("In another order")).OK()
	w.activity().Shows("Forbidden commands: reordered")
}

func TestTwoPeopleEditingLoseNothing(t *testing.T) {
	w := start(t)
	admin := w.Join("admin@example.com", access.Admin)
	w.makeCareful()
	w.assign(shopTrust, "1")
	editing := w.open(w.Owner, carefulPath)
	reviewing := editing.send("forbidden", "^mine")
	w.confirm(admin, w.open(admin, carefulPath).send("forbidden", "^theirs")).OK()

	// Going back from the review, or trying a command, must not adopt their version unseen.
	back := w.formOn(w.Owner, w.formOn(w.Owner, reviewing, carefulPath).send("step", "edit"), carefulPath)
	back.send().Is(http.StatusConflict)
	conflict := w.confirm(w.Owner, reviewing).Is(http.StatusConflict).Shows("Admin changed this profile", "Their version", "^theirs", "^mine")
	if got := w.inForce().Forbidden; !slices.Equal(got, []string{"^theirs"}) {
		t.Fatalf("after the conflict the agent has %q", got)
	}

	w.confirm(w.Owner, w.formOn(w.Owner, conflict, carefulPath).send().Shows("Added ^mine", "Removed ^theirs")).OK()
	if got := w.inForce().Forbidden; !slices.Equal(got, []string{"^mine"}) {
		t.Errorf("after saving again the agent has %q", got)
	}
}

func TestADraftOutlivesItsDeletedProfile(t *testing.T) {
	w := start(t)
	w.makeCareful()
	editing := w.open(w.Owner, carefulPath)
	w.Owner.Post(carefulPath + "/delete").OK().Shows("The profile is deleted").Lacks("Careful")

	gone := editing.send("forbidden", "^mine").Is(http.StatusNotFound).Shows("Someone deleted this profile")
	w.formOn(w.Owner, gone, newPath).send().OK().Shows("Careful Standard, with 1 rule")
	w.activity().Shows("Owner deleted the profile Careful")
}

func TestAProfileInUseCannotBeDeleted(t *testing.T) {
	w := start(t)
	w.makeCareful("forbidden", "^make deploy")
	w.assign(shopTrust, "1")
	w.Owner.Get(carefulPath).Shows("First choose another profile for Shop").Lacks(carefulPath + "/delete")
	w.Owner.Post(carefulPath+"/delete", "from", carefulPath).Is(http.StatusConflict).Shows("First choose another profile for Shop")
	if got := w.inForce(); got.Name != "Careful" {
		t.Fatalf("the agent has %+v", got)
	}
	w.assign(shopTrust, "strict")
	w.Owner.Post(carefulPath + "/delete").OK()
	if got := w.inForce(); !reflect.DeepEqual(got, guard.BuiltIn(guard.Strict)) {
		t.Errorf("the agent has %+v", got)
	}
}

func TestBuiltInProfilesCannotBeChanged(t *testing.T) {
	w := start(t)
	w.Owner.Get(profilesPath + "/strict").OK().Shows("Reading and searching").Lacks("Save profile")
	w.Owner.Post(profilesPath+"/standard", "name", "Standard", "level", "full", "step", "confirm").Is(http.StatusUnprocessableEntity).Shows("is built in")
	w.Owner.Post(profilesPath + "/standard/delete").Is(http.StatusUnprocessableEntity)
}

func TestAPlanWithoutCustomProfilesStopsOnlyNewOnes(t *testing.T) {
	w := start(t)
	w.makeCareful("forbidden", "^make deploy")
	w.assign(shopTrust, "1")
	begun := w.open(w.Owner, newPath)
	w.Write(func(tx *db.Tx) error { return tx.SetOrgPlan(t.Context(), 0, false, w.Project.Project.OrgID) })

	const message = "plan does not include new custom profiles"
	w.Owner.Get(profilesPath).OK().Shows(message).Lacks("Customise")
	w.Owner.Get(newPath).Is(http.StatusForbidden).Shows(message)
	begun.send("name", "Other", "forbidden", "^typed").Is(http.StatusForbidden).Shows(message, "^typed")
	if got := w.inForce(); got.Name != "Careful" {
		t.Errorf("the plan changed the project's rules to %+v", got)
	}
	w.confirm(w.Owner, w.open(w.Owner, carefulPath).send("forbidden", "^make")).OK()
	for _, level := range []guard.Level{guard.Strict, guard.Standard, guard.Full} {
		w.assign(shopTrust, string(level))
		if got := w.inForce(); !reflect.DeepEqual(got, guard.BuiltIn(level)) {
			t.Errorf("under %s the agent has %+v", level, got)
		}
	}
}

func TestOnlyOwnersAndAdminsChangeProfiles(t *testing.T) {
	w := start(t)
	w.makeCareful("forbidden", "^make deploy")
	manager := w.Join("manager@example.com", access.Member, "manager")
	manager.Get(profilesPath).OK().Shows("Careful").Lacks("Customise", "Edit")
	manager.Get(carefulPath).OK().Shows("^make deploy").Lacks("Save profile", "Delete")
	manager.Get(newPath).Is(http.StatusForbidden)
	for _, path := range []string{newPath, carefulPath, carefulPath + "/delete", profilesPath + "/try"} {
		for _, step := range []string{"", "edit", "confirm"} {
			manager.Post(path, "name", "Loose", "level", "full", "version", "1", "step", step).Is(http.StatusForbidden)
		}
	}
	w.Owner.Get(profilesPath).Shows("Careful").Lacks("Loose")
}

func TestAnotherOrganisationsProfileDoesNotExist(t *testing.T) {
	w := start(t)
	w.makeCareful("forbidden", "^make deploy")
	outsider := w.NewBrowser()
	outsider.Get(w.Setup("outsider@example.com", "Other", "Site").SignInURL)
	outsider.Get("/o/other/profiles").OK().Lacks("Careful")
	for _, path := range []string{carefulPath, "/o/other/profiles/1", "/p/other/site/trust/switch/1"} {
		outsider.Get(path).Is(http.StatusNotFound).Lacks("Careful")
		outsider.Post(path, "name", "Loose", "level", "full", "version", "1", "step", "confirm", "reviewed", "standard.0-1.1").Is(http.StatusNotFound)
	}
	outsider.Post("/o/other/profiles/1/delete").Is(http.StatusNotFound)
	w.Owner.Get(carefulPath).OK().Shows("Careful", "^make deploy")
}

func TestTheEditorTriesACommandUnderItsDraft(t *testing.T) {
	w := start(t)
	w.makeCareful()
	w.assign(shopTrust, "1")
	for _, path := range []string{newPath, carefulPath} {
		tried := w.open(w.Owner, path).send("step", "edit", "forbidden", "^make deploy", "command", "ls && sudo make deploy")
		editor := w.formOn(w.Owner, tried.OK().Shows("Forbidden Profile rule The profile forbids commands that match ^make deploy"), path)

		editor.action = profilesPath + "/try"
		editor.send().OK().Shows("Forbidden Profile rule").Lacks("<html")
		editor.send("level", "strict", "command", "make").Shows("Needs approval General rule")
		editor.send("level", "strict", "allowed", "^make$", "command", "make").Shows("Allowed Allowed command")
		editor.send("allowed", "make").Shows("Write “^make”").Lacks("Forbidden")
	}
	if got := w.inForce(); got.Forbidden != nil {
		t.Errorf("trying saved the draft: %+v", got)
	}
}
