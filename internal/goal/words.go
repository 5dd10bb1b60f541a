package goal

import (
	"slices"
	"strconv"
	"strings"
)

type set map[string]bool

func newSet(words string) set {
	s := set{}
	for w := range strings.FieldsSeq(words) {
		s[w] = true
	}
	return s
}

var (
	// qualifiers change what is wanted in ways that steps cannot say, so they
	// are never skipped and never taken as part of an unquoted name.
	qualifiers = newSet(`if unless only except excluding not no never nor or either neither all every each any both other
		others else until till while when whenever once after before because so whichever whatever whether which who whose where
		that than without instead otherwise twice thrice times again is are was were has have should must will would can
		everything everyone anything nothing something some most least same similar also too them it
		oldest newest latest earliest cheapest largest smallest biggest highest lowest longest shortest best worst correct wrong`)
	// labelWords are qualifiers that are common at the end of a label, as in "Select all".
	labelWords  = newSet("all again")
	determiners = newSet("the a an its their his her this that these those your my our")
	// adverbs say when or where, and end a name.
	adverbs = newSet("there here afterwards afterward straight directly just immediately underneath alongside further towards toward")
	// prepositions may end a name or be part of one.
	prepositions = newSet("in into inside within on onto under below beneath above beside next near at of for from to with as by using via")
	// given words point at an input without saying which.
	givenWords = newSet("new given provided supplied specified desired requested input inputs value values one")
	// commitWords name the buttons that end a form.
	commitWords = newSet("save submit apply ok create update add confirm continue next finish done send go publish post login register")
	// buttonWords start the labels that people write without a verb.
	buttonWords = newSet("save submit apply continue close exit cancel next finish add publish send ok")
	// recordActions are the buttons that every record of a list has.
	recordActions = newSet("edit delete remove rename view details pause resume duplicate")
	// sortOrders say which way to sort.
	sortOrders = newSet("ascending descending asc desc increasing decreasing reverse reversed first")
	// sentThings are the records that are "from" someone, and not from some place.
	sentThings   = newSet("email mail message comment post reply")
	modifierKeys = newSet("ctrl control cmd command alt shift meta")
	// asVerbs take "as" within a label, as in "Save as template".
	asVerbs = newSet("save mark flag export download set use send copy paste open")
	// phrasalVerbs take a preposition within a label, as in "Open in editor".
	phrasalVerbs = newSet("sign log opt check zoom open show view turn search apply sort filter group import move copy restore")
)

// class is what a noun says about the thing it follows or precedes.
type class int

const (
	unclassed class = iota
	control         // is clicked
	toggle          // is ticked
	field           // is typed into
	chooser         // holds choices
	opener          // a tab or menu, which is clicked to reach what it holds
	record          // one of several, told apart by its text
	entity          // a record known by what it stands for
	section         // a titled part of the screen
	region          // a part of the screen known by its kind
	vague           // the screen at large
)

// noun is a word for a kind of thing on a screen.
type noun struct {
	class class
	// role is the ARIA role, or the word that finds a region.
	role string
}

var nouns = func() map[string]noun {
	table := map[string]noun{}
	for words, n := range map[string]noun{
		"button|buttons|icon|icon button|symbol|arrow": {control, "button"},
		"link|links|hyperlink":                         {control, "link"},
		"menu item|menu entry|menu option|command":     {control, "menuitem"},
		"option|choice|column title|action|control|element|heading|column header|column heading": {control, ""},
		"checkbox|checkboxes|check box|tick box|tickbox|toggle|switch|toggle switch":             {toggle, "checkbox"},
		"radio|radio button|radio option|radiobutton":                                            {toggle, "radio"},
		"field|fields|box|boxes|text field|text fields|text box|text boxes|textbox|textboxes|input|input field|input box|" +
			"input textbox|textarea|text area|text input|editor|text editor": {field, "textbox"},
		"dropdown|drop-down|dropdown menu|drop-down menu|dropdown list|drop-down list|select box|select list|list box|listbox|" +
			"scroll list|combobox|combo box|select|selector|picker|switcher|chooser|autocomplete|multi-select|multiselect": {chooser, "combobox"},
		"slider":                             {chooser, "slider"},
		"tab|sub-tab|subtab":                 {opener, "tab"},
		"menu|submenu|sub-menu|context menu": {opener, ""},
		"row|rows|line|card|entry|item|tile|record|result|search result|hit|match": {record, ""},
		"user|account|member|customer|contact|group|team|role|project|repository|repo|branch|issue|ticket|task|job|order|" +
			"product|invoice|file|folder|directory|document|article|post|comment|message|email|mail|reply|device|category|tag|label": {entity, ""},
		"section|panel|pane|area|block|fieldset|column|table|form|widget|accordion|drawer": {section, ""},
		"dialog|dialog box|dialogue|modal|modal dialog|popup|pop-up|prompt|alert|confirmation|confirmation dialog|" +
			"confirmation prompt|confirmation box|confirm dialog|warning": {region, "dialog"},
		"toolbar|tool bar":                     {region, "toolbar"},
		"sidebar|side bar|side panel|side nav": {region, "sidebar"},
		"page|screen|view|window|list|tree|grid|results|header|footer|bar|navigation|nav|navbar|menu bar|site|app|listing|overview|popover|pop-over|flyout": {vague, ""},
	} {
		for w := range strings.SplitSeq(words, "|") {
			table[w] = n
		}
	}
	return table
}()

var ordinalEndings = newSet("st nd rd th")

var ordinals = map[string]int{
	"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10,
	"last": -1, "second-to-last": -2, "penultimate": -2,
}

// ordinal returns the place that a word such as "third" or "12th" stands for, or 0.
func ordinal(w string) int {
	if digits := len(w) - 2; digits > 0 && w[0] >= '1' && w[0] <= '9' && ordinalEndings[w[digits:]] {
		n, _ := strconv.Atoi(w[:digits])
		return n
	}
	return ordinals[w]
}

// cardinal returns the number that a word such as "three" or "12" stands for, or 0.
func cardinal(w string) int {
	if n, err := strconv.Atoi(w); err == nil {
		return n
	}
	return slices.Index(strings.Fields("one two three four five six seven eight nine ten"), w) + 1
}

// symbolNames gives what a control is usually called, when people name it by its look.
var symbolNames = map[string][]string{
	"x": {"Close", "×"}, "×": {"Close", "Remove"}, "+": {"Add", "New"}, "trash": {"Delete", "Remove"}, "bin": {"Delete", "Remove"},
	"trash can": {"Delete", "Remove"}, "pencil": {"Edit"}, "gear": {"Settings"}, "cog": {"Settings"}, "hamburger": {"Menu"},
	"plus": {"+", "Add", "New"}, "plus sign": {"+", "Add", "New"}, "cross": {"Close", "×"}, "cogwheel": {"Settings"},
	"magnifier": {"Search"}, "magnifying glass": {"Search"}, "bell": {"Notifications"}, "ellipsis": moreNames, "overflow": moreNames,
	"...": moreNames, "…": moreNames, "⋮": moreNames, "kebab": moreNames, "three-dot": moreNames, "three-dots": moreNames, "three dots": moreNames,
}

var moreNames = []string{"More", "More actions", "More options", "Actions"}

// Patterns that several rules share.
const (
	placeWords = "in|inside|within|on|under|below|beneath|beside|next to|alongside|near|at|of|for|from|belonging to|that belongs to|corresponding to"
	fillers    = "please|kindly|now|first|next|then|finally|lastly|afterwards|afterward|after that|there|also|just|simply|and|but|" +
		"could you|can you|would you|i want you to|i need you to|you need to|you should|go ahead and|be sure to|make sure to|remember to"
	appears = "appears|appear|opens|pops up|pop up|shows up|show up|comes up|is shown|is displayed|is visible|is present|is there|" +
		"drops down|slides out|slides in|unfolds|follows|is added|load|have loaded|is open|is in the way|are in the way|gets in the way|get in the way|loads|has loaded|is offered|is available"
)
