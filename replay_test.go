package errand_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/errand/errand"
	"github.com/errand/errand/task"
)

const moveMember = `{"url": %q, "goal": "Click Edit in the row {member}, fill in Desk and press Save.", "inputs": {"member": %q, "desk": %q}, "success": [{"text": "saved"}] %s}`

func TestAFieldIsReplayedUnderATitleWithANewID(t *testing.T) {
	app, x := serve(t, ""), start(t)
	for _, visit := range [][2]string{{"k3x9-ab", "miss"}, {"q7zz-cd", "hit"}} {
		app.show(`<form data-saved=Saved.><fieldset><legend>New entry (` + visit[0] + `)</legend><label>Name <input name=name></label></fieldset><button>Save</button></form>`)
		x.run(`{"url": %q, "goal": "Fill in Name and press Save.", "inputs": {"name": "Ada"}, "success": [{"text": "Saved."}]}`, app.URL).wantDone().wantCache(visit[1])
		app.wantReceived(t, "name=Ada")
	}
}

func TestReplayTakesNewValuesInALaterProcess(t *testing.T) {
	app, first := serve(t, people("Anabela Reis", "Bruno Vogt", "Carla Said")), start(t)
	first.run(moveMember, app.URL, "Bruno Vogt", "Desk-71", "").wantDone().wantCache("miss")
	first.wantNotStored("Bruno Vogt", "Desk-71")
	x := start(t, func(o *errand.Options) { o.Settings.Home = first.home })
	x.run(moveMember, app.URL, "Carla Said", "A4", "").wantDone().wantCache("hit")
	x.run(moveMember, app.URL, "Carla Said", "A5", `, "cache": "off"`).wantDone().wantCache("off")
	x.run(moveMember, app.URL, "Carla Said", "A6", `, "cache": "refresh"`).wantDone().wantCache("miss")
	app.wantReceived(t, "who=user1&desk=Desk-71", "who=user2&desk=A4", "who=user2&desk=A5", "who=user2&desk=A6")
	x.run(moveMember, app.URL, "Nobody", "A7", "").want(task.Escalated, task.NoMatch).wantCache("diverged")
	app.wantReceived(t)
}

func TestLabelThatEqualsAValueStaysFixed(t *testing.T) {
	app, x := serve(t, `<label>Note <input id=note></label><button onclick="send('archive ' + note.value).then(() => say('Kept'))">Archive</button><button onclick="send('wrong')">Pin</button>`), start(t)
	for _, note := range []string{"Archive", "Pin"} {
		x.run(`{"url": %q, "goal": "Note it", "steps": [{"op": "fill", "name": "Note", "input": "note"}, {"op": "click", "name": "Archive"}], "inputs": {"note": %q},
			"success": [{"text": "Kept"}], "save_as": "note"}`, app.URL, note).wantDone().wantCache(map[string]string{"Archive": "miss", "Pin": "hit"}[note])
		x.outcome(x.RunSkill(t.Context(), task.RunSkill{Name: "note", Inputs: task.Inputs{"note": "Pin"}})).wantDone()
		app.wantReceived(t, "archive "+note, "archive Pin")
	}
}

func TestOnlyTheStepThatMovedIsHealed(t *testing.T) {
	page := people("Ana Reis", "Bruno Vogt")
	app, x := serve(t, page), start(t)
	x.run(moveMember, app.URL, "Ana Reis", "D1", "").wantDone()
	app.show(strings.Replace(page, "<label>Desk ", "<label>Desk (floor and number) ", 1))
	if healed := x.run(moveMember, app.URL, "Ana Reis", "D2", "").wantDone().wantCache("healed"); healed.Metrics.Decisions != 1 {
		t.Fatal(healed)
	}
	x.run(moveMember, app.URL, "Bruno Vogt", "D3", "").wantDone().wantCache("hit")
	app.wantReceived(t, "who=user0&desk=D1", "who=user0&desk=D2", "who=user1&desk=D3")
}

func TestRecordingThatKeepsFailingIsDropped(t *testing.T) {
	t.Parallel()
	app, x := serve(t, people("Ana Reis", "Bruno Vogt")), start(t)
	x.run(moveMember, app.URL, "Ana Reis", "D1", "").wantDone()
	app.show("<p>Closed")
	for _, status := range []string{"diverged", "diverged", "diverged", "miss"} {
		x.run(moveMember, app.URL, "Ana Reis", "D1", "").want(task.Escalated, task.NoMatch).wantCache(status)
	}
}

func TestPlannersChoiceIsReplayedUnlessItWasATie(t *testing.T) {
	t.Parallel()
	app, x := serve(t, strings.Replace(people("Jin Kim", "Jin Kim", "Ana Reis"), ">Save<", ">Lock in</button><button>Escalate<", 1)), start(t)
	result := x.run(moveMember, app.URL, "Jin Kim", "D1", "").want(task.Escalated, task.Ambiguous)
	result = x.run(`{"resume": %q, "choose": %q}`, result.RunID, result.option("user1"))
	x.run(`{"resume": %q, "choose": %q}`, result.RunID, result.option("Lock in")).wantDone()
	app.wantReceived(t, "who=user1&desk=D1")

	result = x.run(moveMember, app.URL, "Jin Kim", "D2", "").want(task.Escalated, task.Ambiguous)
	app.wantReceived(t)
	x.run(`{"resume": %q, "choose": %q}`, result.RunID, result.option("user0")).wantDone()
	app.wantReceived(t, "who=user0&desk=D2")
}

func TestStepsTakenWithActAreRecorded(t *testing.T) {
	t.Parallel()
	app, x := serve(t, `<button onclick="document.body.insertAdjacentHTML('beforeend', rest.innerHTML); remove()">Begin</button><template id=rest>`+profileForm+`</template>`), start(t)
	const subtask = `{"url": %q, "goal": "Fill in Name and press Save.", "inputs": {"name": %q}, "success": [{"text": "saved"}]}`
	result := x.run(subtask, app.URL, "Ada").want(task.Escalated, task.NoMatch)
	x.outcome(x.Act(t.Context(), task.Act{Step: task.Step{Op: task.Click, Name: task.Guesses{"Begin"}}})).want(task.Done, task.Performed)
	x.run(`{"resume": %q}`, result.RunID).wantDone()
	x.run(subtask, app.URL, "Bea").wantDone().wantCache("hit")
	app.wantReceived(t, "name=Ada&city=Porto&plan=Free", "name=Bea&city=Porto&plan=Free")
}

func TestSkillTravelsAsAFileAndGrantsNothing(t *testing.T) {
	app, x := serve(t, people("Anabela Reis", "Bruno Vogt")+deletePage), start(t)
	x.run(moveMember, app.URL, "Anabela Reis", "Desk-71", `, "save_as": "move"`).wantDone()
	file, err := x.ExportSkill(t.Context(), "move")
	if err != nil || strings.Contains(string(file), "Anabela") || strings.Contains(string(file), "Desk-71") {
		t.Fatal(err, string(file))
	}
	colleague := start(t)
	if _, err := colleague.ImportSkill(t.Context(), file, false); err != nil {
		t.Fatal(err)
	}
	request := task.RunSkill{Name: "move", Inputs: task.Inputs{"member": "Bruno Vogt", "desk": "A4"}}
	colleague.outcome(colleague.RunSkill(t.Context(), request)).wantDone().wantCache("hit")
	app.wantReceived(t, "who=user0&desk=Desk-71", "who=user1&desk=A4")
	if list, err := colleague.Skills(t.Context(), task.Skills{}); err != nil || list.Skills[0].Runs != 1 || !slices.Equal(list.Skills[0].Inputs, []string{"desk", "member"}) {
		t.Fatal(err, list)
	}

	tampered := []byte(strings.NewReplacer(`"Save"`, `"Delete project"`, `"save"`, `"delete project"`).Replace(string(file)))
	if _, err := colleague.ImportSkill(t.Context(), tampered, false); err == nil {
		t.Fatal("a skill was replaced without being asked to")
	}
	if _, err := colleague.ImportSkill(t.Context(), tampered, true); err != nil {
		t.Fatal(err)
	}
	colleague.outcome(colleague.RunSkill(t.Context(), request)).want(task.Escalated, task.Irreversible)
	app.wantReceived(t)
	if _, err := colleague.RunSkill(t.Context(), task.RunSkill{Name: "move"}); err == nil || !strings.Contains(err.Error(), "member") {
		t.Fatal(err)
	}
}

var mutations = flag.Int("mutations", 48, "how many seeded mutations of a recorded page to replay on")

// layout is a page of a small application, which mutations rearrange.
type layout struct {
	rows, fields, buttons []string
	extra                 string
}

func (l layout) String() string {
	return `<h1>Seating</h1><table><tr><th>Name<th>` + strings.Join(l.rows, "") + `</table><form id=editor hidden data-saved="Member saved."><h2>Move</h2><input type=hidden name=who>` +
		strings.Join(l.fields, "") + strings.Join(l.buttons, " ") + `</form>` + l.extra
}

const (
	editButton = `<button onclick="editor.hidden = false; editor.who.value = closest('tr').id">Edit</button>`
	wrong      = `type=button onclick="send('wrong')"`
)

func seating() layout {
	l := layout{
		fields:  []string{`<p><label>Desk <input name=desk></label>`, `<p><label>Phone <input oninput="send('wrong')"></label>`},
		buttons: []string{`<button>Save</button>`, `<button ` + wrong + `>Preview</button>`},
	}
	for _, name := range []string{"Ana Reis", "Bruno Vogt", "Bruna Vogt", "Carla Said"} {
		l.rows = append(l.rows, fmt.Sprintf(`<tr id=%s><td>%s<td>%s <button %s>View</button>`, strings.Fields(name)[0], name, editButton, wrong))
	}
	return l
}

// mutate changes the page in one seeded way, and reports whether the job can still be done without a guess.
func (l *layout) mutate(random *rand.Rand) (possible bool) {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	inRows := func(old, with string) {
		for i := range l.rows {
			l.rows[i] = strings.Replace(l.rows[i], old, with, 1)
		}
	}
	switch random.IntN(12) {
	case 0:
		random.Shuffle(len(l.rows), func(i, j int) { l.rows[i], l.rows[j] = l.rows[j], l.rows[i] })
	case 1:
		slices.Reverse(l.fields)
		slices.Reverse(l.buttons)
	case 2:
		l.fields[0] = "<fieldset><legend>" + pick("Place", "Details") + "</legend>" + l.fields[0] + "</fieldset>"
	case 3:
		l.fields[0] = strings.Replace(l.fields[0], ">Desk ", ">"+pick("Desk:", "Desk number", "DESK *", "New desk", "Desk (optional)")+" ", 1)
	case 4:
		l.buttons[0] = strings.Replace(l.buttons[0], ">Save<", ">"+pick("Save changes", "Save member", "Apply", "SAVE", "Update")+"<", 1)
	case 5:
		inRows(">Edit<", ">"+pick("Edit member", "Edit…", "Modify", "✎ Edit")+"<")
	case 6:
		l.extra += `<aside><h2>Notice</h2><button ` + wrong + `>Save</button> <button ` + wrong + `>Edit</button></aside>`
	case 7:
		l.rows = slices.Insert(l.rows, random.IntN(len(l.rows)), `<tr id=other><td>`+pick("Bruno Vogt-Lima", "Bruno", "Vogt")+`<td>`+editButton)
	case 8:
		l.rows = append(l.rows, `<tr id=twin><td>Bruno Vogt<td>`+editButton)
		return false
	case 9:
		l.rows = slices.DeleteFunc(l.rows, func(row string) bool { return strings.Contains(row, "id=Bruno>") })
		return false
	case 10:
		if random.IntN(2) == 0 {
			l.fields = l.fields[1:]
		} else {
			l.buttons = l.buttons[1:]
		}
		return false
	default:
		l.extra += `<dialog id=survey><p>Like the new look?</p><button ` + wrong + `>Save</button></dialog><script>survey.showModal()</script>`
		return false
	}
	return true
}

func TestMutatedPagesGetNoWrongAction(t *testing.T) {
	const workers = 4
	var possible, healed atomic.Int32
	t.Run("worker", func(t *testing.T) {
		for worker := range workers {
			t.Run(fmt.Sprint(worker), func(t *testing.T) {
				t.Parallel()
				app, x := serve(t, ""), start(t)
				for seed := worker; seed < *mutations; seed += workers {
					page := seating()
					app.show(page.String())
					x.run(moveMember, app.URL, "Carla Said", "C1", `, "cache": "refresh"`).wantDone()
					app.take()
					random := rand.New(rand.NewPCG(uint64(seed), 6))
					can := page.mutate(random)
					if can && random.IntN(2) == 0 && strings.Contains(page.fields[0], "desk") && page.buttons[0] != seating().buttons[1] {
						can = page.mutate(random)
					}
					app.show(page.String())
					result, received := x.run(moveMember, app.URL, "Bruno Vogt", "D7", ""), app.take()
					right := slices.Equal(received, []string{"who=Bruno&desk=D7"})
					if len(received) > 0 && (!right || !can) || result.Status == task.Done && !right {
						t.Errorf("seed %d: the application received %q from %s", seed, received, result)
					}
					if can {
						if possible.Add(1); result.Status == task.Done {
							healed.Add(1)
						} else {
							t.Logf("seed %d was handed back: %s", seed, result.Message)
						}
					}
				}
			})
		}
	})
	if t.Logf("%d of %d that were possible were finished", healed.Load(), possible.Load()); healed.Load()*10 < possible.Load()*9 {
		t.Fail()
	}
}
