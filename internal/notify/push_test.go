package notify_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/notice"
	"belay/internal/notify/notifytest"
	"belay/internal/notify/push"
)

func TestAPushSaysWhatWaitsAndWhere(t *testing.T) {
	w := start(t)
	w.subscribe(w.Owner)
	w.hold("git reset --hard")
	w.Settle(notice.Push)
	first := wantCount(t, w.device.Received(), 1)[0]
	var payload push.Payload
	w.must(json.Unmarshal([]byte(first.Content), &payload))
	want := push.Payload{Title: "Agent 1 asks to run a command", Body: "Shop\ngit reset --hard", Path: w.Project.Path("approvals", "1"), Tag: "notice-1"}
	if payload != want || first.TTL != 15*time.Minute {
		t.Errorf("got %+v for %s, want %+v for as long as the request stands", payload, first.TTL, want)
	}

	// JSON writes each of these as six bytes.
	w.agent.Post(w.begin(strings.Repeat("<", 300))+"/questions", api.NewQuestion{Question: strings.Repeat("<", 60000)}).OK()
	w.flush()
	if second := wantCount(t, w.device.Received(), 2)[1]; second.Authorization != first.Authorization {
		t.Error("the VAPID token was not reused")
	}
	w.Restart()
	w.wantIn(w.Owner.Get(settings).Body, "(this device)")
	w.Owner.Post(w.contact(notice.Push) + "/remove").OK()
	w.wantIn(w.Owner.Get(settings).Body, `data-push-key="`+first.ServerKey+`"`)
}

func TestOnlyKnownPushServicesAreAccepted(t *testing.T) {
	w := start(t)
	// Nothing is sent here: subscribing only stores the address.
	subscribe := func(endpoint, key string) *apptest.Reply {
		return w.Owner.Post(settings+"/devices", "endpoint", endpoint, "p256dh", key, "auth", w.device.AuthKey)
	}
	for _, endpoint := range []string{
		"", "http://fcm.googleapis.com/a", "https://fcm.googleapis.com.example.com/a", "https://notpush.apple.com/a",
		"https://example.com/.push.apple.com", "https://fcm.googleapis.com@example.com/a", "https://fcm.googleapis.com:8443/a", w.URL + "/healthz",
	} {
		subscribe(endpoint, w.device.PublicKey).Is(http.StatusUnprocessableEntity).Shows("does not send to")
	}
	subscribe(w.device.Endpoint, strings.Repeat("A", 87)).Is(http.StatusUnprocessableEntity).Shows("keys are not valid")
	subscribe("https://web.push.apple.com/a", w.device.PublicKey).Is(http.StatusNoContent)
}

func TestOnlyAGoneDeviceIsForgotten(t *testing.T) {
	w := start(t)
	w.subscribe(w.Owner)
	for _, status := range []int{http.StatusForbidden, http.StatusTemporaryRedirect, http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		w.device.Refuse(notifytest.Answer(status, `{}`, "Retry-After", "1", "Location", w.device.URL+"/elsewhere"))
		id := w.hold("git reset --hard")
		w.flush()
		w.Owner.Get(settings).Shows("(this device)", "Failed", "push service").Lacks(w.device.Endpoint)
		w.allow(id)
	}
	w.device.Refuse(notifytest.Answer(http.StatusGone, `{}`))
	w.hold("git reset --hard")
	w.flush()
	w.Owner.Get(settings).Lacks("(this device)")
}

func TestSigningOutEndsPushes(t *testing.T) {
	w := start(t)
	w.subscribe(w.Owner)
	w.Owner.Post("/signout")
	w.hold("git reset --hard")
	w.flush()
	wantCount(t, w.device.Received(), 0)
}

func TestAnIPhoneIsToldToInstall(t *testing.T) {
	w := start(t)
	w.Owner.Header.Set("User-Agent", "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Safari/604.1")
	w.Owner.Get(settings).Shows("On iPhone and iPad, notifications need the installed app.")
}
