package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// Visit shows a page in a window on a kept profile, and returns when the person
// has closed it. Nothing drives that browser, since some sites refuse to sign one in that is driven.
func Visit(ctx context.Context, options Options, address string) error {
	path, err := Find(options.Path)
	if err != nil {
		return err
	}
	data, err := openProfile(options.Profile)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, append(profileFlags(data), "--", address)...)
	complaints := new(tail)
	cmd.Stderr, cmd.WaitDelay = complaints, 5*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if err := cmd.Run(); err != nil && ctx.Err() == nil && !errors.Is(err, exec.ErrWaitDelay) {
		return errors.Join(fmt.Errorf("%s could not show a window; it needs a display: %w: %s", path, err, complaints.explain()), data.release())
	}
	return data.release()
}
