package builtin_test

import (
	"context"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/decide/builtin"
	"github.com/errand/errand/internal/options"
	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

// listOf is a screen with a link in each row.
func listOf(names []string) *screen.Screen {
	var b screen.Builder
	for i, name := range names {
		b.OpenRegion(screen.Region{Kind: screen.Row, Shape: "row"})
		b.OpenElement(&screen.Element{ID: fmt.Sprint(i), Role: "link", Name: name, Href: fmt.Sprint("/item/", i)})
		b.Text(name)
		b.Close()
		b.Text(fmt.Sprintf("\tnumber %d\n", i))
		b.Close()
	}
	return b.Screen()
}

// choose returns the id of the element that a step is surely grounded on, or "".
func choose(t interface{ Fatal(...any) }, s *screen.Screen, step task.Step) string {
	q := &decide.Question{Kind: decide.Element, Step: &step, Screen: s, Options: options.For(s, &step, "")}
	decision, err := decide.Chain{Deciders: []decide.Decider{builtin.Decider{}}}.Decide(context.Background(), q)
	if err != nil {
		t.Fatal(err)
	}
	if !decision.Sure {
		return ""
	}
	return q.Options[decision.Choice].Element.ID
}

func TestRecordsAreNotGuessed(t *testing.T) {
	s := listOf([]string{"Support Leads", "Support", "mlopes", "Report 12", "Jin Kim", "Jin Kim", "Editors"})
	for _, test := range []struct {
		name task.Guesses
		nth  int
		want string
	}{
		{task.Guesses{"support"}, 0, "1"}, {task.Guesses{"Editors", "Support"}, 0, "6"}, {task.Guesses{"Jin Kim"}, -1, "5"},
		{task.Guesses{"Jin Kim"}, 0, ""}, {task.Guesses{"Jin Kim"}, 3, ""}, {task.Guesses{"mlopez"}, 0, ""}, {task.Guesses{"Report 21"}, 0, ""}, {task.Guesses{"Invoices"}, 0, ""},
	} {
		if got := choose(t, s, task.Step{Op: task.Click, Name: test.name, Nth: test.nth}); got != test.want {
			t.Errorf("%s, nth %d: got %q, want %q", test.name, test.nth, got, test.want)
		}
	}
}

func TestNamesakeInThisPartOfTheSiteWins(t *testing.T) {
	s := listOf(nil)
	s.URL, s.Elements = "http://app.test/shop/wiki", []screen.Element{{ID: "all", Role: "link", Name: "Tasks", Href: "/tasks"}, {ID: "own", Role: "link", Name: "Tasks 3", Href: "/shop/tasks"}}
	s.Regions[0].Last = 2
	if got := choose(t, s, task.Step{Op: task.Click, Name: task.Guesses{"Tasks"}}); got != "own" {
		t.Fatal(got)
	}
}

func TestNameAmongAControlsOtherWords(t *testing.T) {
	var b screen.Builder
	for id, caption := range map[string]string{"Music": "Paused\nMusic", "New": "New Toggle Dropdown"} {
		b.OpenElement(&screen.Element{ID: id, Role: "button", Name: screen.Line(caption, 80), State: screen.Expandable})
		b.Text(caption)
		b.Close()
	}
	s := b.Screen()
	for _, name := range []string{"Music", "New"} {
		if got := choose(t, s, task.Step{Op: task.Click, Name: task.Guesses{name}}); got != name {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestExactNameWinsWhereverItStands(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(rapid.StringMatching(`(Save|Open|Team|Plan)( (all|draft|[1-3])){0,2}`), 1, 12, rapid.ID).Draw(t, "names")
		want := rapid.IntRange(0, len(names)-1).Draw(t, "want")
		if got := choose(t, listOf(names), task.Step{Op: task.Click, Name: task.Guesses{names[want]}}); got != fmt.Sprint(want) {
			t.Fatal(got)
		}
	})
}

func BenchmarkDecide(b *testing.B) {
	for _, count := range []int{200, 2000, 20_000} {
		names := make([]string, count)
		for i := range names {
			names[i] = fmt.Sprint("Quarterly report ", i)
		}
		s := listOf(names)
		for kind, name := range map[string]string{"exact": "Quarterly report 7", "inexact": "Open the yearly summary"} {
			b.Run(fmt.Sprint(kind, "/", count), func(b *testing.B) {
				for b.Loop() {
					choose(b, s, task.Step{Op: task.Click, Name: task.Guesses{name}})
				}
			})
		}
	}
}
