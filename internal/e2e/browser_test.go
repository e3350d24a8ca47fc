//go:build e2e

package e2e

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// findScript defines find(kind, words), which looks for a control as a person would.
//
//go:embed testdata/find.js
var findScript string

const pageText = `if (document.readyState !== "complete") throw new Error("the page is loading"); document.body.innerText`

const (
	wideScreen  = 1280
	phoneScreen = 390
)

// browser is a person at a headless Chromium. An error in its console fails the test.
type browser struct {
	t   *testing.T
	tab context.Context
}

func startBrowser(t *testing.T, more ...chromedp.ExecAllocatorOption) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"),
		chromedp.NoSandbox, // the tests are root in their namespaces
		chromedp.DisableGPU,
		chromedp.Env("HOME="+t.TempDir()),
	)
	allocator, closeBrowser := chromedp.NewExecAllocator(context.Background(), append(options, more...)...)
	tab, closeTab := chromedp.NewContext(allocator)
	console, consoleClosed := chromedp.Console(tab), make(chan struct{})
	go func() {
		defer close(consoleClosed)
		for message, err := range console {
			if err == nil && isFault(message) {
				t.Errorf("the browser's console says: %s", message)
			}
		}
	}()
	b := &browser{t, tab}
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		<-consoleClosed
	})
	b.do(chromedp.EmulateViewport(wideScreen, 800))
	return b
}

// isFault lets failed requests pass: they tell of refused forms and stopped
// servers, which tests bring about.
func isFault(message chromedp.ConsoleMessage) bool {
	return message.IsException() ||
		message.Type == chromedp.ConsoleError && message.Source != "network" && !strings.Contains(message.Text, "Failed to fetch")
}

// try runs an action. It may fail because the page is just being replaced.
func try[T any](b *browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := try(b, chromedp.Steps(steps...))
	must(b.t, err)
}

// evaluate returns what an expression, which may await, comes to in the page.
func evaluate[T any](b *browser, expression string) T {
	b.t.Helper()
	value, err := try(b, chromedp.Evaluate[T]("(async () => "+expression+")()", chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

func (b *browser) open(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate(url))
}

func (b *browser) address() string {
	b.t.Helper()
	address, err := try(b, chromedp.Location())
	must(b.t, err)
	return address
}

// see waits, without reloading, until the page shows all the words, and returns its text.
func (b *browser) see(words ...string) string {
	b.t.Helper()
	return b.waitForText(func(text string) error { return contains(text, words...) })
}

// seeNo waits until the page no longer shows the words.
func (b *browser) seeNo(words string) {
	b.t.Helper()
	b.waitForText(func(text string) error {
		if strings.Contains(text, words) {
			return fmt.Errorf("%q is still in:\n%s", words, text)
		}
		return nil
	})
}

// seeRows waits until the elements of a CSS selector are exactly these rows, each
// given by words that it holds.
func (b *browser) seeRows(selector string, want ...[]string) {
	b.t.Helper()
	eventually(b.t, func() error {
		rows, err := try(b, chromedp.Evaluate[[]string](fmt.Sprintf(`[...document.querySelectorAll(%q)].map((row) => row.innerText)`, selector)))
		if err != nil || len(rows) != len(want) {
			return errors.Join(err, fmt.Errorf("want %d rows, got %q", len(want), rows))
		}
		for i, row := range rows {
			err = errors.Join(err, contains(row, want[i]...))
		}
		return err
	})
}

func (b *browser) waitForText(check func(string) error) (text string) {
	b.t.Helper()
	eventually(b.t, func() (err error) {
		if text, err = try(b, chromedp.Evaluate[string](pageText)); err != nil {
			return err
		}
		return check(text)
	})
	return text
}

func control(kind, words string) string {
	return fmt.Sprintf("(() => { %s; return find(%q, %q) })()", findScript, kind, words)
}

// press waits for a control to be within reach, and clicks its middle with the mouse.
func (b *browser) press(kind, words string) {
	b.t.Helper()
	var middle [2]float64
	eventually(b.t, func() (err error) {
		middle, err = try(b, chromedp.Evaluate[[2]float64](control(kind, words)+".middle()"))
		return err
	})
	b.do(chromedp.MouseClickXY(middle[0], middle[1]))
}

// click clicks the link or button with these words.
func (b *browser) click(words string) {
	b.t.Helper()
	b.press("button", words)
}

// fill types into the field with this label, in place of what it holds.
func (b *browser) fill(label, text string) {
	b.t.Helper()
	b.press("field", label)
	b.do(chromedp.Evaluate[chromedp.Void](`document.activeElement.select()`), chromedp.KeyEvent(text))
}

// wantTyped checks what the field with this label holds.
func (b *browser) wantTyped(label, want string) {
	b.t.Helper()
	eventually(b.t, func() error {
		got, err := try(b, chromedp.Evaluate[string](control("field", label)+".element.value"))
		if err == nil && got != want {
			err = fmt.Errorf("%s holds %q, want %q", label, got, want)
		}
		return err
	})
}

// choose picks an option of a list by typing its name, as a keyboard does.
func (b *browser) choose(label, option string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](control("field", label)+".element.focus()"), chromedp.KeyEvent(option))
}

// attach picks a file in the picker with this label.
func (b *browser) attach(label, path string) {
	b.t.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.JSPath(control("field", label)+".element"), []string{path}))
}
