package screen

// Element is one control.
type Element struct {
	// ID lasts as long as the control itself, and is never given to another.
	ID string `json:"id"`
	// Role is an ARIA role. A control whose author gave it none is a "button",
	// and plain text offered as a last resort is "text".
	Role string `json:"role"`
	// Name is the accessible name or, with the Guessed state, the best of the clues below.
	Name string `json:"name,omitempty"`
	// Value is what a field holds now. A secure field's is always empty.
	Value string `json:"value,omitempty"`
	State State  `json:"state,omitempty"`

	// Before and After are the text on either side, up to the neighbouring control.
	Before      string `json:"before,omitempty"`
	After       string `json:"after,omitempty"`
	Tooltip     string `json:"tooltip,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	// Icon holds the words its picture is known by, such as "trash" or "arrow up".
	Icon string `json:"icon,omitempty"`
	// Badge is a count or a status that is drawn beside its name, and is part of Name.
	Badge string `json:"badge,omitempty"`
	// Key is the author's own name for it: its name and id attributes.
	Key string `json:"key,omitempty"`
	// Href is where a link leads, as written.
	Href string `json:"href,omitempty"`
	// Sends is a digest of the request that a button makes, when its form has nothing else to fill in or press.
	Sends string `json:"sends,omitempty"`
	// Type is a field's kind: "email", "date", "file", "multiline", "select" and so on.
	Type string `json:"type,omitempty"`
	// Choices are the entries of a native list that can be selected.
	Choices []string `json:"choices,omitempty"`
	// Opener is the id of the visible control that reveals a Concealed one.
	Opener string `json:"opener,omitempty"`

	// Region is an index into Screen.Regions; Start and End bound its caption in Screen.Text.
	Region int `json:"region"`
	Start  int `json:"start"`
	End    int `json:"end"`
}

// State is a set of facts about an element.
type State uint32

// The states. The browser's page script uses the same bits.
const (
	Disabled   State = 1 << iota
	ReadOnly         // a field that takes no text
	Editable         // a field that takes text
	Checkable        // has an on and an off state
	Checked          // on
	Selected         // the current tab or a chosen option
	Expandable       // opens a menu, list or section
	Expanded         // has it open
	Focused          // has the keyboard
	Secure           // a password or the like, even once revealed
	Filled           // a secure field that is not empty
	Required         // must be filled
	Invalid          // the application or the browser rejects its value
	Submits          // submits its form
	Suggests         // offers suggestions while text is typed
	Multiple         // a list in which several entries can be selected
	Behind           // under a modal dialog
	Guessed          // its name comes from clues, not from its author
	Unmarked         // usable, though its author did not mark it up as a control
	Concealed        // hidden until its Opener is used
	Hovers           // a Concealed element that the pointer reveals without a click
	Scrolls          // a pane with more below what it shows
	Draggable        // can be picked up
)

// Is reports whether e has any of the states.
func (e *Element) Is(states State) bool { return e.State&states != 0 }

// Usable reports whether a person could operate e right now.
func (e *Element) Usable() bool { return !e.Is(Disabled | Behind | Concealed) }

// IsField reports whether e holds a value of its own, typed or picked.
func (e *Element) IsField() bool {
	switch e.Role {
	case "textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider":
		return true
	}
	return e.Is(Editable) || e.Type == "file"
}

// Navigates reports whether e is a link to another address.
func (e *Element) Navigates() bool {
	return e.Href != "" && e.Href != "#" && !hasPrefixFold(e.Href, "javascript:") && (e.Href[0] != '#' || e.Href[1] == '/' || e.Href[1] == '!')
}
