package goal

import "github.com/errand/errand/task"

// verb is a way to start an instruction, and the rule that reads the rest.
type verb struct {
	pattern string
	read    func(*reader) bool
	// alone is set when it needs no object.
	alone bool
}

var verbs []verb

// The rules refer back to the table, so it cannot be a plain initialiser.
func init() {
	verbs = []verb{
		{pattern: "double-click on|double-click|double click on|double click|doubleclick", read: pointing(task.DoubleClick)},
		{pattern: "right-click on|right-click|right click on|right click", read: pointing(task.RightClick)},
		{pattern: "hover over|hover on|hover|mouse over|point at|point to", read: pointing(task.Hover)},
		{pattern: "find and click on|find and click|click on|click into|click in|click|clicking on|clicking|tap on|tap|follow|focus into|focus on|focus", read: pointing(task.Click)},
		{pattern: "press on|press|pressing|hit|hitting|push", read: (*reader).press},
		{pattern: "open up|open|opening|reopen|go back to|go over to|go on to|go to|going to|go into|navigate back to|navigate to|switch over to|switch back to|switch to|" +
			"return to|browse to|head over to|head back to|head into|head to|move on to|jump to|drill into|bring up|pull up|visit", read: (*reader).open},
		{pattern: "expand|unfold|collapse", read: (*reader).expand},
		{pattern: "view|show|activate|mark", read: (*reader).operate},
		{pattern: "sort|order", read: (*reader).sortBy},
		{pattern: "filter", read: (*reader).filterBy},
		{pattern: "finish with|finish by|end with|finish off with|finish up with", read: (*reader).finish},
		{pattern: "use", read: (*reader).use},
		{pattern: "find|locate|look for|go down to|scroll down to|scroll up to|scroll to", read: (*reader).find},
		{pattern: "scroll", read: (*reader).scroll},
		{pattern: "drag and drop|drag", read: (*reader).drag},
		{pattern: "move", read: (*reader).move},
		{pattern: "uncheck|unchecking|untick|unticking|un-tick|flip off|un-check|deselect|unselect|turn off|switch off|toggle off|disable", read: ticking(task.Uncheck)},
		{pattern: "check off|check|checking|tick|ticking|flip on|turn on|switch on|toggle on|enable", read: ticking(task.Check)},
		{pattern: "turn|switch|toggle|flip", read: (*reader).turn},
		{pattern: "make sure that|make sure|ensure that|ensure", read: (*reader).ensure},
		{pattern: "select|selecting|choose|choosing|pick|picking|opt for", read: (*reader).choose},
		{pattern: "fill in|filling in|fill out|fill|complete|populate", read: (*reader).fillIn},
		{pattern: "type in|type|start typing|begin typing|typing|key in|enter|entering|input|put in|put|write|paste in|paste|provide|specify|supply", read: (*reader).enterText},
		{pattern: "set|setting|change|changing|update|edit|replace|overwrite|retype|rewrite", read: (*reader).set},
		{pattern: "correct|adjust|amend|modify|raise|lower|increase|decrease|reduce|bump", read: (*reader).set},
		{pattern: "clear out|clear|empty", read: (*reader).clear},
		{pattern: "search|look up", read: (*reader).search},
		{pattern: "add", read: (*reader).addText},
		{pattern: "name it|call it|title it|name the", read: (*reader).giveName},
		{pattern: "give", read: (*reader).give},
		{pattern: "take", read: (*reader).suggestion},
		{pattern: "insert", read: (*reader).insert},
		{pattern: "rename", read: (*reader).rename},
		{pattern: "log in|sign in|login", read: (*reader).signIn},
		{pattern: "log out|sign out", read: (*reader).signOut, alone: true},
		{pattern: "reply|respond", read: (*reader).reply},
		{pattern: "upload|attach", read: (*reader).upload},
		{pattern: "confirm|accept|acknowledge", read: (*reader).confirm, alone: true},
		{pattern: "answer", read: (*reader).answerWith},
		{pattern: "dismiss|close|cancel|decline", read: (*reader).closeDialog},
		{pattern: "save|submit|apply", read: (*reader).commit, alone: true},
	}
}

func (c *cursor) verbAhead() *verb { return c.verbAt(0) }

// verbAt returns the verb that starts n tokens ahead. With nothing to act on, the word is a name.
func (c *cursor) verbAt(n int) *verb {
	for i := range verbs {
		if size := c.match(n, verbs[i].pattern); size > 0 && (verbs[i].alone || !c.breaksAt(n+size) || c.peek(n+size).kind == colon && size > 1) {
			return &verbs[i]
		}
	}
	return nil
}
