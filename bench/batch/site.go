//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/errand/errand/task"
)

// site serves one form from memory, and counts the rows that arrive whole.
type site struct {
	*httptest.Server
	fields  []string
	mu      sync.Mutex
	entered map[string]int
}

func fieldsOf(form string) []string {
	fields := strings.Fields("Company Contact Street Town Region Country Postcode Phone Mobile Website Industry Size Owner Source Stage Budget Reference Remarks")
	return fields[:map[string]int{"least": 1, "short": 4, "long": 18}[form]]
}

func jobFor(address string, fields []string) task.Subtask {
	job := task.Subtask{URL: address, Goal: "Enter the row.", Success: []task.Condition{{Text: "Stored"}}}
	for _, field := range fields {
		job.Steps = append(job.Steps, task.Step{Op: task.Fill, Name: task.Guesses{field}, Input: field})
	}
	job.Steps = append(job.Steps, task.Step{Op: task.Click, Name: task.Guesses{"Save"}})
	return job
}

func fileOf(fields []string) []byte {
	file := []byte(strings.Join(fields, ",") + "\n")
	for n := range *rows {
		for i := range fields {
			file = fmt.Appendf(file, "value %d of row %d,", i, n)
		}
		file[len(file)-1] = '\n'
	}
	return file
}

// newSite starts a site, and writes job.json and rows.csv for it.
func newSite(folder string) (*site, error) {
	s := &site{fields: fieldsOf(*form), entered: map[string]int{}}
	if len(s.fields) == 0 {
		return nil, errors.New("-form: use short, long or least")
	}
	s.Server = httptest.NewServer(s)
	job, _ := json.Marshal(jobFor(s.URL, s.fields))
	return s, errors.Join(os.WriteFile(filepath.Join(folder, "job.json"), job, 0o600), os.WriteFile(filepath.Join(folder, "rows.csv"), fileOf(s.fields), 0o600))
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, "<!doctype html><title>Contacts</title><link rel=icon href=data:,>")
	if r.Method != http.MethodPost {
		fmt.Fprint(w, "<form method=post>")
		for _, field := range s.fields {
			fmt.Fprintf(w, "<p><label>%s <input name=%[1]s></label>", field)
		}
		if fmt.Fprint(w, "<p><button>Save</button></form>"); *form == "least" {
			fmt.Fprint(w, `<script>onsubmit = e => { e.preventDefault(); fetch('', {method: 'POST', body: new URLSearchParams(new FormData(e.target))}).then(r => r.text()).then(() => e.target.append('Stored')) }</script>`)
		}
		return
	}
	row := strings.TrimPrefix(r.FormValue(s.fields[0]), "value 0 of row ")
	for i, field := range s.fields {
		if r.FormValue(field) != fmt.Sprintf("value %d of row %s", i, row) {
			return
		}
	}
	s.mu.Lock()
	s.entered[row]++
	s.mu.Unlock()
	fmt.Fprint(w, "<h1>Stored</h1>")
}

func (s *site) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.entered)
}

// settle returns an error unless every row has arrived once, and starts the count again.
func (s *site) settle() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.entered)
	for n := range *rows {
		if times := s.entered[strconv.Itoa(n)]; times != 1 {
			return fmt.Errorf("row %d arrived %d times", n, times)
		}
	}
	return nil
}

func errandBatch(folder string, concurrency int) *exec.Cmd {
	cmd := exec.Command(*errandPath, "batch", "--concurrency", strconv.Itoa(concurrency), filepath.Join(folder, "job.json"), filepath.Join(folder, "rows.csv"))
	cmd.Env = append(os.Environ(), "ERRAND_HOME="+folder, "ERRAND_DATABASE=")
	return cmd
}
