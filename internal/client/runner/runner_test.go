package runner

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestSecretsAreRemovedUnlessNamedOrNeeded(t *testing.T) {
	plain := []string{
		"PATH=/usr/bin", "HOME=/home/dev", "PWD=/home/dev/shop", "LANG=C.UTF-8", "GIT_AUTHOR_NAME=Dev", "GOPATH=/home/dev/go",
		"KEYBOARD=de", "DATABASE_URL=postgres://localhost/shop", "GIT_CONFIG_KEY_0=core.pager", "TOKENIZERS_PARALLELISM=false",
	}
	secret := []string{
		"GITHUB_TOKEN=a", "npm_token=a", "PGPASSWORD=a", "MYSQL_PWD=a", "STRIPE_SECRET_KEY=a", "SSH_AUTH_SOCK=/run/agent", "GH_PAT=a",
		"REDIS_URL=redis://dev:s3cr3tpassw0rd@cache.example.com", "DEPLOY=ghp_" + strings.Repeat("a1B2", 9), "BELAY_TOKEN=a", "ODD NAME_KEY=a",
	}
	own := []string{"ANTHROPIC_API_KEY=a", "HTTPS_PROXY=http://dev:s3cr3tpassw0rd@proxy.example.com"}
	all := slices.Concat(plain, secret, own, []string{"SHOP_TEST_KEY=a"})

	env, hidden := environment(all, []string{" shop_* "}, []string{"ANTHROPIC_*"})
	if want := slices.Concat(plain, own, []string{"SHOP_TEST_KEY=a"}); !slices.Equal(env, want) {
		t.Errorf("the program gets %q, want %q", env, want)
	}
	if !slices.Equal(hidden, []string{"ANTHROPIC_API_KEY", "HTTPS_PROXY"}) {
		t.Errorf("hidden from its shells: %q", hidden)
	}
	if env, _ := environment(all, nil, nil); !slices.Equal(env, plain) {
		t.Errorf("a shell gets %q", env)
	}
	if env, _ := environment(all, nil, []string{"*"}); slices.Contains(env, "BELAY_TOKEN=a") || slices.Contains(env, "ODD NAME_KEY=a") {
		t.Errorf("a program that may need any key gets %q", env)
	}
}

func TestOnlyTheProvidersWordsMakeAUsageLimit(t *testing.T) {
	for failure, want := range map[programFailure]bool{
		{words: "You've hit your usage limit."}:            true,
		{words: `429 {"type":"rate_limit_error"}`}:         true,
		{words: "RESOURCE_EXHAUSTED"}:                      true,
		{resets: time.Unix(1, 0)}:                          true,
		{words: "I added the usage limit.", isReply: true}: false,
		{words: "Segmentation fault"}:                      false,
	} {
		if failure.isUsageLimit() != want {
			t.Errorf("%+v: want %v", failure, want)
		}
	}
}

func TestATailKeepsWholeLines(t *testing.T) {
	var output tail
	for range 500 {
		_, _ = output.Write([]byte("a line of output\n"))
	}
	if got := output.String(); len(got) > tailBytes || !strings.HasPrefix(got, "a line") || !strings.HasSuffix(got, "output") {
		t.Errorf("the tail is %q", got)
	}
}

func TestTheTerminalGetsOnePlainLine(t *testing.T) {
	var screen strings.Builder
	(&Runner{Out: &screen}).say("SHOP-1", "Taken: %s", "Fix\n\x1b[2Jthe cart")
	if got := screen.String(); !strings.HasSuffix(got, `SHOP-1  Taken: Fix \x1b[2Jthe cart`+"\n") {
		t.Errorf("the terminal shows %q", got)
	}
	for d, want := range map[time.Duration]string{time.Hour: "1h", 90 * time.Minute: "1h30m", 70 * time.Second: "1m10s", 10 * time.Minute: "10m"} {
		if span(d) != want {
			t.Errorf("%v reads %q", d, span(d))
		}
	}
}
