package server

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheExamplesAreDone(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.FileServer(http.Dir("../../examples/demo")))
	t.Cleanup(site.Close)
	page := site.URL + "/team.html"
	for name, commands := range map[string][][]string{
		"tutorial": {
			{binary, "run", "--url", page, "examples/move.json"},
			{binary, "run", "--skill", "move-desk", "--input", "member=Omar Said", "--input", "desk=A4"},
		},
		"Python":     {{python(), "examples/python/move.py", page}},
		"TypeScript": {{"node_modules/.bin/tsc", "-p", "examples/typescript"}, {"node", "node_modules/.cache/example/move.js", page}},
		"Go":         {append(append([]string{"go", "run"}, buildFlags()...), "./examples/demo")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, output := newHome(t, ""), []byte(nil)
			for _, words := range commands {
				command := h.command(words[0], words[1:]...)
				command.Dir, command.Env = "../..", append(command.Env, "PATH="+filepath.Dir(binary)+string(filepath.ListSeparator)+os.Getenv("PATH"))
				var err error
				if output, err = command.Output(); err != nil {
					t.Fatalf("%q: %v: %s", words, err, output)
				}
			}
			if !strings.Contains(string(output), "done") {
				t.Errorf("it printed %s", output)
			}
		})
	}
}
