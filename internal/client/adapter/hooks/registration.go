package hooks

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
)

// Registration is the set of hooks that init gives a program.
type Registration struct {
	// Arguments follow the client's path. They tell Belay's handlers from others.
	Arguments string
	Hooks     []Hook
	// TimeUnit is what the program counts timeouts in.
	TimeUnit time.Duration
	// Plain is set for a program whose handlers have only a command and a timeout.
	Plain bool
}

// Hook is one event that the client listens to.
type Hook struct {
	Event  string
	Moment adapter.Moment
	// Timeout is the program's own when zero. BeforeTool it is adapter.HookTimeout.
	Timeout time.Duration
}

// handler is a hook's entry in the program's settings.
type handler struct {
	Type          string `json:"type"`
	Command       string `json:"command"`
	Timeout       int64  `json:"timeout,omitempty"`
	OnFailure     string `json:"onFailure,omitempty"`
	StatusMessage string `json:"statusMessage,omitempty"`
}

type group struct {
	Hooks []handler `json:"hooks"`
}

func (r Registration) handlerOf(hook Hook, client adapter.Client) handler {
	h := handler{Type: "command", Command: client.ShellWord() + " " + r.Arguments, Timeout: int64(hook.Timeout / r.TimeUnit)}
	if hook.Moment == adapter.TurnEnd {
		h.Command += " || true" // a failure there can send the agent back to work, again and again
	}
	if hook.Moment != adapter.BeforeTool {
		return h
	}
	h.Command, h.Timeout = h.Command+adapter.OrRefuse, int64(adapter.HookTimeout/r.TimeUnit)
	if !r.Plain {
		h.OnFailure, h.StatusMessage = "block", "Belay is checking this call, and may be waiting for a person"
	}
	return h
}

// Add puts the hooks into a settings file, in place of any older form of them.
func (r Registration) Add(doc *config.JSON, client adapter.Client) {
	for _, hook := range r.Hooks {
		wanted := config.Marshal(group{[]handler{r.handlerOf(hook, client)}})
		if !doc.Contains([]string{"hooks", hook.Event}, wanted) {
			r.remove(doc, hook.Event)
			doc.Append([]string{"hooks", hook.Event}, wanted)
		}
	}
}

// Remove takes the hooks out, and leaves any that a person put beside them.
func (r Registration) Remove(doc *config.JSON) {
	for _, hook := range r.Hooks {
		r.remove(doc, hook.Event)
	}
}

func (r Registration) remove(doc *config.JSON, event string) {
	for g, group := range slices.Backward(doc.Get([]string{"hooks", event}).Array()) {
		path := []string{"hooks", event, strconv.Itoa(g)}
		for h, handler := range slices.Backward(group.Get("hooks").Array()) {
			switch {
			case !r.owns(handler):
			case len(doc.Get(append(path, "hooks")).Array()) == 1:
				doc.Delete(path)
			default:
				doc.Delete(append(path, "hooks", strconv.Itoa(h)))
			}
		}
	}
}

func (r Registration) owns(handler gjson.Result) bool {
	return strings.Contains(handler.Get("command").Str, " "+r.Arguments)
}

// Place is where a handler stands in a settings file.
type Place struct {
	Group, Index int
	Handler      gjson.Result
	// Matcher is the pattern, if any, of the tools that its group is for.
	Matcher string
}

// Find returns the place of Belay's handler for an event.
func (r Registration) Find(settings gjson.Result, event string) (Place, bool) {
	for g, group := range settings.Get("hooks." + event).Array() {
		handlers := group.Get("hooks").Array()
		if i := slices.IndexFunc(handlers, r.owns); i >= 0 {
			return Place{g, i, handlers[i], group.Get("matcher").Str}, true
		}
	}
	return Place{}, false
}

// Installed returns the before-tool hook in the settings that were read from path.
func (r Registration) Installed(path string, settings gjson.Result) (adapter.Installed, error) {
	before := r.Hooks[slices.IndexFunc(r.Hooks, func(h Hook) bool { return h.Moment == adapter.BeforeTool })]
	place, found := r.Find(settings, before.Event)
	if !found {
		return adapter.Installed{}, adapter.Lacking(path)
	}
	if place.Matcher != "" && place.Matcher != "*" {
		return adapter.Installed{}, fmt.Errorf("in %s, Belay's hook covers only the tools %q; run belay-agent init", path, place.Matcher)
	}
	return adapter.Installed{
		Command: place.Handler.Get("command").Str,
		Timeout: time.Duration(place.Handler.Get("timeout").Int()) * r.TimeUnit,
	}, nil
}
