package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/conversation"
	"belay/internal/client/remote"
)

const newsTimeout = 3 * time.Second

var (
	errNoTask = errors.New("this conversation holds no task; call next_task first")
	// errTaken is for a claim that is known to be lost without the server saying so.
	errTaken = &remote.Error{Code: api.ClaimLost}
)

// session is a conversation on one connection.
type session struct {
	connection   *connection.Connection
	conversation *conversation.Conversation
	// attempt is set under a runner, which then holds the claim and ends it.
	attempt *conversation.Attempt
	dir     string
	program adapter.Program
	pace    Pace
	// client repeats a failed request; hasty does not.
	client, hasty *remote.Client

	// claiming is held while the claim may change hands, so that a renewal
	// neither takes back nor mourns a task that was just handed in.
	claiming sync.Mutex
	// reading is held while news is fetched, so that each item is told once.
	reading sync.Mutex
	// limiting is held while limits are fetched, so that older ones never follow newer.
	limiting sync.Mutex

	mutex sync.Mutex // guards the rest
	task  string
	// watched is the task whose news is due: the one held, or just handed in.
	watched string
	cursor  int64
	notice  string
	// overrun is the task that was just delivered over its budget.
	overrun      string
	lastQuestion int64
	told         map[int64]bool // questions whose answer the agent has
	// unconfirmed holds the idempotency keys of writes that got no reply.
	unconfirmed map[string]string
}

func (s *Server) open(c *connection.Connection) (*session, error) {
	client, err := c.Dial()
	if err != nil {
		return nil, err
	}
	client.Conversation = s.id
	opened := &session{
		connection: c, dir: s.Dir, program: s.Program, pace: s.Pace, client: client.Patient(s.Pace.Retry), hasty: client,
		told: map[int64]bool{}, unconfirmed: map[string]string{},
	}
	switch opened.attempt, err = conversation.Attempted(c); {
	case opened.attempt != nil:
		a := opened.attempt
		opened.conversation, opened.task, opened.watched, opened.cursor = &a.Conversation, a.Task, a.Task, a.Cursor
	case err == nil:
		opened.conversation, err = conversation.Begin(c, s.id, s.Session)
	}
	return opened, err
}

func (s *session) close() {
	if s.attempt == nil {
		_ = s.conversation.End() // a later sweep removes what is left
	}
}

func (s *session) held() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.task
}

// about returns the task that the agent named, or else the one it holds.
func (s *session) about(named string) (string, error) {
	if task := cmp.Or(strings.ToUpper(strings.TrimSpace(named)), s.held()); task != "" {
		return task, nil
	}
	return "", errNoTask
}

// hold notes that the conversation holds a task, and has been told all of it.
func (s *session) hold(task api.Task) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.task != task.Key {
		s.lastQuestion, s.overrun = 0, ""
	}
	s.task, s.watched, s.cursor = task.Key, task.Key, task.Cursor
	for _, question := range task.Questions {
		if question.State == api.QuestionOpen {
			s.lastQuestion = question.ID
		}
	}
	return errors.Join(s.conversation.Limit(task.Limits), s.conversation.Hold(task.Key))
}

// letGo notes that the conversation handed its task in.
func (s *session) letGo() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.task = ""
	return s.conversation.Hold("")
}

// renew keeps the claim, and the limits current while the agent uses only other tools.
func (s *session) renew(ctx context.Context) {
	s.claiming.Lock()
	defer s.claiming.Unlock()
	if task := s.held(); task != "" && s.attempt == nil {
		err := s.hasty.Renew(ctx, task)
		if err == nil {
			err = s.refreshLimits(ctx, task)
		}
		s.checkClaim(task, err)
	}
}

// checkClaim sees to it that an agent that lost its task is told to stop: by
// the next reply, or by the hook if the agent uses another tool first.
func (s *session) checkClaim(task string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if remote.Code(err) != api.ClaimLost || s.task != task {
		return
	}
	s.task, s.watched = "", ""
	s.notice = "Stop working on " + task + ": this conversation no longer holds it. Leave the files as they are"
	// Should these fail, the next reply still tells.
	_ = errors.Join(s.conversation.Hold(""), s.conversation.Stop(s.notice))
}

func (s *session) takeNotice() (notice string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if notice, s.notice = s.notice, ""; notice == "" {
		return ""
	}
	_ = s.conversation.Stop("") // at worst the agent is told twice
	return notice + "."
}

// write sends a change under an idempotency key. If no reply comes, the key is
// kept, so that the agent's own repeat of the call doubles nothing either.
func write[Body any](s *session, task string, body Body, send func(key string) error) error {
	what := fmt.Sprintf("%s %#v", task, body)
	s.mutex.Lock()
	key := cmp.Or(s.unconfirmed[what], rand.Text())
	delete(s.unconfirmed, what)
	s.mutex.Unlock()

	err := send(key)
	if !remote.Transient(err) {
		s.checkClaim(task, err)
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.unconfirmed[what] = key
	return fmt.Errorf("%w; it is safe to repeat this exact call", err)
}

// news returns what others wrote on the task since the agent was last told. If
// that cannot be fetched, it comes with a later reply.
func (s *session) news(ctx context.Context) string {
	s.reading.Lock()
	defer s.reading.Unlock()
	s.mutex.Lock()
	task, cursor := s.watched, s.cursor
	s.mutex.Unlock()
	if task == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, newsTimeout)
	defer cancel()
	news, err := s.hasty.News(ctx, task, cursor)
	if news.Edited {
		err = s.refreshLimits(ctx, task)
	}
	s.checkClaim(task, err)

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err != nil || s.watched != task {
		return ""
	}
	s.watched, s.cursor = s.task, max(s.cursor, news.Cursor)
	news.Settled = slices.DeleteFunc(news.Settled, func(q api.Question) bool { return s.told[q.ID] })
	return describeNews(task, news)
}
