// Package live tells open pages and waiting agents that something changed. It
// carries no data: a listener reads the database again, with its own rights.
package live

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"belay/db"
)

// Topic is a kind of thing that changes. Pages name topics in data-live.
type Topic string

// The topics.
const (
	Tasks     Topic = "tasks"
	Feed      Topic = "feed"
	Questions Topic = "questions"
	Approvals Topic = "approvals"
	Commands  Topic = "commands"
	Agents    Topic = "agents"
	Documents Topic = "documents"
	Costs     Topic = "costs"
	// Rules is what a project's agents work under: its profile and their tokens.
	Rules Topic = "rules"
	// People is who is signed in and who may see what. It is a topic of
	// the person to tell, so that nobody hears of strangers' changes.
	People Topic = "people"
	// Notices is a person's notification centre, and Contacts the ways to reach
	// them. They are topics of the person too.
	Notices  Topic = "notices"
	Contacts Topic = "contacts"
	// Outbox is what waits to be sent. It is a topic of nothing.
	Outbox Topic = "outbox"
)

// Key is a topic of one project, or of one person where the topic says so.
type Key struct {
	Of    db.ID
	Topic Topic
}

// Hub connects changes with their listeners. A slow listener delays nobody:
// the changes that it has not taken yet are folded together.
type Hub struct {
	mu        sync.Mutex
	listeners map[Key]map[*Listener]struct{}
	closed    chan struct{}
}

// NewHub returns a hub with no listeners.
func NewHub() *Hub {
	return &Hub{listeners: map[Key]map[*Listener]struct{}{}, closed: make(chan struct{})}
}

// Close tells every listener that the server is shutting down.
func (h *Hub) Close() { close(h.closed) }

// Closed is closed when the server is shutting down.
func (h *Hub) Closed() <-chan struct{} { return h.closed }

// Announce tells the listeners once tx has committed.
func (h *Hub) Announce(tx *db.Tx, of db.ID, topics ...Topic) {
	tx.AfterCommit(func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, topic := range topics {
			for listener := range h.listeners[Key{of, topic}] {
				listener.topics[topic] = struct{}{}
				select {
				case listener.changed <- struct{}{}:
				default:
				}
			}
		}
	})
}

// Listener collects changes until it is closed.
type Listener struct {
	hub     *Hub
	keys    []Key
	topics  map[Topic]struct{}
	changed chan struct{}
}

// Listen starts collecting. Listen first and read after, and no change is missed.
func (h *Hub) Listen(keys ...Key) *Listener {
	listener := &Listener{hub: h, keys: keys, topics: map[Topic]struct{}{}, changed: make(chan struct{}, 1)}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, key := range keys {
		if h.listeners[key] == nil {
			h.listeners[key] = map[*Listener]struct{}{}
		}
		h.listeners[key][listener] = struct{}{}
	}
	return listener
}

// Changed receives when there is something to Take.
func (l *Listener) Changed() <-chan struct{} { return l.changed }

// Take returns the topics that changed since the last call.
func (l *Listener) Take() []Topic {
	l.hub.mu.Lock()
	defer l.hub.mu.Unlock()
	topics := slices.Sorted(maps.Keys(l.topics))
	clear(l.topics)
	return topics
}

// Close stops collecting.
func (l *Listener) Close() {
	l.hub.mu.Lock()
	defer l.hub.mu.Unlock()
	for _, key := range l.keys {
		delete(l.hub.listeners[key], l)
		if len(l.hub.listeners[key]) == 0 {
			delete(l.hub.listeners, key)
		}
	}
}

// Await calls check now and after each change, until it is done or fails, the
// wait is over, or the server shuts down. It is the core of a long poll.
func (h *Hub) Await(ctx context.Context, wait time.Duration, keys []Key, check func() (done bool, err error)) error {
	listener := h.Listen(keys...)
	defer listener.Close()
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for {
		if done, err := check(); done || err != nil {
			return err
		}
		select {
		case <-listener.changed:
		case <-ctx.Done():
			return nil
		case <-h.closed:
			return nil
		}
	}
}
