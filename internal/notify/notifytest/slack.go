package notifytest

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gorilla/websocket"
)

// The only tokens that Slack takes.
const (
	SlackBotToken = "xoxb-for-tests"
	SlackAppToken = "xapp-for-tests"
)

// SlackMessage is one of the app's messages as it stands now.
type SlackMessage struct {
	// Channel is as the app named it: a channel's id, or a person's.
	Channel string
	Text    string
}

// Slack stands in for the Web API and Socket Mode.
type Slack struct {
	fake
	URL string

	messages []SlackMessage
	sockets  chan *websocket.Conn
	socket   *websocket.Conn
}

// StartSlack runs until the test ends.
func StartSlack(t testing.TB, clock func() time.Time) *Slack {
	f := &Slack{fake: fake{t: t, clock: clock}, sockets: make(chan *websocket.Conn, 10)}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /apps.connections.open", f.open)
	mux.HandleFunc("GET /socket", f.connect)
	mux.HandleFunc("POST /chat.postMessage", f.write)
	mux.HandleFunc("POST /chat.update", f.write)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	f.URL = server.URL
	return f
}

func refuseToken(w http.ResponseWriter) {
	reply(w, http.StatusOK, object{"ok": false, "error": "invalid_auth"})
}

func (f *Slack) open(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+SlackAppToken {
		refuseToken(w)
		return
	}
	reply(w, http.StatusOK, object{"ok": true, "url": "ws://" + r.Host + "/socket"})
}

func (f *Slack) connect(w http.ResponseWriter, r *http.Request) {
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	if socket, err := upgrader.Upgrade(w, r, nil); err == nil && socket.WriteJSON(object{"type": "hello"}) == nil {
		f.sockets <- socket
	}
}

func (f *Slack) write(w http.ResponseWriter, r *http.Request) {
	if cmp.Or(r.FormValue("token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) != SlackBotToken {
		refuseToken(w)
		return
	}
	text := r.FormValue("text")
	f.require(text != "" && utf8.RuneCountInString(text) < 4000, "a text has 1 to 3,999 characters")
	f.require(!strings.ContainsAny(text, "<>") && r.FormValue("link_names") == "" && r.FormValue("parse") == "none", "nobody is mentioned")
	f.require(r.FormValue("unfurl_links") == "false" && r.FormValue("unfurl_media") == "false", "previews are off")
	f.require(!strings.Contains(r.FormValue("blocks")+r.FormValue("attachments"), "{"), "there is no button")
	if f.refuses(w, r) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	// Slack answers with the channel's id, and an edit must name that.
	number, err := strconv.Atoi(r.FormValue("ts"))
	if err != nil {
		number = len(f.messages)
		f.messages = append(f.messages, SlackMessage{Channel: r.FormValue("channel")})
	}
	message := &f.messages[number]
	f.require(err != nil || r.FormValue("channel") == "ID-OF-"+message.Channel, "an edit names the channel by its id")
	f.pace(message.Channel)
	message.Text = text
	reply(w, http.StatusOK, object{"ok": true, "channel": "ID-OF-" + message.Channel, "ts": strconv.Itoa(number)})
}

// Messages returns the texts in a channel, or to a person, oldest first.
func (f *Slack) Messages(channel string) (texts []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, message := range f.messages {
		if message.Channel == channel {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

func (f *Slack) send(envelope object) {
	f.t.Helper()
	if f.socket == nil {
		Await(f.t, "a Socket Mode connection", func() bool { return len(f.sockets) > 0 })
		f.socket = <-f.sockets
	}
	if err := f.socket.WriteJSON(envelope); err != nil {
		f.t.Fatal(err)
	}
}

// Command types /belay and the words in a channel, and returns the reply, which
// must be private. The names of the person and the channel are their ids in lower case.
func (f *Slack) Command(user, channel, words string) string {
	f.t.Helper()
	f.send(object{"type": "slash_commands", "envelope_id": words, "accepts_response_payload": true, "payload": object{
		"team_id": "T1", "user_id": user, "user_name": strings.ToLower(user), "command": "/belay", "text": words, "is_enterprise_install": "false",
		"channel_id": channel, "channel_name": strings.ToLower(channel),
	}})
	var ack struct {
		Envelope string `json:"envelope_id"`
		Payload  struct {
			Text string
			Type string `json:"response_type"`
		}
	}
	if err := cmp.Or(f.socket.SetReadDeadline(time.Now().Add(patience)), f.socket.ReadJSON(&ack)); err != nil {
		f.t.Fatal(err)
	}
	f.require(ack.Envelope == words && ack.Payload.Type == "ephemeral", "each envelope is acknowledged, in private")
	return ack.Payload.Text
}

// Disconnect asks the app to connect anew, as Slack does every few hours.
func (f *Slack) Disconnect() {
	f.t.Helper()
	f.send(object{"type": "disconnect", "reason": "refresh_requested"})
	f.socket = nil
}
