package usage

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/files"
)

// progress is how much of a session the server has.
type progress struct {
	// Bytes are by transcript.
	Bytes map[string]int64 `json:"bytes"`
	Marks int              `json:"marks"`
}

// session is one pass over a session's folder.
type session struct {
	dir     string
	program adapter.Counting
	send    Send
	marks   timeline
	sent    progress
}

func deliverSession(ctx context.Context, dir string, program adapter.Counting, send Send) error {
	s := session{dir: dir, program: program, send: send}
	if s.readMarks(); len(s.marks) == 0 {
		return nil
	}
	// Without this file all is sent again, which does no harm.
	if s.sent, _ = files.Load[progress](filepath.Join(dir, progressFile)); s.sent.Bytes == nil {
		s.sent.Bytes = map[string]int64{}
	}
	for _, path := range s.transcripts() {
		if err := s.deliverTranscript(ctx, path); err != nil {
			return err
		}
	}
	for pauses := range slices.Chunk(s.marks.pausesFrom(s.sent.Marks), api.MaxReplies) {
		if err := send(ctx, api.Usage{Pauses: pauses}); err != nil {
			return err
		}
	}
	s.sent.Marks = len(s.marks)
	return s.saveProgress()
}

func (s *session) readMarks() {
	if marks := marksIn(files.Text(filepath.Join(s.dir, marksFile))); len(marks) > 0 {
		s.marks = marks
	}
}

func (s *session) saveProgress() error { return files.Save(filepath.Join(s.dir, progressFile), s.sent) }

func (s *session) transcripts() []string {
	paths := []string{filepath.Join(s.dir, ownTranscript)}
	for _, m := range s.marks {
		if filepath.IsAbs(m.Transcript) {
			paths = append(append(paths, m.Transcript), s.program.SubTranscripts(m.Session, m.Transcript)...)
		}
	}
	return paths
}

// deliverTranscript sends what was added since the last time. A transcript may
// be gone, or not there yet, and one that shrank was written anew.
func (s *session) deliverTranscript(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == s.sent.Bytes[path] {
		return nil //nolint:nilerr // nothing to read is no fault
	}
	if info.Size() < s.sent.Bytes[path] {
		s.sent.Bytes[path] = 0
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	// Marks that are read after the size cover every reply within it.
	s.readMarks()
	lines := bufio.NewReaderSize(io.NewSectionReader(file, s.sent.Bytes[path], info.Size()-s.sent.Bytes[path]), 64<<10)
	for isLast := false; !isLast; {
		replies, length, err := s.readBatch(ctx, lines, filepath.Dir(path) == s.dir)
		if isLast = errors.Is(err, io.EOF); err != nil && !isLast {
			return err
		}
		if len(replies) > 0 {
			if err := s.send(ctx, api.Usage{Replies: replies}); err != nil {
				return err
			}
		}
		s.sent.Bytes[path] += length
		if err := s.saveProgress(); err != nil {
			return err
		}
	}
	return nil
}

// readBatch reads as many replies as one request can carry, and says how many bytes that took.
func (s *session) readBatch(ctx context.Context, lines *bufio.Reader, isOwn bool) (replies []api.Reply, length int64, err error) {
	for len(replies) < api.MaxReplies && err == nil {
		var line string
		if line, err = lines.ReadString('\n'); err != nil && !gjson.Valid(line) {
			break // the program is still writing it
		}
		length += int64(len(line))
		reply := s.program.ReadReply(strings.TrimSpace(line))
		// What precedes the first mark came with a fork, or from before the repository was connected.
		if isSound(reply) && (isOwn || !reply.At.Before(s.marks[0].At.Truncate(time.Millisecond))) {
			reply.ID, reply.Model, reply.Task = files.Name(reply.ID), modelName(reply.Model), s.marks.taskAt(reply.At)
			replies = append(replies, reply)
		}
		err = cmp.Or(err, ctx.Err())
	}
	return replies, length, err
}

// isSound is false for whatever the server would refuse, and for a reply that used nothing.
func isSound(reply api.Reply) bool {
	return reply.ID != "" && reply.At.Unix() > 0 && reply.At.Year() < 9999 && reply.InRange() && reply.Tokens != api.Tokens{}
}

func modelName(name string) string {
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }), " ")
	return cmp.Or(name[:min(len(name), api.MaxUsageName)], "unknown")
}
