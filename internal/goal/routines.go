package goal

import (
	"slices"

	"github.com/errand/errand/task"
)

// The routines here are a few steps that nearly every application does alike, and that people ask for with one verb.

// signIn reads `log in as "ann" with password {pw}` and `sign in with username "ann" and password {pw}`.
func (r *reader) signIn() bool {
	r.take("with|using")
	return r.credential("as|username|user name|user|email|login", "Username", "Login", "Email") &&
		r.take("and|with|,") && r.credential("password", "Password") &&
		r.emit(task.Step{Op: task.Click, Name: guesses("Log in", "Sign in", "Login")}, nil)
}

// credential reads one of the leads and an input, which goes into the field of those names.
func (r *reader) credential(leads string, names ...string) bool {
	r.take("the")
	if !r.take(leads) {
		return false
	}
	value, ok := r.phrase("with")
	return ok && r.inputMeant(value) != "" && r.put(namedField(names...), value, task.Fill)
}

func (r *reader) signOut() bool {
	written := span(r.tokens[r.at-2 : r.at])
	return r.emit(task.Step{Op: task.Click, Name: guesses(written, "Log out", "Sign out", "Logout")}, nil)
}

// rename reads "Rename it to X" after something was picked, where Rename is a button that asks for the name.
// After Edit or Rename was clicked, only the name is left to type.
func (r *reader) rename() bool {
	if button := firstWord(r.openedBy()); (button == "edit" || button == "pencil" || button == "rename") && r.peek(-1).plain() {
		if !r.take("it to") {
			return false
		}
		name, ok := r.target("", "")
		into, hasField := r.holder(&name)
		if !hasField {
			into = namedField("Name", "New name", "Title")
		}
		into.places = name.places
		return ok && r.put(into, name, task.Fill)
	}
	return r.peek(-1).capitalised() && len(r.drafts) > 0 && r.take("it to") &&
		r.emit(task.Step{Op: task.Click, Name: guesses("Rename")}, nil) &&
		r.valueFor(namedField("New name", "Name"), task.Fill) &&
		r.answer("Rename", "OK", "Save")
}

// reply reads `reply to the comment by Ada with "Thanks"`, or "to it" when the message was found before.
func (r *reader) reply() bool {
	if r.take("to") {
		to, ok := r.phrase("with")
		if !ok || !to.pronoun && (!to.named || !sentThings[to.nounText] || !r.enter(place{"to", to})) {
			return false
		}
	}
	// A letter has to be opened for its Reply button to show. A comment has one beside it.
	if len(r.scope) > 0 && slices.Contains([]string{"email", "mail"}, r.scope[0].nounText) && !r.emit(task.Step{Op: task.Click}, nil) {
		return false
	}
	if !r.take("with|saying") {
		return false
	}
	text, ok := r.phrase("")
	return ok && r.inputMeant(text) != "" &&
		r.emit(task.Step{Op: task.Click, Name: guesses("Reply")}, nil) &&
		r.put(namedField("Reply", "Message", "Comment", "Body"), text, task.Fill) &&
		r.emit(task.Step{Op: task.Click, Name: guesses("Send", "Send reply", "Post reply", "Post")}, nil)
}
