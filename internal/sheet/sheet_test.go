package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/errand/errand/internal/sheet"
)

func read(text string, names ...string) (string, error) {
	s, err := sheet.New([]byte(text), names)
	if err != nil {
		return "", err
	}
	var values []string
	for row := range s.Rows() {
		for _, name := range names {
			values = append(values, row.Cells[s.Columns[name]])
		}
	}
	return fmt.Sprintf("%q", values), nil
}

func TestUntidyFilesReadAsTheCleanOne(t *testing.T) {
	const want = `["Kim, Jin" "00123" " Ada " "1,5"]`
	for name, text := range map[string]string{
		"clean":         "full_name,zip\n\"Kim, Jin\",00123\n Ada ,\"1,5\"\n",
		"semicolons":    "full_name;zip\nKim, Jin;00123\n Ada ;1,5",
		"old Mac":       "full_name;zip\rKim, Jin;00123\r Ada ;1,5\r",
		"tabs":          "full_name\tzip\r\nKim, Jin\t00123\r\n Ada \t1,5\r\n",
		"titles":        "sep=;\nThe \"new\" list, by zip\n;\nzip\nfull_name;zip\nKim, Jin;00123\n Ada ;1,5\n",
		"empty rows":    "\nfull_name;zip\n;\nKim, Jin;00123\n\n Ada ;1,5\n ; \n",
		"names":         " ZIP ;Full Name\n00123;Kim, Jin\n1,5; Ada \n",
		"empty columns": ";full_name;zip;;\n;Kim, Jin;00123;;\n; Ada ;1,5\n",
	} {
		if got, err := read(text, "full_name", "zip"); got != want {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestDoubtfulFilesAreRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "empty",
		"Title\nname;town\nAda;Faro":           `no column "zip"; line 2 has ["name" "town"]`,
		"name,zip,Zip\nAda,1,2":                `two columns called "zip"`,
		"name,zip\nKim, Jin,1":                 "line 2 has more cells",
		"name,zip\nAda,1\nTotal: 1":            "line 3 has 1 of",
		"name,zip\nAda,1\nname,zip":            "line 3 repeats the header",
		"name,zip\n\"Ada,1\nBo,2\n":            "line 2: ",
		"name,zip\nAda,1\nJos\xe9,2":           "line 3 is not UTF-8",
		"name, zip\nAda, 1":                    "line 2 has a space after each",
		"name,zip,n\nA,1,2.5\nB,2,3\nAll,,5.5": "line 4 looks like totals",
		"name,zip,\nAda,1,overflow\n":          "line 2 has more cells",
	} {
		if got, err := read(text, "name", "zip"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %s, %v", text, got, err)
		}
	}
}

func TestNoCellBecomesAFormula(t *testing.T) {
	got := sheet.Inert("=1+1", " @a", "\r-2", "a;=b", "a\t+b", "a-b", "007")
	if want := `["'=1+1" "' @a" "'\r-2" "a;'=b" "a\t'+b" "a-b" "007"]`; fmt.Sprintf("%q", got) != want {
		t.Errorf("%q", got)
	}
}
