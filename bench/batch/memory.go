//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/errand/errand/internal/batch"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/settings"
)

// memory samples Errand and its browser during one batch, and prints each tenth's median.
func memory(folder string, concurrency int) error {
	s, err := newSite(folder)
	if err != nil {
		return err
	}
	defer s.Close()
	var out bytes.Buffer
	cmd := errandBatch(folder, concurrency)
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	var own, browser []float64
	report := func(upTo int) {
		if slices.Sort(own); len(own) > 0 {
			slices.Sort(browser)
			fmt.Printf("up to row %d: Errand %.0f MiB, its browser %.0f MiB\n", upTo, own[len(own)/2], browser[len(own)/2])
		}
		own, browser = nil, nil
	}
	for tenth := 1; ; {
		select {
		case err := <-exited:
			report(*rows)
			if err = errors.Join(err, s.settle()); err != nil {
				return fmt.Errorf("%w: %s", err, &out)
			}
			return nil
		case <-time.After(2 * time.Second):
		}
		if upTo := tenth * *rows / 10; s.count() > upTo {
			report(upTo)
			tenth++
		}
		tree := family(cmd.Process.Pid)
		own, browser = append(own, mebibytes(tree[:1])), append(browser, mebibytes(tree[1:]))
	}
}

// ownMemory is memory for Errand alone: the batch runs in this process, with imitated browsers.
func ownMemory(folder string, concurrency int) error {
	x, err := imitating(settings.Settings{Home: folder}, concurrency)
	if err != nil {
		return err
	}
	defer x.Close()
	b, err := imitatedBatch()
	if err != nil {
		return err
	}
	tenth := 1
	b.Concurrency, b.Progress = concurrency, func(now batch.Progress) {
		if done := now.Tally[store.Done]; done >= tenth**rows/10 {
			fmt.Printf("at row %d: %.0f MiB\n", done, mebibytes([]int{os.Getpid()}))
			tenth++
		}
	}
	_, err = b.Run(context.Background(), x)
	return err
}
