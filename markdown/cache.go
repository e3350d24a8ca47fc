package markdown

import (
	"crypto/sha256"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A live page shows the same texts again at every change, so the latest
// keptBytes of HTML are kept. Each text counts entryBytes more, for its bookkeeping.
const (
	keptBytes  = 4 << 20
	entryBytes = 200
)

type digest = [sha256.Size]byte

type cache struct {
	mu    sync.Mutex
	html  *simplelru.LRU[digest, string]
	bytes int
}

func newCache() *cache {
	c := new(cache)
	// The one error is for a size that is not positive.
	c.html, _ = simplelru.NewLRU(math.MaxInt, func(_ digest, html string) { c.bytes -= len(html) + entryBytes })
	return c
}

// of returns the source's HTML, from render if it is not kept.
func (c *cache) of(source string, render func(source string) string) string {
	key := sha256.Sum256([]byte(source))
	c.mu.Lock()
	html, isKept := c.html.Get(key)
	c.mu.Unlock()
	if !isKept {
		html = render(source)
		c.keep(key, html)
	}
	return html
}

func (c *cache) keep(key digest, html string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.html.Contains(key) {
		return
	}
	c.html.Add(key, html)
	for c.bytes += len(html) + entryBytes; c.bytes > keptBytes; {
		c.html.RemoveOldest()
	}
}
