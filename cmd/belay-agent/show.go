package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"belay/internal/client/held"
	"belay/internal/client/terminal"
)

type showCommand struct {
	ID string `arg:"" optional:"" help:"The request's number, as its page shows it."`
}

func (s showCommand) Run(env environment) error {
	id, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(s.ID), "#"), 10, 64)
	if err != nil {
		return errors.New("give the request's number, which its page shows, as in: belay-agent show 12")
	}
	calls, err := held.Find(env.home, id)
	if err != nil {
		return err
	}
	if len(calls) == 0 {
		return fmt.Errorf("no change is held on this machine for request %d; it was settled, its page shows all of it, or its agent runs elsewhere", id)
	}
	for _, c := range calls {
		env.printf("%s\n", terminal.Visible(fmt.Sprintf("Request      %s\nDirectory    %s\nFingerprint  %s\n\n%s",
			c.URL, c.Dir, c.Fingerprint, strings.TrimSuffix(c.Text, "\n"))))
	}
	return nil
}
