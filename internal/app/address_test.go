package app_test

import (
	"strings"
	"testing"

	"belay/internal/app"
)

func TestOnlyAHostAndPortIsAnAddressToListenOn(t *testing.T) {
	for given, want := range map[string]string{
		"\t127.0.0.1:8080\r": "127.0.0.1:8080", ":8080": ":8080", "[::1]:0": "[::1]:0",
		"": "", "8080": "", "localhost": "", "localhost:": "", "localhost:99999": "", "http://localhost:8080": "",
	} {
		if got, err := app.CleanAddr(given); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q and %v, want %q", given, got, err, want)
		}
	}
}

func TestABusyPortSaysWhatToDo(t *testing.T) {
	first, err := app.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	if _, err := app.Listen(first.Addr().String()); err == nil || !strings.Contains(err.Error(), "stop it, or choose another port") {
		t.Errorf("a busy port gives %v", err)
	}
}
