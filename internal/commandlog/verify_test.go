package commandlog_test

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"belay/db"
	"belay/internal/api"
	"belay/internal/commandlog"
)

const dropTriggers = "DROP TRIGGER command_log_no_update; DROP TRIGGER command_log_no_delete; DROP TRIGGER command_log_no_replace;"

func (l logged) verify(saved *commandlog.Head) (head commandlog.Head, err error) {
	err = db.Inspect(l.t.Context(), l.Config.DataDir, func(q *db.Queries) error {
		head, err = commandlog.Verify(l.t.Context(), q, saved)
		return err
	})
	return head, err
}

func (l logged) wantFault(saved *commandlog.Head, words string) {
	l.t.Helper()
	if _, err := l.verify(saved); err == nil || !strings.Contains(err.Error(), words) {
		l.t.Errorf("verifying gives %v, want %q", err, words)
	}
}

func TestTheFileRefusesChanges(t *testing.T) {
	l := start(t)
	l.record(calls("a", 3)...)
	for _, statement := range []string{
		"UPDATE command_log SET command = 'x'",
		"DELETE FROM command_log",
		"DELETE FROM command_log WHERE id = 3",
		"INSERT OR REPLACE INTO command_log SELECT * FROM command_log WHERE id = 3",
		"REPLACE INTO command_log SELECT * FROM command_log WHERE id = 1",
		"INSERT INTO command_log SELECT * FROM command_log WHERE true ON CONFLICT DO UPDATE SET command = 'x'",
	} {
		if err := l.tamper(statement); err == nil || !strings.Contains(err.Error(), "append-only") {
			t.Errorf("%s gives %v", statement, err)
		}
	}
	if head, err := l.verify(nil); err != nil || head.Length != 3 {
		t.Errorf("the head is %v, %v", head, err)
	}
}

func TestEveryColumnIsCovered(t *testing.T) {
	l := start(t)
	l.record(calls("a", 3)...)
	must(t, l.tamper(dropTriggers+"CREATE TABLE intact AS SELECT * FROM command_log"))
	words := regexp.MustCompile(`([a-z])([A-Z])`)
	for field := range reflect.TypeFor[db.CommandLog]().Fields() {
		column := strings.ToLower(words.ReplaceAllString(field.Name, "${1}_$2"))
		value := fmt.Sprintf("iif(typeof(%[1]s) = 'blob', zeroblob(32), coalesce(%[1]s, 0) || '1')", column)
		must(t, l.tamper(fmt.Sprintf("UPDATE command_log SET %s = %s WHERE id = 2", column, value)))
		l.wantFault(nil, "row 2 ")
		must(t, l.tamper("DELETE FROM command_log; INSERT INTO command_log SELECT * FROM intact"))
	}
	_, err := l.verify(nil)
	must(t, err)
}

func TestVerifyNamesTheFirstFault(t *testing.T) {
	for statement, fault := range map[string]string{
		"UPDATE command_log SET command = 'x' WHERE id IN (280, 290)":           `row 280 (event "a279") was edited`,
		"UPDATE command_log SET dir = dir || 'e', command = substr(command, 2)": "row 1 ",
		"DELETE FROM command_log WHERE id = 1":                                  "row 1 was removed",
		"DELETE FROM command_log WHERE id IN (7, 8, 20)":                        "row 7 was removed, and all up to row 8",
		"DELETE FROM command_log WHERE id = 300":                                "row 300 was removed",
		"DELETE FROM command_log":                                               "row 1 was removed, and all up to row 300",
		"UPDATE command_head SET length = 299":                                  "row 300 was added",
		"DROP TABLE command_log":                                                "no such table",
		`DROP INDEX command_log_news; CREATE INDEX command_log_news ON command_log (call_id) WHERE id = 0; PRAGMA writable_schema = on;
		 UPDATE sqlite_schema SET sql = replace(sql, 'id = 0', 'id > 0') WHERE name = 'command_log_news'`: "pages may not show them all",
	} {
		t.Run(fault, func(t *testing.T) {
			l := start(t)
			l.record(calls("a", 300)...)
			must(t, l.tamper(dropTriggers+statement))
			l.wantFault(nil, fault)
		})
	}
}

func TestSearchesGoThroughSievesThatAreVerifiedToo(t *testing.T) {
	l := start(t)
	l.record(call("old", "drop table orders"))
	for batch := range 11 { // too many calls to search one by one
		l.record(calls(fmt.Sprint("b", batch, "-"), api.MaxEvents)...)
		l.MoveClock(time.Minute)
	}
	l.record(call("new", "DROP TABLE carts"), news("old", api.Failed))
	must(t, l.Jobs.Tick(t.Context()))
	l.wantCommands("q=Drop+Table", "DROP TABLE carts", "drop table orders")
	l.wantCommands("q=drop&outcome=failed", "drop table orders")
	_, err := l.verify(nil)
	must(t, err)

	must(t, l.tamper("UPDATE command_sieves SET bits = zeroblob(64)"))
	l.wantCommands("q=Drop+Table", "DROP TABLE carts")
	l.wantFault(nil, "rows 1 to 2048 was changed")
	must(t, l.tamper("UPDATE command_head SET sieved = 9000"))
	l.wantFault(nil, "yet to come")
}

func TestLaterRowsDoNotHideARemovedTail(t *testing.T) {
	l := start(t)
	l.record(calls("a", 3)...)
	must(t, l.tamper(dropTriggers+"DELETE FROM command_log WHERE id = 3"))
	l.record(calls("b", 3)...)
	l.wantFault(nil, "row 3 was removed")
}

func TestASavedHeadCatchesACutAndARewrite(t *testing.T) {
	l := start(t)
	l.record(calls("a", 5)...)
	head, err := l.verify(nil)
	must(t, err)
	var saved commandlog.Head
	must(t, saved.UnmarshalText([]byte(" "+strings.ToUpper(head.String())+"\r\n")))
	l.record(call("b", "ls"))
	_, err = l.verify(&saved)
	must(t, err)

	must(t, l.tamper(dropTriggers+`DELETE FROM command_log WHERE id > 3;
		UPDATE command_head SET length = 3, chain_hash = (SELECT chain_hash FROM command_log WHERE id = 3)`))
	_, err = l.verify(nil)
	must(t, err)
	l.wantFault(&saved, "row 4 was removed")
	l.record(calls("c", 5)...)
	l.wantFault(&saved, "does not match the saved head")
}

// A log that was written by any version must verify in every later one.
func TestTheChainsEncodingIsFixed(t *testing.T) {
	l := start(t)
	l.MoveClock(time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC).Sub(l.Config.Clock()))
	event := call("a", "make test")
	event.Task, event.Tool, event.Rule, event.Reason, event.Change = "SHOP-1", "Bash", "risky", "why", &api.Change{Files: 1}
	l.record(event, api.Event{ID: "b", Of: "a", Outcome: api.Failed, ExitCode: new(2), Approval: 7})
	if head, err := l.verify(nil); err != nil || head.String() != "2:9ec8017f625023bfe2beec1fd13f97da0e6f017728176446c178fd3e7dc9d72a" {
		t.Errorf("the head is %v, %v", head, err)
	}
}

func TestRowsOutliveWhatTheyName(t *testing.T) {
	l := start(t)
	l.record(call("a", "make test"))
	must(t, l.tamper("PRAGMA foreign_keys = on; DELETE FROM agents"))
	l.page("?agent=1").Shows("make test", "Agent 1", "A removed agent")
	must(t, l.tamper("PRAGMA foreign_keys = on; DELETE FROM orgs; DELETE FROM users"))
	if head, err := l.verify(nil); err != nil || head.Length != 1 {
		t.Errorf("the head is %v, %v", head, err)
	}
}
