package phrase

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/errand/errand/screen"
)

//go:embed thesaurus.txt
var thesaurusText string

// longestEntry is the most words in one entry of the thesaurus.
const longestEntry = 3

// line is a set of synonyms.
type line struct {
	heading string
	// close is set when they nearly always can stand for each other.
	close bool
}

type book struct {
	// senses maps an entry's joined stems to the lines it is on. The start of a longer entry maps to none.
	senses    map[string][]int
	opposites map[[2]string]bool
	// lines describes each line, by its number.
	lines []line
}

var thesaurus = sync.OnceValue(func() *book {
	b := &book{senses: map[string][]int{}, opposites: map[[2]string]bool{}}
	heading := ""
	for number, text := range strings.Split(thesaurusText, "\n") {
		b.lines = append(b.lines, line{heading, strings.Contains(text, "=")})
		if text == "" || text[0] == '#' {
			heading = strings.TrimPrefix(text, "# ")
			continue
		}
		if sides := strings.Split(text, "|"); len(sides) > 1 {
			b.addOpposites(sides)
			continue
		}
		for entry := range strings.SplitSeq(strings.ReplaceAll(text, "=", ","), ",") {
			var run strings.Builder
			for _, word := range screen.Words(entry) {
				run.WriteString(stem(word))
				if _, known := b.senses[run.String()]; !known {
					b.senses[run.String()] = nil
				}
			}
			b.senses[run.String()] = append(b.senses[run.String()], number)
		}
	}
	return b
})

func (b *book) addOpposites(sides []string) {
	for i, side := range sides {
		for j, other := range sides {
			for _, word := range screen.Words(side) {
				for _, opposite := range screen.Words(other) {
					if i != j {
						b.opposites[[2]string{stem(word), stem(opposite)}] = true
					}
				}
			}
		}
	}
}
