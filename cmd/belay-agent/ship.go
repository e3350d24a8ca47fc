package main

import (
	"context"

	"belay/internal/client/shipper"
)

// shipCommand is the background process, which shipper.Start starts.
type shipCommand struct {
	Kind string `arg:""`
	Root string `arg:""`
}

func (s shipCommand) Run(ctx context.Context, env environment) error {
	c, err := env.home.Find(s.Kind, s.Root)
	if err != nil {
		return err
	}
	program, err := programOf(s.Kind)
	if err != nil {
		return err
	}
	return shipper.Run(ctx, c, program, shipper.IdleAfter)
}
