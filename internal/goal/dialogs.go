package goal

import "github.com/errand/errand/task"

// answer emits a click on one of a dialog's usual buttons.
func (r *reader) answer(buttons ...string) bool {
	return r.emit(task.Step{Op: task.Click, Name: buttons, In: guesses("dialog")}, nil)
}

// confirm reads "confirm", "accept the confirmation" and "confirm the deletion with Yes".
func (r *reader) confirm() bool {
	const means = "with|using|via|by clicking on|by clicking|by pressing"
	label := r.peek(-1)
	if label.lower == "accept" && r.attempt(r.suggestion) {
		return true
	}
	if r.breaksAt(0) && label.capitalised() && r.peek(-2).kind != stop {
		return false // the button of that name
	}
	if !r.breaksAt(0) && !r.sees(means+"|if|when|in") {
		p, ok := r.phrase(means)
		isAction := label.lower == "confirm" && len(r.drafts) > 0 && !p.named && len(p.places) == 0 && (p.pronoun || p.determined)
		if !ok || p.role != "dialog" && !isAction {
			return false
		}
	}
	r.take("when asked|when prompted")
	r.attempt(func() bool {
		at, ok := r.place("in", means)
		return ok && at.role == "dialog" && !at.named
	})
	if r.take(means) {
		return r.press()
	}
	// A dialog often repeats the name of the button that opened it.
	return r.answer(guesses("OK", "Yes", "Confirm", "Accept", "Continue", r.openedBy())...)
}

// answerWith reads "answer Yes in the confirmation", after a click that may have asked.
func (r *reader) answerWith() bool {
	return r.last().Op == task.Click && r.sees("yes|no|ok") && r.press()
}

func (r *reader) openedBy() string {
	if last := r.last(); last.Op == task.Click {
		return last.Name.First()
	}
	return ""
}

// closeDialog reads "dismiss the alert" and "cancel the dialog".
func (r *reader) closeDialog() bool {
	verb := r.peek(-1).lower
	p, ok := r.phrase("")
	switch {
	case !ok || p.role != "dialog" && (!p.pronoun || len(r.scope) == 0):
		return false
	case verb == "cancel" || verb == "decline":
		return r.answer("Cancel", "No", "Close")
	case p.nounText == "alert":
		return r.answer("Close", "Dismiss", "Cancel", "OK") // An alert has only OK.
	}
	return r.answer("Close", "Dismiss", "Cancel", "×")
}

// dismissal reads "close any banner that is in the way" and "if a pop-up appears, close it".
func (r *reader) dismissal() bool {
	const (
		closing    = "close|dismiss|closing|dismissing|get rid of"
		banners    = "banner|banners|notice|notices|overlay|overlays"
		popups     = "popup|popups|pop-up|pop-ups|dialog|dialogs|modal|modals|prompt|prompts|notification|notifications"
		nuisances  = banners + "|" + popups
		adjectives = "cookie|cookies|consent|newsletter|promotional|promo|welcome|announcement|privacy|marketing|survey"
	)
	leading := r.take("if")
	if !leading && !r.take(closing) {
		return false
	}
	whatever := r.take("any|all|whatever")
	r.take("a|an|the")
	whatever = whatever || r.sees(adjectives+"|"+banners) || leading && r.sees("popup|pop-up")
	r.takeAll(adjectives)
	if !r.take(nuisances) || !whatever {
		return false
	}
	r.takeAll(nuisances + "|or|" + adjectives)
	r.take("that|which|if it|if one|if they")
	r.take("may|might")
	if r.take("blocks|covers|block|cover|is covering|is blocking") {
		r.skipRemark()
	}
	r.takeAll(appears + "|in the way|in your way|you see|first|if present|if needed|if necessary|if there is one")
	if leading {
		if r.take(","); !r.take(closing) || !r.take("it|them") {
			return false
		}
		r.take("first")
	}
	r.dismiss = r.dismiss || r.breaksAt(0)
	return r.breaksAt(0)
}
