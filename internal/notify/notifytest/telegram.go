package notifytest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

// TelegramToken is the only token that Telegram takes.
const TelegramToken = "123456:bot-token-for-tests"

// TelegramMessage is one of the bot's messages as its chat shows it now.
type TelegramMessage struct {
	ID   int
	Chat int64
	Text string
	// Code holds the parts that are shown as code.
	Code    []string
	Buttons []Button
}

// Button is on a TelegramMessage.
type Button struct {
	Text string `json:"text"`
	Data string `json:"callback_data"`
}

// Telegram stands in for the Bot API.
type Telegram struct {
	fake
	URL string

	messages []TelegramMessage
	// updates are those that no later offset has confirmed.
	updates []object
	lastID  int
	answers map[string]string
}

// StartTelegram runs until the test ends.
func StartTelegram(t testing.TB, clock func() time.Time) *Telegram {
	f := &Telegram{fake: fake{t: t, clock: clock}, answers: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/", Answer(http.StatusUnauthorized, `{"ok":false,"error_code":401,"description":"Unauthorized"}`))
	for method, handle := range map[string]http.HandlerFunc{
		"getMe":      Answer(http.StatusOK, `{"ok":true,"result":{"id":123456,"is_bot":true,"username":"belay_test_bot"}}`),
		"getUpdates": f.getUpdates, "sendMessage": f.write, "editMessageText": f.write, "answerCallbackQuery": f.answer,
	} {
		mux.HandleFunc("POST /bot"+TelegramToken+"/"+method, handle)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	f.URL = server.URL
	return f
}

func (f *Telegram) getUpdates(w http.ResponseWriter, r *http.Request) {
	offset, _ := strconv.Atoi(r.FormValue("offset"))
	seconds, _ := strconv.Atoi(r.FormValue("timeout"))
	f.require(seconds <= 50, "a poll waits at most 50 s")
	updates := []object{}
	for end := time.Now().Add(time.Duration(seconds) * time.Second); len(updates) == 0 && time.Now().Before(end) && r.Context().Err() == nil; time.Sleep(5 * poll) {
		f.mu.Lock()
		f.updates = slices.DeleteFunc(f.updates, func(update object) bool { return update["update_id"].(int) < offset })
		updates = append(updates, f.updates...)
		f.mu.Unlock()
	}
	reply(w, http.StatusOK, object{"ok": true, "result": updates})
}

var (
	mention = regexp.MustCompile(`@\w`)
	removed = regexp.MustCompile("[\r\u2028-\u202E\u030A\u0333\u033F]")
	spaced  = regexp.MustCompile("[\x00-\x09\x0B-\x1F]")
)

func (f *Telegram) write(w http.ResponseWriter, r *http.Request) {
	message := f.read(r)
	if f.refuses(w, r) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	// A reply to what a person has just written, which has no entities, may come in a burst.
	if r.FormValue("entities") != "" {
		f.pace(r.FormValue("chat_id"))
	}
	if message.ID == 0 {
		message.ID = len(f.messages) + 1
		f.messages = append(f.messages, message)
	}
	f.require(f.messages[message.ID-1].Chat == message.Chat, "a message is edited in its own chat")
	f.messages[message.ID-1] = message
	reply(w, http.StatusOK, object{"ok": true, "result": object{"message_id": message.ID, "date": 1, "chat": object{"id": message.Chat}}})
}

// read checks a message, and alters its text as Telegram does.
func (f *Telegram) read(r *http.Request) (message TelegramMessage) {
	message.Chat, _ = strconv.ParseInt(r.FormValue("chat_id"), 10, 64)
	message.ID, _ = strconv.Atoi(r.FormValue("message_id"))
	alter := func(text string) string { return spaced.ReplaceAllString(removed.ReplaceAllString(text, ""), " ") }
	message.Text = alter(r.FormValue("text"))
	units := utf16.Encode([]rune(r.FormValue("text")))
	f.require(len(units) >= 1 && len(units) <= 4096, "a text has 1 to 4,096 characters")
	f.require(r.FormValue("parse_mode") == "", "no markup is parsed")
	f.require(strings.Contains(r.FormValue("link_preview_options"), `"is_disabled":true`), "previews are off")

	var entities []struct {
		Type           string
		Offset, Length int
	}
	var markup struct {
		Rows [][]Button `json:"inline_keyboard"`
	}
	f.require(r.FormValue("entities") == "" || json.Unmarshal([]byte(r.FormValue("entities")), &entities) == nil, "entities are JSON")
	f.require(r.FormValue("reply_markup") == "" || json.Unmarshal([]byte(r.FormValue("reply_markup")), &markup) == nil, "a keyboard is JSON")
	for _, entity := range entities {
		f.require(entity.Length > 0, "no entity is empty")
		if span := units[entity.Offset : entity.Offset+entity.Length]; entity.Type == "pre" || entity.Type == "code" {
			message.Code = append(message.Code, alter(string(utf16.Decode(span))))
			clear(span)
		}
	}
	f.require(!mention.MatchString(string(utf16.Decode(units))), "nobody is mentioned")
	message.Buttons = slices.Concat(markup.Rows...)
	for _, button := range message.Buttons {
		f.require(button.Text != "" && button.Data != "" && len(button.Data) <= 64, "a button has words, and 1 to 64 bytes of data")
	}
	return message
}

func (f *Telegram) answer(w http.ResponseWriter, r *http.Request) {
	f.require(len(utf16.Encode([]rune(r.FormValue("text")))) <= 200, "an answer to a press has at most 200 characters")
	f.mu.Lock()
	defer f.mu.Unlock()
	f.answers[r.FormValue("callback_query_id")] = r.FormValue("text")
	reply(w, http.StatusOK, object{"ok": true, "result": true})
}

// Messages returns what the bot has sent to a chat, oldest first.
func (f *Telegram) Messages(chat int64) []TelegramMessage {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.messages), func(message TelegramMessage) bool { return message.Chat != chat })
}

// AwaitMessage returns the chat's newest message with these words, once there is one.
func (f *Telegram) AwaitMessage(chat int64, words string) (found TelegramMessage) {
	f.t.Helper()
	Await(f.t, "a Telegram message with "+words, func() bool {
		for _, message := range f.Messages(chat) {
			if strings.Contains(message.Text, words) {
				found = message
			}
		}
		return found.ID != 0
	})
	return found
}

func (f *Telegram) queue(kind string, content object) (id string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lastID++
	content["id"] = strconv.Itoa(f.lastID)
	f.updates = append(f.updates, object{"update_id": f.lastID, kind: content})
	return strconv.Itoa(f.lastID)
}

// Say writes to the bot and returns its reply. A chat below zero is a group,
// in which the person with the opposite id writes.
func (f *Telegram) Say(chat int64, text string) string {
	f.t.Helper()
	return f.Reply(TelegramMessage{Chat: chat}, text)
}

// Reply is Say in reply to one of the bot's messages.
func (f *Telegram) Reply(to TelegramMessage, text string) string {
	f.t.Helper()
	before := len(f.Messages(to.Chat))
	message := object{
		"date": 1, "text": text, "chat": object{"id": to.Chat, "type": "private"},
		"from": object{"id": max(to.Chat, -to.Chat), "username": "person" + strconv.FormatInt(to.Chat, 10)},
	}
	if to.Chat < 0 {
		message["chat"] = object{"id": to.Chat, "type": "group"}
	}
	if to.ID != 0 {
		message["reply_to_message"] = object{"message_id": to.ID, "date": 1, "chat": message["chat"]}
	}
	f.queue("message", message)
	Await(f.t, "the bot's reply", func() bool { return len(f.Messages(to.Chat)) > before })
	return f.Messages(to.Chat)[before].Text
}

// Press presses a message's button, and returns the bot's answer.
func (f *Telegram) Press(message TelegramMessage, label string) string {
	f.t.Helper()
	i := slices.IndexFunc(message.Buttons, func(button Button) bool { return button.Text == label })
	if i < 0 {
		f.t.Fatalf("no button %q on %+v", label, message)
	}
	return f.PressData(message.Chat, message.Buttons[i].Data)
}

// PressData is Press by any person with any data, as a changed app could send it.
func (f *Telegram) PressData(person int64, data string) (answer string) {
	f.t.Helper()
	id := f.queue("callback_query", object{"from": object{"id": person}, "data": data})
	Await(f.t, "the answer to a press", func() (ok bool) {
		f.mu.Lock()
		defer f.mu.Unlock()
		answer, ok = f.answers[id]
		return ok
	})
	return answer
}
