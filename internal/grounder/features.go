package grounder

// Feature is one measure of how well an option fits a step.
type Feature int

// Vector holds a value, or a weight, for each feature.
type Vector [featureCount]float32

const (
	// What kind of step it is. These stand against "none of these", which scores zero.
	clicking Feature = iota
	filling
	selecting
	checking
	nameless

	// How the best guess compares with the best of the element's texts.
	exact
	same
	onlyAddsAside
	sameWords
	recall
	precision
	senseRecall
	sensePrecision
	sameSense
	closeRecall
	closeSense
	contains
	containsSeveral
	containsInRecord
	onlyContainer
	addsCommand
	leads
	ends
	within
	withinLeads
	withinRecord
	dropsNumber
	senseContains
	bothDiffer
	longText
	allGuesses
	laterExact
	onlyAddsCount
	opposed
	widens
	misspelt
	misspeltInRecord
	byClue
	byLine
	quotes
	pictured
	byIdentifier
	laterGuess
	corroborated
	completed
	saysNothing

	// What surrounds it.
	recordSaysBox
	recordSaysLink
	ownText
	wideFit
	looseFit
	beatenFit
	inRecord
	inNavigation
	inDialog
	inSearch

	// What it is.
	roleAgrees
	roleDiffers
	roleNear
	submitsAsAsked
	commits
	clickOnBox
	clickOnField
	clickOnEntry
	plainText
	unmarked
	wholeRow
	submits
	current
	navigates
	leadsAbove
	leadsAway
	handle
	oneOfMany

	// What just happened.
	fresh
	suggested
	actedOnLast
	nearLast
	submitsEdit
	alreadyEdited
	focused

	// How a field suits the text.
	inputNamed
	typeFits
	typeClashes
	onlyField
	onlyFieldUnnamed
	mainText
	secure

	// How a widget suits the choice.
	holdsChoice
	onlyHolder
	partialChoice
	opensList
	choiceWidget

	featureCount
)

// features gives each feature its name in the weights file, and the weight that
// training starts from and is pulled toward where the data says little.
var features = [featureCount]struct {
	name  string
	prior float32
}{
	clicking: {"clicking", -7}, filling: {"filling", -7}, selecting: {"selecting", -7.5}, checking: {"checking", -7}, nameless: {"nameless", 11},

	exact: {"exact", 13}, same: {"same", 11}, sameWords: {"same_words", 2}, onlyAddsAside: {"only_adds_aside", 1.5},
	recall: {"recall", 2}, precision: {"precision", 1.5},
	senseRecall: {"sense_recall", 2.5}, sensePrecision: {"sense_precision", 1.5}, sameSense: {"same_sense", 4},
	closeRecall: {"close_recall", 1}, closeSense: {"close_sense", 2},
	contains: {"contains", 3}, containsSeveral: {"contains_several", 1.5}, containsInRecord: {"contains_in_record", -2},
	onlyContainer: {"only_container", 1}, addsCommand: {"adds_command", -2},
	leads: {"leads", 1}, ends: {"ends", 0.3}, within: {"within", 1.5}, onlyAddsCount: {"only_adds_count", 1.5},
	withinLeads: {"within_leads", 1}, senseContains: {"sense_contains", 1}, bothDiffer: {"both_differ", -1}, longText: {"long_text", -1},
	withinRecord: {"within_record", -2}, dropsNumber: {"drops_number", -4},
	allGuesses: {"all_guesses", 1}, laterExact: {"later_exact", -0.5},
	opposed: {"opposed", -5}, widens: {"widens", -3}, misspelt: {"misspelt", -0.5}, misspeltInRecord: {"misspelt_in_record", -4},
	byClue: {"by_clue", -0.7}, byLine: {"by_line", 1}, pictured: {"pictured", 2},
	quotes: {"quotes", 3}, byIdentifier: {"by_identifier", -2}, laterGuess: {"later_guess", -0.4},
	corroborated: {"corroborated", 1}, completed: {"completed", 3}, saysNothing: {"says_nothing", -1},

	recordSaysBox: {"record_says_box", 12}, recordSaysLink: {"record_says_link", 8}, ownText: {"own_text", 3},
	wideFit: {"wide_fit", -2}, looseFit: {"loose_fit", -0.5}, beatenFit: {"beaten_fit", -4},
	inRecord: {"in_record", -0.3}, inNavigation: {"in_navigation", -0.3}, inDialog: {"in_dialog", 1}, inSearch: {"in_search", -2},

	roleAgrees: {"role_agrees", 1}, roleDiffers: {"role_differs", -1}, clickOnField: {"click_on_field", -4}, clickOnEntry: {"click_on_entry", -2},
	roleNear: {"role_near", -0.7}, submitsAsAsked: {"submits_as_asked", 1}, clickOnBox: {"click_on_box", -0.5},
	plainText: {"plain_text", -1.5}, unmarked: {"unmarked", -1.5}, wholeRow: {"whole_row", -1}, submits: {"submits", 0.5},
	current: {"current", -1}, navigates: {"navigates", 0}, leadsAbove: {"leads_above", -3.5},
	commits: {"commits", 10}, leadsAway: {"leads_away", -3.5}, handle: {"handle", -5}, oneOfMany: {"one_of_many", -4.5},

	fresh: {"fresh", 3.5}, suggested: {"suggested", 3.5}, actedOnLast: {"acted_on_last", -2.5}, nearLast: {"near_last", 3}, submitsEdit: {"submits_edit", 4},
	alreadyEdited: {"already_edited", -3}, focused: {"focused", 1},

	inputNamed: {"input_named", 2.5}, typeFits: {"type_fits", 1.5}, typeClashes: {"type_clashes", -4}, onlyField: {"only_field", 2.5},
	onlyFieldUnnamed: {"only_field_unnamed", 3}, mainText: {"main_text", 8}, secure: {"secure", -1},

	holdsChoice: {"holds_choice", 2.5}, onlyHolder: {"only_holder", 4}, partialChoice: {"partial_choice", -2},
	opensList: {"opens_list", -1}, choiceWidget: {"choice_widget", 1.5},
}

// Prior returns the weights that training starts from.
func Prior() *Vector {
	var weights Vector
	for i, feature := range features {
		weights[i] = feature.prior
	}
	return &weights
}

var prior = Prior()

func (v *Vector) set(f Feature, on bool) {
	if on {
		v[f] = 1
	}
}

// Dot returns the score of features v under weights.
func (v *Vector) Dot(weights *Vector) float64 {
	var sum float32
	for i := range v {
		sum += v[i] * weights[i]
	}
	return float64(sum)
}
