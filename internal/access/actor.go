// Package access says who is acting, and what they may do in a project or an
// organisation. What an actor may not see does not exist for them.
package access

import "belay/db"

// Channel is the way by which an action came in.
type Channel int

// The channels.
const (
	Browser       Channel = iota + 1 // a signed-in person
	PersonalToken                    // a program acting for a person
	AgentToken
	Chat // a person's linked chat app
)

// Actor is whoever an operation runs for.
type Actor struct {
	Name string
	Via  Channel
	// User is the person, or the owner of the agent.
	User  db.ID
	Agent db.ID
	Token db.ID
	// Conversation tells apart the conversations that share an agent's token.
	Conversation string
	// RequestKey, when set, makes the operation safe to retry.
	RequestKey string
}

// Belay acts when time runs out.
var Belay = Actor{Name: "Belay"}

// Person is a user at a browser.
func Person(user db.User) Actor { return Actor{Name: user.Name, Via: Browser, User: user.ID} }

// IsAgent reports whether the actor came with an agent's token.
func (a Actor) IsAgent() bool { return a.Via == AgentToken }

// InPerson reports whether a person is acting, rather than a token.
func (a Actor) InPerson() bool { return a.Via == Browser || a.Via == Chat }

// IsExternal reports whether agents must treat the actor's text as coming from outside.
func (a Actor) IsExternal() bool { return a.Via == PersonalToken || a.Via == Chat }
