package errand_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/errand/errand/task"
)

// outline writes "click Edit; fill Desk" as steps. Fills take the input "it", and a bar parts guesses.
func outline(short string) string {
	var steps []task.Step
	for part := range strings.SplitSeq(short, "; ") {
		op, names, _ := strings.Cut(part, " ")
		step := task.Step{Op: task.Op(op), Name: strings.Split(names, "|")}
		if step.Op == task.Fill {
			step.Input = "it"
		}
		steps = append(steps, step)
	}
	return asJSON(steps)
}

// at shows html only on the page at path.
func at(path, html string) string {
	return fmt.Sprintf(`<template>%s</template><script>if (location.pathname == %q) document.body.append(document.currentScript.previousSibling.content)</script>`, html, path)
}

func TestOutlinesWrittenBlind(t *testing.T) {
	form := func(buttons string) string {
		return `<form data-saved=Stored><label>Desk number <input name=desk></label>` + buttons + `</form>`
	}
	const (
		does  = `onclick="send('did').then(() => say('Stored'))"`
		save  = `<button>Save</button>`
		other = `<button onclick="send('wrong')">`
	)
	results := `<form onsubmit="hits.hidden = false; return false"><input type=search aria-label=Search></form><ul><li><a href=/about>About</a></ul>` +
		`<ul id=hits hidden><li><a href=/one>North wing</a> has D7<li><a href=/two>South wing</a> had D7</ul>` + at("/one", `<button `+does+`>Watch</button>`)
	for name, test := range map[string]struct{ page, steps, want string }{
		"save under another name":    {form(`<button>Lock in</button>` + other + `Preview</button>`), "fill Desk number; click Save", "desk=D7"},
		"button called as a link is": {`<a href=/move>Move</a><h1>Move desk</h1>` + form(`<button>OK</button>`), "fill Desk number; click Move", "desk=D7"},
		"labels above their boxes":   {`<form data-saved=Stored><div>Quiet</div><input type=checkbox name=a><div>Loud</div><input type=checkbox name=b><div>` + save + `</div></form>`, "check Loud; click Save", "b=on"},
		"boxes in a list of terms":   {`<form data-saved=Stored><dl><dt>Quiet<dd><input type=checkbox name=a><dt>Loud<dd><input type=checkbox name=b><dt>More soon</dl>` + save + `</form>`, "check Loud; click Save", "b=on"},
		"reply called an update":     {`<form data-saved=Stored><select name=a aria-label=Kind><option>Reply to customer</select><label>Cc <input></label><label>Text <textarea></textarea></label><button>Update case</button></form>`, "fill Text; click Update case", ""},
		"two buttons, no save":       {form(`<button>Lock in</button>` + other + `Escalate</button>`), "fill Desk number; click Save", ""},
		"a draft is not a save":      {form(other + `Lock in</button>`), "fill Desk number; click Save draft|Save", ""},
		"yes under another name":     {`<button onclick="ask.showModal()">Archive</button><dialog id=ask>Really?<button ` + does + `>Go ahead</button>` + other + `Cancel</button></dialog>`, "click Archive; click OK", "did"},
		"a script's question":        {`<button onclick="confirm('Really?') && send('did').then(() => say('Stored'))">Lock</button>`, "click Lock; click Lock", "did"},
		"no confirmation":            {`<button ` + does + `>Archive</button>`, "click Archive; click OK|Confirm", "did"},
		"no such tab":                {form(save), "click General; fill Desk number; click Save", "desk=D7"},
		"no such record":             {form(`<button>Add</button>`), "click General; fill Desk number; click Save", ""},
		"edit left out":              {at("/", `<a href=/edit>Edit</a>`) + at("/edit", form(save)), "fill Desk number; click Save", "desk=D7"},
		"link left out":              {`<a href=/teams>Teams</a> <a href=/settings>Settings</a>` + at("/settings", `<button `+does+`>Rebuild index</button>`), "click Rebuild index", "did"},
		"link under another name":    {`<a href=/new>Add a seating place</a>` + at("/new", form(save)), "click Add place; fill Desk number; click Save", "desk=D7"},
		"link that acts":             {`<a href=/settings?id=1;action=reset>Settings</a>` + at("/settings", other+`Rebuild index</button>`), "click Rebuild index", ""},
		"common name elsewhere":      {`<a href=/settings>Settings</a>` + at("/settings", other+`Reset</button>`), "click Reset", ""},
		"search not run":             {results, "fill Search; click North wing; click Watch", "did"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, inputs := serve(t, test.page), `{}`
			if strings.Contains(test.steps, "fill") {
				inputs = `{"it": "D7"}`
			}
			result := start(t).run(`{"url": %q, "goal": "See to it for the team.", "steps": %s, "inputs": %s, "success": [{"text": "Stored"}]}`, app.URL, outline(test.steps), inputs)
			if test.want == "" {
				app.wantReceived(t)
				return
			}
			result.wantDone()
			app.wantReceived(t, test.want)
		})
	}
	t.Run("first result", func(t *testing.T) {
		app := serve(t, results)
		start(t).run(`{"url": %q, "goal": "Search for {it}, open the first result and click Watch.", "inputs": {"it": "D7"}, "success": [{"text": "Stored"}]}`, app.URL).wantDone()
		app.wantReceived(t, "did")
	})
}

func TestDetourThatFindsNothingComesBack(t *testing.T) {
	app := serve(t, `<a href=/settings>Settings</a>`)
	result := start(t).run(`{"url": %q, "goal": "Click Rebuild index."}`, app.URL).want(task.Escalated, task.NoMatch)
	if len(result.Steps) != 2 || result.Screen.URL != app.URL+"/" {
		t.Fatal(result)
	}
}
