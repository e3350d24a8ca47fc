//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/chromedp"

	"belay/internal/notify/notifytest"
)

// signInWithWorker returns once the service worker is in charge of the page.
func signInWithWorker(t *testing.T, account account) *browser {
	t.Helper()
	person := startBrowser(t)
	person.open(account.SignInURL)
	person.see("Needs you")
	person.awaitWorker()
	return person
}

func (b *browser) awaitWorker() {
	b.t.Helper()
	eventually(b.t, func() error {
		return contains(evaluate[string](b, `String(navigator.serviceWorker.controller?.state)`), "activated")
	})
}

func TestTheAppIsInstallableAndHonestWhenOffline(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	account := server.setup()
	person := signInWithWorker(t, account)
	faults := func() []*page.InstallabilityError {
		verdict, err := chromedp.Call(person.tab, page.GetInstallabilityErrors, cdp.Empty{})
		must(t, err)
		return verdict.InstallabilityErrors
	}
	for _, fault := range faults() {
		t.Errorf("Chromium would not install the app: %s", fault.ErrorID)
	}
	if person.open(server.url + "/healthz"); len(faults()) == 0 {
		t.Error("Chromium would install a page with no manifest too, so its verdict proves nothing")
	}

	person.open(server.url + "/offline")
	person.see("Needs you") // with the server there, the offline page leaves by itself

	server.hold(account.AgentToken, "make deploy")
	person.see("make deploy")
	person.fill("Reason", "Not on a Friday")
	server.stop()
	person.see("No connection to Belay")
	person.look("stale")
	if enabled := evaluate[int](person, `document.querySelectorAll("[data-decision] button:enabled").length`); enabled != 0 {
		t.Errorf("%d buttons still decide on a stale page", enabled)
	}
	server.start()
	server.hold(account.AgentToken, "make release")
	person.seeNo("No connection to Belay")
	person.see("make release")
	must(t, contains(evaluate[string](person, `document.querySelector("[name=reason]").value`), "Not on a Friday"))
	person.click("Decline")
	person.seeNo("make deploy")

	server.createTask(account.APIToken, "Fix the cart")
	tasks := account.ProjectURL + "/tasks"
	person.open(tasks)
	person.see("Fix the cart")
	server.stop()
	person.open(tasks)
	if text := person.see("No connection to Belay"); strings.Contains(text, "Fix the cart") {
		t.Errorf("the offline page shows an old task:\n%s", text)
	}
	person.look("offline")
	kept := evaluate[[]string](person, `(await (await caches.open((await caches.keys())[0])).keys()).map((r) => new URL(r.url).pathname).sort()`)
	if want := []string{"/offline", "/static/belay.css", "/static/logo.svg", "/static/offline.js"}; !slices.Equal(kept, want) {
		t.Errorf("the browser keeps %q, want only %q", kept, want)
	}
	server.start()
	person.see("Fix the cart")
}

// Chromium subscribes only with Google's service, so the page is given the
// test's own subscription, and the worker is given what that decrypts.
func TestAPushReachesTheDeviceWithNoPageOfBelayOpen(t *testing.T) {
	t.Parallel()
	device := notifytest.StartSubscriber(t)
	server := newServer(t)
	server.env = []string{"BELAY_PUSH_URL=" + device.URL}
	server.start()
	account := server.setup()
	person := signInWithWorker(t, account)
	_, err := chromedp.CallBrowser(person.tab, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: "notifications"}, Setting: cdpbrowser.PermissionSettingGranted, Origin: server.url,
	})
	must(t, err)
	person.open(server.url + "/account/notifications")
	evaluate[bool](person, fmt.Sprintf(`!!(PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
		window.subscribedWith = applicationServerKey;
		return { toJSON: () => ({ endpoint: %q, keys: { p256dh: %q, auth: %q } }) };
	})`, device.Endpoint, device.PublicKey, device.AuthKey))
	person.click("Turn on for this device")
	person.see("(this device)")
	key := evaluate[string](person, `window.subscribedWith`)

	person.open("about:blank")
	held := server.hold(account.AgentToken, "make deploy")
	notifytest.Await(t, "a push", func() bool { return len(device.Received()) > 0 })
	push := device.Received()[0]
	if push.ServerKey != key {
		t.Errorf("the push is signed by %s, but the browser subscribed with %s", push.ServerKey, key)
	}
	_, err = chromedp.Call(person.tab, serviceworker.Enable, cdp.Empty{})
	must(t, err)
	_, err = chromedp.Call(person.tab, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{
		Origin: server.url, RegistrationID: "0", Data: push.Content, // a new profile's first registration
	})
	must(t, err)

	person.open(server.url + "/healthz")
	eventually(t, func() error {
		shown := evaluate[string](person, `(await (await navigator.serviceWorker.ready).getNotifications()).map((n) => [n.title, n.body, origin + n.data]).join()`)
		return contains(shown, "asks to run a command", "make deploy", held.URL)
	})
}
