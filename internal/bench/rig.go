package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	"belay/internal/accounts"
	"belay/internal/api"
)

const (
	ownerEmail  = "owner@example.com"
	projectPath = "/p/acme/shop"
)

// rig is the programs under test and the ways into them.
type rig struct {
	ctx context.Context
	// dir holds the programs, the data and the agent's home.
	dir, addr string
	server    *exec.Cmd
	serverLog bytes.Buffer
	// light costs the shared cores less than net/http would.
	light fasthttp.Client

	cookie  string
	account accounts.SetupResult
	seeded
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) build() {
	log.Print("building")
	r.dir = must(os.MkdirTemp("", "belay-bench-"))
	check(os.WriteFile(r.path("empty.go"), []byte("package main\nfunc main() {}\n"), 0o600))
	for name, source := range map[string]string{"belay": ".", "belay-agent": "./cmd/belay-agent", "empty": r.path("empty.go")} {
		build := exec.CommandContext(r.ctx, "go", "build", "-o", r.path(name), source)
		if name != "belay" {
			build.Env = append(os.Environ(), "CGO_ENABLED=0")
		}
		output(build)
	}
}

func output(command *exec.Cmd) []byte {
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		failf("%s: %w", command, err)
	}
	return printed
}

func (r *rig) belay(args ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, r.path("belay"), append(args, "--addr", r.addr, "--data", r.path("data"))...)
	command.Env = []string{"PATH=" + r.dir}
	return command
}

// startServer returns once the server answers.
func (r *rig) startServer(flags ...string) {
	r.server = r.belay(append([]string{"serve"}, flags...)...)
	r.server.Stderr = &r.serverLog
	check(r.server.Start())
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(time.Millisecond) {
		if status, _, err := r.light.Get(nil, "http://"+r.addr+"/healthz"); err == nil && status == http.StatusOK {
			return
		}
	}
	failf("the server did not start")
}

func (r *rig) stopServer() {
	if r.server != nil && r.server.Process != nil {
		_ = r.server.Process.Signal(os.Interrupt)
		_ = r.server.Wait()
	}
	r.light.CloseIdleConnections()
}

// close prints what the server complained of.
func (r *rig) close() {
	r.stopServer()
	for line := range strings.Lines(r.serverLog.String()) {
		if !strings.Contains(line, "level=INFO") {
			log.Print("the server said: ", line)
		}
	}
	_ = os.RemoveAll(r.dir)
}

// setUp adds an agent to the project, and gives a way in.
func (r *rig) setUp() accounts.SetupResult {
	return decoded[accounts.SetupResult](output(r.belay("setup", "--email", ownerEmail, "--project", "Shop", "--json")))
}

func (r *rig) signIn() {
	r.account = r.setUp()
	browser := http.Client{Jar: must(cookiejar.New(nil))}
	response, err := browser.Get(r.account.SignInURL)
	check(err)
	check(response.Body.Close())
	for _, cookie := range browser.Jar.Cookies(response.Request.URL) {
		r.cookie += cookie.String() + "; "
	}
}

// request goes with a token to the API, and otherwise as the owner's browser.
func (r *rig) request(method, path, token string, body []byte) (status int, reply []byte) {
	check(r.ctx.Err())
	request, response := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(request)
	defer fasthttp.ReleaseResponse(response)
	if token == "" {
		request.Header.Set("Cookie", r.cookie)
		request.Header.SetContentType("application/x-www-form-urlencoded")
	} else {
		request.Header.Set("Authorization", "Bearer "+token)
		path = api.Prefix + path
	}
	request.Header.SetMethod(method)
	request.SetRequestURI("http://" + r.addr + path)
	request.SetBody(body)
	check(r.light.Do(request, response))
	return response.StatusCode(), append([]byte(nil), response.Body()...)
}

// send makes a request that must succeed.
func (r *rig) send(method, path, token string, body []byte) []byte {
	status, reply := r.request(method, path, token, body)
	if status >= http.StatusBadRequest || (method == http.MethodGet && status != http.StatusOK) {
		failf("%s %s: status %d: %.300s", method, path, status, reply)
	}
	return reply
}

// offer posts what a ceiling may refuse, and reports whether it was taken.
func (r *rig) offer(path, token string, body []byte) bool {
	status, reply := r.request(http.MethodPost, path, token, body)
	if status >= http.StatusBadRequest && status != http.StatusTooManyRequests {
		failf("POST %s: status %d: %.300s", path, status, reply)
	}
	return status != http.StatusTooManyRequests
}

// open asks for a path and leaves the reply to be read.
func (r *rig) open(path, header string) net.Conn {
	conn := must(net.Dial("tcp", r.addr))
	check(conn.SetDeadline(time.Now().Add(10 * time.Minute)))
	must(fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n%s\r\n\r\n", path, r.addr, header))
	return conn
}

func (r *rig) page(path string) []byte { return r.send(http.MethodGet, path, "", nil) }

func post[Body any](r *rig, path, token string, body Body) []byte {
	return r.send(http.MethodPost, path, token, must(json.Marshal(body)))
}

func decoded[Reply any](content []byte) (reply Reply) {
	check(json.Unmarshal(content, &reply))
	return reply
}

// memory is the server's resident set.
func (r *rig) memory() string {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", r.server.Process.Pid)))
	kilobytes := must(strconv.Atoi(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1])))
	return fmt.Sprintf("%d MiB", kilobytes>>10)
}
