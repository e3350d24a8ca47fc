package apptest

import (
	"bufio"
	"context"
	"maps"
	"net/http"
	"strings"
)

// Stream is an open response of server-sent events.
type Stream struct {
	lines *bufio.Scanner
	s     *Server
}

// Stream opens the events at a path. They end with the test.
func (c caller) Stream(path string) *Stream {
	s := c.server
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), settleLimit)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+path, http.NoBody)
	s.must(err)
	maps.Copy(request.Header, c.Header)
	response, err := c.HTTP.Do(request)
	s.must(err)
	s.t.Cleanup(func() {
		response.Body.Close()
		cancel()
	})
	return &Stream{bufio.NewScanner(response.Body), s}
}

// Next waits for an event and returns its name and data, or nothing once the server ends the stream.
func (e *Stream) Next() (name, data string) {
	e.s.t.Helper()
	for e.lines.Scan() {
		switch field, value, _ := strings.Cut(e.lines.Text(), ": "); field {
		case "event":
			name = value
		case "data":
			return name, value
		}
	}
	e.s.must(e.lines.Err())
	return "", ""
}
