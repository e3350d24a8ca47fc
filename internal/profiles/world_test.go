package profiles_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

const (
	profilesPath = "/o/acme/profiles"
	newPath      = profilesPath + "/new"
	// carefulPath is the first custom profile's.
	carefulPath = profilesPath + "/1"
	shopTrust   = "/p/acme/shop/trust"
)

type world struct {
	*apptest.Server
	t      testing.TB
	events int
}

func start(t *testing.T) *world {
	t.Parallel()
	return &world{Server: apptest.Start(t), t: t}
}

// form is a page's form as a browser without JavaScript holds it.
type form struct {
	browser *apptest.Browser
	action  string
	values  url.Values
}

// formOn finds the form with this action on a page that the browser got.
func (w *world) formOn(browser *apptest.Browser, page *apptest.Reply, action string) form {
	w.t.Helper()
	document, err := html.Parse(strings.NewReader(page.Body))
	w.must(err)
	for node := range document.Descendants() {
		if node.Data == "form" && attributes(node).Get("action") == action {
			return form{browser, action, valuesIn(node)}
		}
	}
	w.t.Fatalf("%s has no form for %s:\n%s", page.Address, action, page.Text())
	return form{}
}

func attributes(node *html.Node) url.Values {
	all := url.Values{}
	for _, attribute := range node.Attr {
		all.Set(attribute.Key, attribute.Val)
	}
	return all
}

func valuesIn(form *html.Node) url.Values {
	values := url.Values{}
	for node := range form.Descendants() {
		has := attributes(node)
		isChoice := has.Get("type") == "radio" || has.Get("type") == "checkbox"
		switch {
		case node.Data == "input" && (!isChoice || has.Has("checked")):
			values.Set(has.Get("name"), has.Get("value"))
		case node.Data == "textarea" && node.FirstChild != nil:
			values.Set(has.Get("name"), strings.ReplaceAll(node.FirstChild.Data, "\n", "\r\n"))
		case node.Data == "option" && has.Has("selected"):
			values.Set(attributes(node.Parent).Get("name"), has.Get("value"))
		}
	}
	return values
}

// open gets a page and finds the form that posts to the page's own path.
func (w *world) open(browser *apptest.Browser, address string) form {
	w.t.Helper()
	path, _, _ := strings.Cut(address, "?")
	return w.formOn(browser, browser.Get(address).OK(), path)
}

// send submits the form with these fields changed: name, value, name, value.
func (f form) send(fields ...string) *apptest.Reply {
	values := maps.Clone(f.values)
	for i := 0; i < len(fields); i += 2 {
		values.Set(fields[i], fields[i+1])
	}
	return f.browser.Send(http.MethodPost, f.action, "application/x-www-form-urlencoded", strings.NewReader(values.Encode()))
}

// makeCareful adds the profile Careful, from Standard.
func (w *world) makeCareful(fields ...string) {
	w.t.Helper()
	w.open(w.Owner, newPath).send(append([]string{"name", "Careful"}, fields...)...).OK().Shows("The profile is saved")
}

func (w *world) assign(trustPath, key string) {
	w.t.Helper()
	w.open(w.Owner, trustPath+"/switch/"+key).send().OK().Shows("now work under")
}

// confirm presses Save on a review of Careful.
func (w *world) confirm(browser *apptest.Browser, review *apptest.Reply) *apptest.Reply {
	w.t.Helper()
	return w.formOn(browser, review.OK().Shows("Nothing is saved yet"), carefulPath).send("step", "confirm")
}

// inForce is the profile that Shop's agent is given.
func (w *world) inForce() guard.Profile {
	w.t.Helper()
	return apptest.Decode[api.Identity](w.Client(w.AgentToken).Get("/agent")).Profile
}

func (w *world) activity() *apptest.Reply { return w.Owner.Get("/o/acme/activity").OK() }

func (w *world) log(token string, calls ...api.Call) {
	w.t.Helper()
	var batch api.EventBatch
	for _, call := range calls {
		w.events++
		batch.Events = append(batch.Events, api.Event{ID: fmt.Sprint(w.events), At: w.Store.Now().Time, Call: call, Verdict: guard.Allow})
	}
	if receipt := apptest.Decode[api.EventReceipt](w.Client(token).Post("/commands", batch)); receipt.Recorded != len(calls) {
		w.t.Fatalf("logged %+v", receipt)
	}
}

// listen opens an agent's stream, and returns a function that waits for its next profile.
func (w *world) listen(token string) func() guard.Profile {
	w.t.Helper()
	opened := time.Now()
	stream := w.Client(token).Stream(api.Prefix + "/agent/stream")
	return func() guard.Profile {
		w.t.Helper()
		var identity api.Identity
		_, data := stream.Next()
		if time.Since(opened) >= api.Heartbeat {
			w.t.Fatal("the change was not announced: the stream found it only at its heartbeat")
		}
		w.must(json.Unmarshal([]byte(data), &identity))
		return identity.Profile
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
