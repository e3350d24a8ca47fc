package operator_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"belay/db"
	"belay/internal/accounts"
	"belay/internal/operator"
)

func TestTheOperatorIsToldWhatToDo(t *testing.T) {
	setUp := func(dir string) error {
		_, err := operator.Setup(t.Context(), dir, "", "http://127.0.0.1", accounts.Founding{Email: "owner@example.com", Project: "Shop"})
		return err
	}
	damage := func(spoil func(path string) error) error {
		dir := t.TempDir()
		if err := errors.Join(setUp(dir), spoil(filepath.Join(dir, db.FileName))); err != nil {
			t.Fatal(err)
		}
		return operator.VerifyLog(t.Context(), dir, nil, io.Discard, io.Discard)
	}
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		err  error
		want string
	}{
		"cut short":       {damage(func(path string) error { return os.Truncate(path, 20_000) }), "restore a backup"},
		"not a database":  {damage(func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("text"), 2000), 0o600) }), "restore a backup"},
		"not a directory": {setUp(file), "--data"},
		"denied":          {&fs.PathError{Op: "open", Path: file, Err: syscall.EACCES}, "as a user who may"},
	} {
		if got := operator.WithAdvice(c.err); got == nil || !strings.Contains(got.Error(), c.want) {
			t.Errorf("%s gives %v, want %q", name, got, c.want)
		}
	}
	if err := operator.WithAdvice(setUp(t.TempDir())); err != nil {
		t.Errorf("success gives %v", err)
	}
}
