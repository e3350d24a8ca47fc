//go:build e2e

package e2e

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// auditScript defines audit(onlyColours), which needs axe-core in the page.
//
//go:embed testdata/audit.js
var auditScript string

// screen is what a page is shown on.
type screen struct {
	width  int64
	scheme string
}

func (s screen) String() string { return fmt.Sprintf("%d-%s", s.width, s.scheme) }

var (
	lightPhone, darkPhone = screen{phoneScreen, "light"}, screen{phoneScreen, "dark"}
	lightWide, darkWide   = screen{wideScreen, "light"}, screen{wideScreen, "dark"}
)

// look checks that the page fits a phone and a wide screen.
func (b *browser) look(name string) {
	b.t.Helper()
	b.lookOn(lightPhone, name)
	b.lookOn(lightWide, name)
}

// lookOn checks that the page does not scroll sideways, and keeps a picture of
// it if BELAY_E2E_SCREENSHOTS names a folder.
func (b *browser) lookOn(s screen, name string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(s.width, 800))
	_, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: s.scheme}},
	})
	must(b.t, err)
	if needed := evaluate[int64](b, `document.documentElement.scrollWidth`); needed > s.width {
		b.t.Errorf("%s needs %d px on a screen of %d", name, needed, s.width)
	}
	if dir := os.Getenv("BELAY_E2E_SCREENSHOTS"); dir != "" {
		picture, err := try(b, chromedp.FullScreenshot(100))
		must(b.t, err)
		must(b.t, os.MkdirAll(dir, 0o755))
		must(b.t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%s.png", name, s)), picture, 0o644))
	}
}

// readAxe returns the source of axe-core, from where .ci/run installs it.
func readAxe(t *testing.T) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	must(t, err)
	dir := filepath.Join(cache, "belay-ci", "axe")
	source, err := os.ReadFile(filepath.Join(dir, "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		t.Fatalf("%v; install axe-core at the version that .ci/run names: npm install --prefix %s axe-core@VERSION", err, dir)
	}
	return string(source)
}

// audit looks at the page on every screen, and fails on a serious or critical
// finding of axe-core. All rules run once for each width, with every disclosure
// open. The other two screens differ only in colour, and show the page as it came.
func (b *browser) audit(axe, name string) {
	b.t.Helper()
	if !evaluate[bool](b, `"axe" in window`) {
		b.do(chromedp.Evaluate[chromedp.Void](axe + "\n" + auditScript))
	}
	check := func(s screen, onlyColours bool) {
		b.t.Helper()
		b.lookOn(s, name)
		for _, fault := range evaluate[[]string](b, fmt.Sprintf("audit(%t)", onlyColours)) {
			b.t.Errorf("%s on %s: %s", name, s, fault)
		}
	}
	check(darkPhone, true)
	check(lightWide, true)
	evaluate[int](b, `(window.opened = [...document.querySelectorAll("details:not([open])")]).map((d) => d.open = true).length`)
	check(lightPhone, false)
	check(darkWide, false)
	evaluate[int](b, `window.opened.map((d) => d.open = false).length`)
}
