package work_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/apptest"
)

var baseField = regexp.MustCompile(`(?s)name="was_(\w+)" value="(.*?)"`)

// editForm is what a browser would post from the edit page: the fields as they
// began, except for the changes, given as name, value.
func editForm(page *apptest.Reply, key string, changes ...string) []string {
	fields := append([]string{"from", shop + "/tasks/" + key + "/edit"}, changes...)
	for _, match := range baseField.FindAllStringSubmatch(page.Body, -1) {
		value := strings.ReplaceAll(html.UnescapeString(match[2]), "\n", "\r\n")
		fields = append(fields, "was_"+match[1], value, match[1], value)
	}
	return fields
}

func TestEditsToDifferentFieldsBothStay(t *testing.T) {
	w := start(t)
	key := w.file(api.NewTask{Title: "Cart", Description: "One\nTwo"})
	edit := shop + "/tasks/" + key + "/edit"
	opened := w.Owner.Get(edit)
	w.Owner.Post(edit, editForm(opened, key, "description", "Three", "priority", "high")...).OK()
	w.Owner.Post(edit, editForm(opened, key, "title", "Basket")...).OK().
		Shows("changed the title from “Cart” to “Basket”", "description rewritten", "priority from “normal” to “high”")
	if task := w.task(key); task.Title != "Basket" || task.Description != "Three" || task.Priority != "high" {
		t.Errorf("the task is %+v", task)
	}
}

func TestEditsToTheSameFieldShowBothTexts(t *testing.T) {
	w := start(t)
	key := w.file(api.NewTask{Title: "Cart"})
	edit := shop + "/tasks/" + key + "/edit"
	opened := w.Owner.Get(edit)
	w.Owner.Post(edit, editForm(opened, key, "description", "Their words", "type", "bug")...).Shows("description added")

	refused := w.Owner.Post(edit, editForm(opened, key, "description", "My words")...).Is(http.StatusConflict)
	refused.Shows("Someone else changed", "My words", "Their version Their words")
	if got := w.task(key).Description; got != "Their words" {
		t.Fatalf("the refused save left %q", got)
	}
	w.Owner.Post(edit, editForm(refused, key, "description", "My words")...).OK()
	if task := w.task(key); task.Description != "My words" || task.Type != "bug" {
		t.Errorf("after saving again the task is %+v", task)
	}
}

func TestPatch(t *testing.T) {
	w := start(t)
	key := w.file(api.NewTask{Title: "Cart", Description: "Text", Status: api.Backlog})
	patch := func(edit api.TaskEdit) *apptest.Reply { return w.person.Call(http.MethodPatch, "/tasks/"+key, edit) }
	task := apptest.Decode[api.Task](patch(api.TaskEdit{Description: new(""), Role: new("developer"), Status: new(api.Status("Queued")), Version: 1}))
	if task.Title != "Cart" || task.Description != "" || task.Role != "developer" || task.Status != api.Queued || task.Version != 2 {
		t.Errorf("the task is %+v", task)
	}
	w.Owner.Get(shop + "/tasks/" + key).Shows("description removed")
	patch(api.TaskEdit{Title: new("Stale"), Version: 1}).Fails(api.Conflict)
	patch(api.TaskEdit{Status: new(api.Waiting)}).Fails(api.Invalid)
	patch(api.TaskEdit{Role: new("developer"), Assignee: new(apptest.OwnerEmail)}).Fails(api.Invalid)
}

func TestBadInputNamesItsCause(t *testing.T) {
	w := start(t)
	for body, message := range map[string]string{
		``:                                 "The title is missing.",
		`{"title": " \n "}`:                "The title is missing.",
		`{"title": 7}`:                     `The field \"title\" cannot be a JSON number.`,
		`[]`:                               "must be a JSON object",
		`{"title": "a"`:                    "not valid JSON",
		`{"title": "a", "priority": "p0"}`: "urgent, high, normal, low",
		`{"title": "a", "role": "nobody"}`: "Its roles are: manager, developer.",
		`{"title": "a", "status": "done"}`: "queued, backlog",
		`{"title": "` + strings.Repeat("é", 301) + `"}`: "301 characters; the limit is 300",
	} {
		w.person.Send(http.MethodPost, api.Prefix+"/tasks", "application/json", strings.NewReader(body)).Fails(api.Invalid).Shows(message)
	}
	w.Owner.Post(shop+"/tasks", "from", shop+"/tasks/new", "title", "Kept", "description", "Also kept", "blocked_by", "SHOP-9").
		Is(http.StatusUnprocessableEntity).Shows(`Shop has no task "SHOP-9".`, "Also kept")
	w.Owner.Get(shop + "/tasks").Shows("No open tasks")
}

func TestFiltersAndSearch(t *testing.T) {
	w := start(t)
	w.Join("member@example.com", access.Member, "developer")
	w.file(api.NewTask{Title: "Überweisung fails", Type: "bug", Description: "The refund is rounded."})
	w.file(api.NewTask{Title: "支払いページ 100%", Description: "PayPalとÉcoleのAPI", Priority: "high", Assignee: "member@example.com"})
	w.file(api.NewTask{Title: "Old refunds", Role: "developer"})
	w.act("SHOP-3", "status", "status", "done").OK()
	w.person.Call(http.MethodPatch, "/tasks/SHOP-1", api.TaskEdit{Description: new("The refund is truncated.")}).OK()

	for query, want := range map[string]string{
		"": "2 1", "status=all": "3 2 1", "status=Done": "3", "type=BUG": "1", "priority=high": "2",
		"assignee=member@example.com": "2", "assignee=developer&status=all": "3",
		"q=REFUND": "3 1", "q=refund&status=open": "1", "q=%C3%BCberw+trunc": "1", "q=rounded": "", "q=shop-2": "2",
		"q=%E3%83%9A%E3%83%BC%E3%82%B8": "2", "q=%25": "2", `q=%22+OR+*+NEAR/(`: "",
		"q=ページ+支払い": "2", "q=支払い+paypal": "2", "q=éCOLEのapi": "2", "q=支払い+refund": "",
	} {
		var numbers []string
		for _, task := range apptest.Decode[api.TaskList](w.person.Get("/tasks?" + query)).Tasks {
			numbers = append(numbers, strings.TrimPrefix(task.Key, "SHOP-"))
		}
		if got := strings.Join(numbers, " "); got != want {
			t.Errorf("?%s finds %q, want %q", query, got, want)
		}
	}
	w.Owner.Get(shop+"/tasks?view=board&q=refund").Shows("Queued 1", "Done 1", "Old refunds").Lacks("支払い")
	w.Owner.Get(shop + "/tasks?q=nothing").Shows("No task matches")
}

func TestListsPageByKey(t *testing.T) {
	w := start(t)
	for i := range 101 {
		w.file(api.NewTask{Title: fmt.Sprint("Task ", i)})
	}
	var keys []string
	for after := ""; ; {
		list := apptest.Decode[api.TaskList](w.person.Get("/tasks?after=" + after))
		for _, task := range list.Tasks {
			keys = append(keys, task.Key)
		}
		if after = list.Next; after == "" {
			break
		}
		w.file(api.NewTask{Title: "Filed meanwhile"})
	}
	if len(keys) != 101 || keys[100] != "SHOP-1" || len(slices.Compact(keys)) != 101 {
		t.Errorf("the pages hold %v", keys)
	}
	w.Owner.Get(shop+"/tasks?view=board").Shows("Queued 103", "Show all")
}

func TestTextStaysText(t *testing.T) {
	w := start(t)
	const markup = `<img src="https://example.com/x" onerror=alert(1)><script>alert(1)</script>`
	key := w.file(api.NewTask{Title: markup, Description: markup})
	w.claims(w.agent, key)
	w.agent.Post("/tasks/"+key+"/comments", api.NewComment{Body: markup}).OK()
	w.agent.Post("/tasks/"+key+"/questions", api.NewQuestion{Question: markup, Options: []string{markup}}).OK()
	w.agent.Post("/tasks/"+key+"/report", api.Report{Summary: markup, Branch: markup}).OK()
	for _, page := range []string{"/", shop + "/tasks", shop + "/tasks?view=board", shop + "/tasks/" + key, shop + "/tasks/" + key + "/edit", shop + "/questions"} {
		if body := w.Owner.Get(page).OK().Shows(markup).Body; strings.Contains(body, `<img src="https`) || strings.Contains(body, "<script>") {
			t.Errorf("%s holds the text as markup", page)
		}
	}
}
