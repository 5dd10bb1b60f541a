package errand_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/errand/errand/task"
)

// outline writes "click Edit; fill Desk" as steps. Fills take the input "it". A bar parts guesses, "=" leads a value and "@" a place, and "click?" is optional.
func outline(short string) string {
	var steps []task.Step
	for part := range strings.SplitSeq(short, "; ") {
		op, names, _ := strings.Cut(part, " ")
		names, place, _ := strings.Cut(names, " @ ")
		names, value, _ := strings.Cut(names, " = ")
		step := task.Step{Op: task.Op(strings.TrimSuffix(op, "?")), Optional: strings.HasSuffix(op, "?"), Name: guesses(names), In: guesses(place), Value: guesses(value)}
		if step.Op == task.Fill {
			step.Input = "it"
		}
		steps = append(steps, step)
	}
	return asJSON(steps)
}

func guesses(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '|' })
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
	menu := func(name, entries string) string {
		return `<div><button aria-haspopup=true onclick="nextSibling.hidden = !nextSibling.hidden">` + name + `</button><div hidden>` + entries + `</div></div>`
	}
	rows := func(cells string) string {
		return `<table><tr><td>Ada` + strings.ReplaceAll(cells, "WHO", "ada") + `<tr><td>Bob` + strings.ReplaceAll(cells, "WHO", "bob") + `</table>`
	}
	const lock = `<button ` + does + `>Lock</button>`
	for name, test := range map[string]struct{ page, steps, want string }{
		"save under another name":     {form(`<button>Lock in</button>` + other + `Preview</button>`), "fill Desk number; click Save", "desk=D7"},
		"button called as a link is":  {`<a href=/move>Move</a><h1>Move desk</h1>` + form(`<button>OK</button>`), "fill Desk number; click Move", "desk=D7"},
		"labels above their boxes":    {`<form data-saved=Stored><div>Quiet</div><input type=checkbox name=a><div>Loud</div><input type=checkbox name=b><div>` + save + `</div></form>`, "check Loud; click Save", "b=on"},
		"boxes in a list of terms":    {`<form data-saved=Stored><dl><dt>Quiet<dd><input type=checkbox name=a><dt>Loud<dd><input type=checkbox name=b><dt>More soon</dl>` + save + `</form>`, "check Loud; click Save", "b=on"},
		"reply called an update":      {`<form data-saved=Stored><select name=a aria-label=Kind><option>Reply to customer</select><label>Cc <input></label><label>Text <textarea></textarea></label><button>Update case</button></form>`, "fill Text; click Update case", ""},
		"two buttons, no save":        {form(`<button>Lock in</button>` + other + `Escalate</button>`), "fill Desk number; click Save", ""},
		"a draft is not a save":       {form(other + `Lock in</button>`), "fill Desk number; click Save draft|Save", ""},
		"yes under another name":      {`<button onclick="ask.showModal()">Archive</button><dialog id=ask>Really?<button ` + does + `>Go ahead</button>` + other + `Cancel</button></dialog>`, "click Archive; click OK", "did"},
		"a script's question":         {`<button onclick="confirm('Really?') && send('did').then(() => say('Stored'))">Lock</button>`, "click Lock; click Lock", "did"},
		"no confirmation":             {`<button ` + does + `>Archive</button>`, "click Archive; click OK|Confirm", "did"},
		"no such tab":                 {form(save), "click General; fill Desk number; click Save", "desk=D7"},
		"no such record":              {form(`<button>Add</button>`), "click General; fill Desk number; click Save", ""},
		"edit left out":               {at("/", `<a href=/edit>Edit</a>`) + at("/edit", form(save)), "fill Desk number; click Save", "desk=D7"},
		"link left out":               {`<a href=/teams>Teams</a> <a href=/settings>Settings</a>` + at("/settings", `<button `+does+`>Rebuild index</button>`), "click Rebuild index", "did"},
		"link under another name":     {`<a href=/new>Add a seating place</a>` + at("/new", form(save)), "click Add place; fill Desk number; click Save", "desk=D7"},
		"link that acts":              {`<a href=/settings?id=1;action=reset>Settings</a>` + at("/settings", other+`Rebuild index</button>`), "click Rebuild index", ""},
		"common name elsewhere":       {`<a href=/settings>Settings</a>` + at("/settings", other+`Reset</button>`), "click Reset", ""},
		"menu known by its entry":     {menu("Tools and more", lock) + menu("Tools for staff", other+`Audit</button>`), "click Tools; click Lock", "did"},
		"menu with a count":           {menu("3 ada", lock), "click ada; click Lock", "did"},
		"link with a badge":           {`<a href=/one>Shelf <span class=badge>4</span></a> <a href=/two>Shelf two</a>` + at("/one", lock), "click Shelf; click Lock", "did"},
		"menu that holds its submenu": {`<ul role=menu><li role=menuitem aria-haspopup=true><a href=# onclick="sub.hidden = false">Set up</a><ul id=sub hidden><li>` + lock + `</ul></ul>`, "click Set up; click Lock", "did"},
		"names in two cases":          {menu("Admin", lock) + menu("admin", other+`Lock</button>`), "click Admin; click Lock", "did"},
		"optional step in a menu":     {menu("Me", `<a href=/bin>Bin</a>`) + at("/bin", lock), "click? Bin; click Lock", "did"},
		"place that is a link":        {`<nav><a href=/staff>Staff</a></nav>` + at("/staff", `<main>`+lock+`</main>`), "click Lock @ Staff", "did"},
		"place that is a dialog":      {`<button onclick="box.showModal()">Preview</button>` + other + `Lock</button><dialog id=box>Looks fine` + lock + `</dialog>`, "click Preview; click Lock @ Preview", "did"},
		"row on a record's page":      {at("/", `<a href=/ada>Ada</a>`) + at("/ada", `<table><tr><td>Bob<td>`+other+`Lock</button></table>`), "click Ada; click Lock @ Ada", ""},
		"button for ticked rows":      {`<form data-saved=Stored oninput="go.disabled = false">` + rows(`<td><input type=checkbox name=WHO>`) + `<button id=go disabled>Lock</button></form>`, "click Lock @ Bob", "bob=on"},
		"another row is ticked":       {`<form data-saved=Stored>` + strings.Replace(rows(`<td><input type=checkbox name=WHO>`), "name=ada", "name=ada checked", 1) + `<button>Lock selected</button></form>`, "click Lock @ Bob", ""},
		"button for the page":         {`<form data-saved=Stored>` + rows(`<td><input type=checkbox name=WHO>`) + `<button>Lock</button></form>`, "click Lock @ Bob", ""},
		"boxes under headings":        {`<form data-saved=Stored>` + strings.Replace(rows(`<td><input type=radio name=WHO value=r><td><input type=radio name=WHO value=w>`), "<tr>", "<tr><td>Who<td>Read<td>Write<tr>", 1) + save + `</form>`, "check Write @ Bob; click Save", "bob=w"},
		"box in a tree":               {`<form data-saved=Stored><ul role=tree><li role=treeitem>Ada<input type=checkbox name=ada title=Show><li role=treeitem>Bob<input type=checkbox name=bob title=Show></ul>` + save + `</form>`, "check  @ Bob; click Save", "bob=on"},
		"entries that are text": {`<p>Loud<form data-saved=Stored><label for=b>Tone</label><button id=b type=button onclick="list.hidden = false">Quiet</button><input type=hidden name=tone id=tone><ul id=list hidden><li>Quiet<li>Loud</ul>` + save +
			`</form><script>onmouseup = e => { if (e.target.matches('li')) [tone.value, list.hidden] = [e.target.textContent, true] }</script>`, "select Tone = Loud; click Save", "tone=Loud"},
		"submenu opened by a click":     {other + `Spare</button><ul role=menu><li role=menuitem><a href=# aria-haspopup=true onclick="sub.hidden = false">File under</a></ul><div role=menu id=sub hidden><button ` + does + `>Spare</button></div>`, "click File under; click Spare", "did"},
		"details that come late":        {`<table><tr><td><a href=/bob onclick="setTimeout(() => who.textContent = 'bob', 100); return false">Bob</a><td>B2</table><p id=who>ada</p><button onclick="send(who.textContent).then(() => say('Stored'))">Lock</button>`, "click Bob; click Lock", "bob"},
		"best guess enabled late":       {`<button onclick="setTimeout(() => go.disabled = false, 100); say('Wait')">Pick</button><button id=go disabled ` + does + `>Lock</button>` + other + `Seal</button>`, "click Pick; click Lock|Seal", "did"},
		"record's unmarked menu":        {`<ul>` + strings.Repeat(`<li>Ada <button>More</button>`, 2) + `<li>Bob <button onclick="parentNode.append(lock.content)">More</button></ul><template id=lock>` + lock + `</template>`, "click Lock @ Bob", "did"},
		"menu repeated at the foot":     {strings.Repeat(`<div><span onclick="nextSibling.hidden = false" style=cursor:pointer>Actions</span><div hidden><a href=/7>Lock page</a></div></div><p>Text`, 2) + at("/7", lock), "click Actions; click Lock page; click Lock", "did"},
		"tabs that are only links":      {`<ul><li><a href=#a>Summary</a><li><a href=#b onclick="document.forms[0].prepend(more.content)">Details</a></ul><form data-saved=Stored>` + save + `</form><template id=more><label>Desk <input name=desk></label></template>`, "fill Desk; click Save", "desk=D7"},
		"dialog with two Adds":          {`<dialog id=box><form><label>Desk <input></label><table><tr><td>Tags<td><button type=button onclick="send('wrong')">Add</button></table></form><button ` + does + `>Add</button></dialog><script>box.showModal()</script>`, "fill Desk; click Add", "did"},
		"form repeated at the foot":     {strings.Repeat(`<form data-saved=Stored><input type=hidden name=id value=7><button>Lock</button></form><p>Text`, 2), "click Lock", "id=7"},
		"forms that only look alike":    {`<form><input type=hidden name=id value=7><button>Lock</button></form><p>Text<form><input type=hidden name=id value=8><button>Lock</button></form>`, "click Lock", ""},
		"bar that is not marked up":     {`<div>` + lock + `</div>`, "click Lock @ sidebar", "did"},
		"link with a status":            {`<table><tr><td><input type=checkbox><td><a href=/one><span class=label style=background:red>Draft</span> Plan</a></table>` + at("/one", lock), "click Plan; click Lock", "did"},
		"menu that covers its caption":  {`<style>li ul { display: none; position: absolute; top: 0; background: white } li:hover ul { display: block }</style><ul role=menu><li role=menuitem>Tools<ul><li>Tools<li>` + lock + `</ul></ul>`, "click Tools; click Lock", "did"},
		"suggestion that is text":       {`<label>Team <input oninput="hits.hidden = false"></label><ul id=hits hidden><li>d7 : Night shift<li>d8 : Day shift</ul><script>onclick = e => e.target.matches('li') && send(e.target.textContent).then(() => say('Stored'))</script>`, "fill Team; click Night shift", "d7 : Night shift"},
		"label marked optional":         {`<form data-saved=Stored><label>Cc <small>Optional</small><input name=cc></label><label>Bcc <input></label>` + save + `</form>`, "fill Cc; click Save", "cc=D7"},
		"entry that explains itself":    {`<form data-saved=Stored><select name=v aria-label=Access><option value=a>Private - only you can see it<option value=b>Shared - only those with the link</select>` + save + `</form>`, "select Access = Shared; click Save", "v=b"},
		"fields under headings":         {`<form data-saved=Stored><table><tr><th>Who<th>Desk<th>Floor<tr><td>Ada<td><input name=desk><td><input></table>` + save + `</form>`, "fill Desk @ Ada; click Save", "desk=D7"},
		"sidebar of icons":              {`<a href=/one><img width=16 height=16 alt=""><span hidden>Seating</span></a>` + at("/one", lock), "click Seating; click Lock", "did"},
		"save of another form":          {form(`<button>Save the desk</button>`) + `<form><input aria-label=Note><button>Save</button></form><button type=button>Update note now</button>`, "fill Desk number; click Update note|Save", ""},
		"two records, one entry":        {`<table><tr><td>Jin<td>` + menu("Tools", lock) + `<tr><td>Jin<td>` + menu("Tools", other+`Audit</button>`) + `</table>`, "click Tools @ Jin; click Lock", ""},
		"sign left out":                 {`<form data-saved=Stored><select name=v aria-label=Offset><option>None<option>2 hours</select>` + save + `</form>`, "select Offset = -2; click Save", ""},
		"search box folded away":        {`<button onclick="this.replaceWith(box.content)">Search</button><template id=box><form data-saved=Stored><input name=q aria-label=Search><button>Go</button></form></template>`, "fill Search; click Go", "q=D7"},
		"list named after its row":      {`<ul><li><div><a href=/one>Plan</a></div><div><select><option>Add<option>Link</select></div></ul>` + at("/one", lock), "click Plan; click Lock", "did"},
		"confirmation like the command": {`<button ` + does + `>Lock the selected desk</button>`, "click Lock the selected desk; click? Lock selected|OK", "did"},
		"search not run":                {results, "fill Search; click North wing; click Watch", "did"},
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

func TestWordsTakenForALabelMustAllBeOnTheControl(t *testing.T) {
	const goal = `{"url": %q, "goal": "Click Lock or archive.", "success": [{"text": "Stored"}]}`
	app := serve(t, `<button onclick="send('wrong')">Lock</button>`)
	start(t).run(goal, app.URL).want(task.Escalated, task.NoMatch)
	app.wantReceived(t)
	app = serve(t, `<button onclick="send('did').then(() => say('Stored'))">Lock or archive</button>`)
	start(t).run(goal, app.URL).wantDone()
}

func TestDetourThatFindsNothingComesBack(t *testing.T) {
	app := serve(t, `<a href=/settings>Settings</a>`)
	result := start(t).run(`{"url": %q, "goal": "Click Rebuild index."}`, app.URL).want(task.Escalated, task.NoMatch)
	if len(result.Steps) != 2 || result.Screen.URL != app.URL+"/" {
		t.Fatal(result)
	}
}
