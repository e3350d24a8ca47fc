package handlers_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"belay/internal/api"
	"belay/internal/apptest"
)

// withFile stands for a form that uploads one file.
const withFile = "(a file)"

var (
	placeholder = regexp.MustCompile(`\{[a-zA-Z]+\}`)
	parameter   = regexp.MustCompile(`:\w+|\*`)
	places      = strings.NewReplacer(":org", "acme", ":project", "shop")
)

func TestTheTableOfRightsHasEveryRoute(t *testing.T) {
	t.Parallel()
	listed := map[string]bool{}
	for _, row := range rights {
		listed[strings.TrimSuffix(placeholder.ReplaceAllString(row.route, "{}"), "/")] = true
	}
	var registered []string
	for _, route := range startWorld(t).Router.GetRoutes(true) {
		shape := strings.TrimSuffix(route.Method+" "+parameter.ReplaceAllString(places.Replace(route.Path), "{}"), "/")
		// Fiber answers HEAD with the handler of GET.
		shape = strings.Replace(shape, http.MethodHead, http.MethodGet, 1)
		if !listed[shape] && !slices.Contains(registered, shape) {
			t.Errorf("rights_table_test.go does not say who may use %s", shape)
		}
		registered = append(registered, shape)
	}
	for shape := range listed {
		if !slices.Contains(registered, shape) {
			t.Errorf("rights_table_test.go lists %s, which is no route", shape)
		}
	}
}

// The requests are valid, so that only rights can stand in their way. Those who
// may not go first, on one set of fixtures, which must then still serve someone who may.
func TestEveryRouteAsEveryKindOfActor(t *testing.T) {
	t.Parallel()
	w := startWorld(t)
	for _, row := range rights {
		w.forget()
		for _, who := range w.actors {
			if row.may&who.kind != 0 {
				continue
			}
			if reply := w.send(row, who); !isRefusal(row, reply) {
				t.Errorf("%s: %s may not, but gets %d %s", row.route, who.name, reply.Status, reply.Header.Get("Location"))
			}
		}
		for _, who := range w.actors {
			if row.may&who.kind == 0 {
				continue
			}
			if reply := w.send(row, who); reply.Status >= http.StatusBadRequest || isRefusal(row, reply) {
				t.Errorf("%s: %s may, but gets %d: %.300s", row.route, who.name, reply.Status, reply.Text())
			}
			if !strings.HasPrefix(row.route, http.MethodGet) || strings.Contains(row.route, "/signin/") {
				w.forget()
			}
		}
	}
}

func isRefusal(row right, reply *apptest.Reply) bool {
	if to := reply.Header.Get("Location"); to != "" {
		return strings.HasPrefix(to, "/signin?next=") || (to == "/signin" && row.route != "POST /signout")
	}
	return slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, reply.Status)
}

// send makes the row's request, follows no redirect, and checks that the reply leaks nothing.
func (w *world) send(row right, who actor) *apptest.Reply {
	w.t.Helper()
	w.browser, w.actor = w.browserOf(who), who
	delete(w.made, "underWay") // it depends on who acts
	defer w.browser.HTTP.CloseIdleConnections()
	method, path, _ := strings.Cut(w.fill(row.route), " ")
	contentType, body := encode(path, w.fill(row.body))
	request, err := http.NewRequestWithContext(w.t.Context(), method, w.URL+path, body)
	w.must(err)
	request.Header = w.browser.Header.Clone()
	request.Header.Set("Content-Type", contentType)
	request.Header.Set(api.ConversationHeader, w.id("n"))
	w.browser.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := w.browser.HTTP.Do(request)
	w.must(err)
	defer response.Body.Close()

	reply := &apptest.Reply{Status: response.StatusCode, Header: response.Header}
	if response.Header.Get("Content-Type") != "text/event-stream" {
		content, err := io.ReadAll(response.Body)
		w.must(err)
		reply.Body = string(content)
	}
	if who.kind&(team|ownTokens) == 0 && (strings.Contains(reply.Body, confidential) || strings.Contains(reply.Body, "Shop")) {
		w.t.Errorf("%s shows the project to %s: %.300s", row.route, who.name, reply.Text())
	}
	return reply
}

func encode(path, body string) (contentType string, content io.Reader) {
	switch {
	case strings.HasPrefix(path, "/api/"):
		return "application/json", strings.NewReader(body)
	case body == withFile:
		var upload bytes.Buffer
		form := multipart.NewWriter(&upload)
		file, _ := form.CreateFormFile("files", "notes.txt")
		_, _ = io.WriteString(file, "Notes")
		form.Close()
		return form.FormDataContentType(), &upload
	}
	return "application/x-www-form-urlencoded", strings.NewReader(body)
}
