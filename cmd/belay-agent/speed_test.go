package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/internal/client/files"
)

// BenchmarkHook times the whole process, from its start to its exit, in turns
// with an empty Go program. The target is a median of 5 ms, connected and
// logging, and 15 ms when the guard must ask git.
func BenchmarkHook(b *testing.B) {
	w := connectedWorld(b)
	source, empty := filepath.Join(w.home, "empty.go"), filepath.Join(w.home, "empty")
	w.must(files.Put(source, "package main\nfunc main() {}\n"))
	w.must(build(empty, source))
	w.put("web/long.js", strings.Repeat("const line = 1\n", 1000)+"last\n")
	w.commit()
	w.streaming()

	for _, test := range []struct {
		name string
		on   machine
		call fields
	}{
		{"shell", w.machine, bash("go test ./... 2>&1 | tail -20")},
		{"edit", w.machine, tool("Edit", fields{"file_path": w.path("web/long.js"), "old_string": "last", "new_string": "final"})},
		{"read", w.machine, tool("Read", fields{"file_path": w.path("web/long.js")})},
		{"git", w.machine, bash("rm -r web")},
		{"unconnected", newMachine(b), bash("go test ./... 2>&1 | tail -20")},
	} {
		b.Run(test.name, func(b *testing.B) {
			m, input := test.on, filepath.Join(w.home, "input.json")
			m.before(test.call).answers("")
			var hook, baseline []time.Duration
			for b.Loop() {
				m.must(files.Put(input, m.payload("PreToolUse", test.call, fields{"tool_use_id": time.Now().String()})))
				hook = append(hook, m.timed(input, client(), "hook", "claude-code"))
				baseline = append(baseline, m.timed(input, empty))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMillis(hook), "hook-ms")
			b.ReportMetric(medianMillis(baseline), "empty-ms")
		})
	}
}

func (m machine) timed(input, program string, args ...string) time.Duration {
	file, err := os.Open(input)
	m.must(err)
	defer file.Close()
	command := m.command(program, args...)
	command.Stdin = file
	start := time.Now()
	m.must(command.Run())
	return time.Since(start)
}

func medianMillis(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
