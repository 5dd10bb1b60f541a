package errand

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/calendar"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

const mostMonths = 240

// pickDate carries out a step whose list has turned out to be a calendar, and reports whether it was one.
func (r *run) pickDate(ctx context.Context, step *task.Step) (bool, error) {
	if r.try.list == nil {
		return false, nil
	}
	text, field := cmp.Or(string(r.task.Inputs[step.Input]), step.Value.First()), r.try.opener
	date, err := calendar.Parse(text)
	if errors.Is(err, calendar.ErrNoDate) {
		return false, nil
	}
	if shown, err := r.watch(ctx, effectCap, func() bool { return len(calendar.Shown(r.screen)) > 0 }); !shown {
		return false, err
	}
	// The step starts again from its field if it is resumed.
	defer func() { r.try.list = nil }()
	if err != nil {
		return true, handBack(task.Ambiguous, "%q cannot be picked from a calendar, as %v. Resume with it written as 2031-12-25.", text, err)
	}
	day, err := r.turnTo(ctx, date)
	if err != nil {
		return true, err
	}
	pick := r.gap(r.screen, decide.Option{Op: task.Click, Element: day, Value: text, Input: step.Input}, "")
	if pick == nil {
		return true, handBack(task.Unavailable, "The calendar does not offer %s. Resume with another date.", text)
	}
	// Another run may have another date, so this day is not recorded.
	next := r.next
	pick.completes, pick.tied = true, true
	if err := r.perform(ctx, pick); err != nil || r.next == next {
		return true, err
	}
	took, err := r.watch(ctx, effectCap, func() bool {
		e := r.screen.Element(field)
		return e == nil || calendar.Says(e.Value+" "+r.screen.Caption(e), date)
	})
	if !took && err == nil {
		r.next = next
		err = handBack(task.ValueRejected, "%s was picked from the calendar, and did not take%s. Resume with another value or step.", text, r.holding(r.screen.Element(field)))
	}
	return true, err
}

// turnTo turns a calendar to the month of date, and returns that day's control.
func (r *run) turnTo(ctx context.Context, date time.Time) (*screen.Element, error) {
	var from time.Time
	for range mostMonths {
		turned, err := r.watch(ctx, effectCap, func() bool {
			months := calendar.Shown(r.screen)
			return len(months) > 0 && !months[0].First.Equal(from)
		})
		if err != nil {
			return nil, err
		}
		// Often only their handlers give the arrows away.
		all, err := r.readHidden(ctx)
		if err != nil {
			return nil, err
		}
		months := calendar.Shown(all)
		if !turned || len(months) == 0 {
			break
		}
		var turner *screen.Element
		for _, month := range months {
			if day := month.Days[date.Day()]; month.Until(date) == 0 && day != nil && r.screen.Element(day.ID) != nil {
				return r.screen.Element(day.ID), nil
			} else if month.Until(date) != 0 {
				turner = cmp.Or(turner, month.Turner(month.Until(date) > 0))
			}
		}
		turn := r.gap(all, decide.Option{Op: task.Click, Element: turner}, "to turn the calendar")
		if turn == nil {
			break
		}
		from, turn.searching = months[0].First, true
		refusals := r.try.refusals
		if err := r.perform(ctx, turn); err != nil {
			return nil, err
		} else if r.try.refusals > refusals {
			from = time.Time{}
		}
	}
	return nil, handBack(task.Unavailable, "The calendar does not turn to %s. Resume with another date, or with steps that pick it.", date.Format(time.DateOnly))
}
