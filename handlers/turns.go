package handlers

import (
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/limit"
)

// restFactor leaves a token that floods about a quarter of the time.
const restFactor = 3

type turn struct {
	sync.Mutex
	// took is how long the token's last request did.
	took time.Duration
}

// inTurn takes a token's requests one at a time, and rests before one that came
// while another was under way. The client never sends such, and a flood of large
// batches would otherwise stand ahead of everyone else's writes.
func inTurn(next func(*fiber.Ctx, access.Scope) error) func(*fiber.Ctx, access.Scope) error {
	var turns limit.Each[turn]
	return func(c *fiber.Ctx, in access.Scope) error {
		own := turns.Of(in.Token, func() *turn { return new(turn) })
		if !own.TryLock() {
			own.Lock()
			time.Sleep(min(restFactor*own.took, time.Second/10))
		}
		defer own.Unlock()
		began := time.Now()
		err := next(c, in)
		own.took = time.Since(began)
		return err
	}
}
