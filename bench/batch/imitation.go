//go:build linux

package main

import (
	"context"
	"strconv"
	"time"

	"github.com/errand/errand"
	"github.com/errand/errand/computer"
	"github.com/errand/errand/internal/batch"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

// imitation is a browser that shows one form, and costs next to nothing.
type imitation struct {
	fields         []string
	values         map[string]string
	saved          bool
	loads, version int
}

var _ computer.Browser = (*imitation)(nil)

func (m *imitation) Navigate(context.Context, task.Move) error {
	m.values, m.saved, m.loads, m.version = map[string]string{}, false, m.loads+1, m.version+1
	return nil
}

func (m *imitation) Do(_ context.Context, action computer.Action) error {
	if m.version++; action.Op == task.Fill {
		m.values[action.Element.ID] = action.Text
		return nil
	}
	time.Sleep(*rowTime)
	m.saved = true
	return nil
}

func (m *imitation) Read(context.Context, computer.Depth) (*screen.Screen, error) {
	var b screen.Builder
	add := func(e screen.Element) {
		b.OpenElement(&e)
		b.Close()
		b.Text("\n")
	}
	for _, field := range m.fields {
		add(screen.Element{ID: field, Role: "textbox", Name: field, Value: m.values[field], State: screen.Editable})
	}
	if add(screen.Element{ID: "save", Role: "button", Name: "Save", State: screen.Submits}); m.saved {
		b.Text("Stored")
	}
	s := b.Screen()
	s.URL, s.Document, s.Version = "http://app.test/", strconv.Itoa(m.loads), m.version
	return s, nil
}

func (m *imitation) Settle(context.Context, time.Duration) (computer.Activity, error) {
	return computer.Activity{Wrote: m.saved}, nil
}

func (*imitation) Wait(_ context.Context, limit time.Duration) error {
	time.Sleep(limit)
	return nil
}

func (*imitation) Tabs(context.Context) ([]task.Tab, error) { return nil, nil }
func (*imitation) Report(context.Context) task.PageReport   { return task.PageReport{} }
func (*imitation) Alive() bool                              { return true }
func (*imitation) Close() error                             { return nil }

// imitating returns an executor with an imitation for each of a worker's slots.
func imitating(s settings.Settings, slots int) (*errand.Executor, error) {
	sandboxes := map[string]computer.Computer{}
	for i := range slots {
		sandboxes[batch.SlotName(i)] = &imitation{fields: fieldsOf("short")}
	}
	return errand.New(errand.Options{Settings: s, Sandboxes: sandboxes})
}

func imitatedBatch() (*batch.Batch, error) {
	job := &batch.Job{Subtask: jobFor("http://app.test/", fieldsOf("short"))}
	file, err := batch.ReadRows(fileOf(fieldsOf("short")), job)
	return &batch.Batch{Name: "imitated", Job: job, Rows: file, KeepGoing: true}, err
}
