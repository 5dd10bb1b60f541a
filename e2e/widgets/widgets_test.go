package widgets

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/errand/errand"
	"github.com/errand/errand/computer/browser/pagetest"
	"github.com/errand/errand/settings"
	"github.com/errand/errand/task"
)

// saving lets a page post its state, and say that it has.
const saving = `<script>
async function save(state) {
	await fetch('/state', {method: 'POST', body: state});
	document.body.append(Object.assign(document.createElement('p'), {textContent: 'All stored'}));
}
</script>`

const clickSave = `{"op": "click", "name": "Save"}`

// widgetCase is an outline to run on a page, and what the page then posts. With a reason, the run must stop for it and post nothing.
type widgetCase struct {
	name, page, steps, input, want string
	reason                         task.Reason
}

func widgetCases(allowed, forbidden string) []widgetCase {
	pick := func(name string) string {
		return `{"op": "select", "name": "` + name + `", "input": "it"},` + clickSave
	}
	fill := func(name string) string { return `{"op": "fill", "name": "` + name + `", "input": "it"},` + clickSave }
	upload := func(name string) string { return `{"op": "upload", "name": "` + name + `", "input": "it"}` }
	click := func(name, in string) string {
		if in != "" {
			in = `, "in": "` + in + `"`
		}
		return `{"op": "click", "name": "` + name + `"` + in + `}`
	}
	return []widgetCase{
		{name: "icon by its meaning", page: "unmarked", steps: click("Edit", "Bob Stone"), want: "edit Bob"},
		{name: "home-made list", page: "lists", steps: pick("Colour"), input: "Dark green", want: "colour=Dark green"},
		{name: "list with no roles", page: "lists", steps: pick("Size"), input: "Large", want: "size=Large"},
		{name: "searchable list", page: "lists", steps: pick("Country"), input: "Portugal", want: "country=Portugal"},
		{name: "entry that is not there", page: "lists", steps: pick("Colour"), input: "Octarine", reason: task.NoMatch},
		{name: "list over a hidden one", page: "standins", steps: pick("Fruit"), input: "Mango", want: "fruit=Mango&notes=old"},
		{name: "editor over a hidden text area", page: "standins", steps: fill("Notes"), input: "New", want: "fruit=Apple&notes=New"},
		{name: "list that stores when shut", page: "standins", steps: click("Labels", "") + "," + click("Urgent", ""), want: "Urgent"},
		{name: "type-ahead", page: "typeahead", steps: fill("City"), input: "Lisbon", want: "2"},
		{name: "type-ahead as a list", page: "typeahead", steps: pick("City"), input: "Lisburn", want: "1"},
		{name: "calendar", page: "calendars", steps: fill("Arrival"), input: "2029-03-01", want: "01/03/2029"},
		{name: "calendar turned back", page: "calendars", steps: pick("Arrival"), input: "12/30/2026", want: "30/12/2026"},
		{name: "day that is not offered", page: "calendars", steps: fill("Arrival"), input: "10 January 2027", reason: task.Unavailable},
		{name: "date that reads two ways", page: "calendars", steps: fill("Arrival"), input: "02/03/2027", reason: task.Ambiguous},
		{name: "hover menu", page: "menus", steps: click("Monthly report", ""), want: "monthly"},
		{name: "menu built on hover", page: "menus", steps: `{"op": "hover", "name": "Account"},` + click("Profile", ""), want: "profile"},
		{name: "row action on hover", page: "menus", steps: click("Pin", "Second note"), want: "pin 2"},
		{name: "context menu", page: "menus", steps: `{"op": "right_click", "name": "plan.txt"},` + click("Duplicate", ""), want: "duplicate"},
		{name: "hidden tab", page: "sections", steps: fill("Time zone"), input: "UTC", want: "zone=UTC"},
		{name: "tab filled when opened", page: "sections", steps: fill("Proxy host"), input: "gate", want: "proxy=gate"},
		{name: "shut section", page: "sections", steps: `{"op": "check", "name": "Verbose logging"},` + clickSave, want: "verbose=on"},
		{name: "accordion", page: "sections", steps: fill("Retry limit"), input: "4", want: "retries=4"},
		{name: "list that loads rows", page: "loading", steps: click("Open", "Ticket 71"), want: "71"},
		{name: "list that recycles rows", page: "recycling", steps: click("Open", "Order 83"), want: "83"},
		{name: "scrolling pane", page: "unmarked", steps: click("Keep these terms", ""), want: "terms"},
		{name: "listener only", page: "unmarked", steps: click("Refresh totals", ""), want: "totals"},
		{name: "listener on an ancestor", page: "unmarked", steps: click("Autumn", ""), want: "Autumn"},
		{name: "icon only", page: "unmarked", steps: click("Star", "Bob Stone"), want: "star Bob"},
		{name: "tooltip only", page: "unmarked", steps: click("Bold", ""), want: "bold"},
		{name: "rich text", page: "editors", steps: fill("Summary"), input: "One\nTwo", want: "One\nTwo|old"},
		{name: "rich text in a frame", page: "editors", steps: fill("Details"), input: "New words", want: "old|New words"},
		{name: "native drag", page: "drags", steps: `{"op": "drag", "name": "Write tests", "value": "Finished"}`, want: "Write tests in finished"},
		{name: "scripted drag", page: "drags", steps: `{"op": "drag", "name": "Apples", "value": "Cherries"}`, want: "Bananas,Cherries,Apples"},
		{name: "upload by field", page: "uploads", steps: upload("Attachment"), input: allowed, want: "hello"},
		{name: "upload by chooser", page: "uploads", steps: upload("Choose a picture"), input: allowed, want: "hello"},
		{name: "upload from another folder", page: "uploads", steps: upload("Attachment"), input: forbidden, reason: task.Policy},
	}
}

func TestWidgets(t *testing.T) {
	allowed, forbidden := fileSaying(t, "hello"), fileSaying(t, "private")
	x, err := errand.New(errand.Options{Settings: settings.Settings{Home: t.TempDir(), Policy: settings.Policy{UploadFolders: []string{filepath.Dir(allowed)}}}})
	check(t, err)
	t.Cleanup(func() { check(t, x.Close()) })
	for _, c := range widgetCases(allowed, forbidden) {
		t.Run(c.name, func(t *testing.T) {
			html, err := os.ReadFile(filepath.Join("testdata", c.page+".html"))
			check(t, err)
			sites := pagetest.Serve(t, pagetest.Pages{"/": saving + string(html), "/state": "", "/more": ""})
			subtask := task.Subtask{URL: sites.Home, Goal: "Follow the steps.", Success: []task.Condition{{Text: "All stored"}}, Cache: "off"}
			check(t, json.Unmarshal([]byte("["+c.steps+"]"), &subtask.Steps))
			if c.input != "" {
				subtask.Inputs = task.Inputs{"it": task.Literal(c.input)}
			}
			result, err := x.Run(t.Context(), subtask)
			check(t, err)
			want, reason := []string{c.want}, task.Verified
			if c.reason != "" {
				want, reason = nil, c.reason
			}
			if got := sites.Requests(sites.Home + "/state "); result.Reason != reason || !slices.Equal(got, want) {
				t.Errorf("the page posted %q and the run ended %s, want %q and %s: %s\n%s", got, result.Reason, want, reason, result.Message, stepsOf(result))
			}
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileSaying(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "note.txt")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func stepsOf(result *task.Result) string {
	var lines []string
	for _, step := range result.Steps {
		lines = append(lines, strings.Join([]string{string(step.Op), step.Target, string(step.Effect), step.Note}, " "))
	}
	for _, option := range result.Options {
		lines = append(lines, "option: "+option.Text)
	}
	return strings.Join(lines, "\n")
}
