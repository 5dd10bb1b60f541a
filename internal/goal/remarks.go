package goal

// effects are what a step does to the screen.
const effects = "opens|shows|closes|reveals|displays|expands|brings up|takes you to|loads"

// remark reads words that ask for nothing: what the screen shows, and waiting, which every step does.
func (r *reader) remark() bool {
	return r.attempt(r.whereToLook) || r.attempt(r.aim) || r.attempt(func() bool {
		switch {
		case r.take("wait for|wait until"):
			return r.skipTo(appears+"|to load|to appear|to open|to finish|to close") && r.breaksAt(0) || r.skipRemark()
		case r.take("when|once|after"):
			return r.take("done|finished|prompted|asked|you are done|you're done|that is done|that's done") || r.skipTo(appears) && (r.breaksAt(0) || r.verbAhead() != nil)
		case r.take("no need to|there is no need to"), r.take("you are on|you're on|you are in|you are already|you are signed in|you are logged in"):
			return r.skipRemark()
		case r.take("go to the end of|go to the bottom of|go to the top of|go down to the bottom of"):
			return r.take("the form|the page|the dialog") && r.breaksAt(0)
		case r.take("keep the default|leave the default|accept the default"):
			start := r.at
			return r.skipRemark() && allPlain(r.tokens[start:r.at])
		case r.take("which is prefilled|which is pre-filled|which is empty|accept the defaults"), r.take("leave the defaults|keep the defaults|leave the other defaults|keep the other defaults"):
			return r.breaksAt(0)
		case r.take("you should see|you will see|you'll see"), r.match(1, effects) > 0 && r.take("this|that|which") && r.take(effects):
			return len(r.drafts) > 0 && r.skipRemark()
		case r.take("so that it|so it|so that they|so they"):
			return len(r.drafts) > 0 && r.take("stays|stay|remains|remain") && r.skipRemark()
		case r.take("the|a|an|this|it"):
			return len(r.drafts) > 0 && r.skipTo("should stay|must stay|should remain|must remain") && r.skipRemark() || r.skipTo("is already|are already") && r.skipRemark() ||
				r.skipTo("saves|is saved|are saved|applies|is applied|updates|reloads|closes") && r.take("by itself|itself|automatically|at once|on its own") && r.breaksAt(0) || r.skipTo(appears+"|will open|will appear") && r.breaksAt(0)
		}
		return false
	})
}

// whereToLook reads "look through the tabs to", since the executor searches such places for any control.
func (r *reader) whereToLook() bool {
	browsing := r.take("look through|look in|go through|navigate through|search through|scroll through|browse through|browse|switch between|explore")
	if !browsing && !r.take("expand|open|unfold") || !r.take("the") {
		return false
	}
	const hidingPlaces = "tabs|sections|panels|menus|tree|list"
	if r.peek(0).plain() && nouns[r.peek(0).lower].class == entity {
		r.at++ // "the folder tree"
	}
	if !r.take(hidingPlaces) {
		return false
	}
	r.take("below|above")
	if n := r.match(0, ", to|to"); n > 0 && r.match(n, "find|locate") > 0 {
		r.at += n
		return true
	}
	return browsing && r.breaksAt(0)
}
