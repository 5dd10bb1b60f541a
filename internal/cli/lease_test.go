//go:build linux

package cli

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/errand/errand/computer/browser"
	"github.com/errand/errand/computer/browser/pagetest"
)

func TestTwoProcessesTakeTurnsOnOneComputer(t *testing.T) {
	t.Parallel()
	path, err := browser.Find("")
	check(t, err)
	profile := shortTempDir(t)
	chromium := exec.Command(path, "--headless", "--disable-background-networking", "--disable-component-update", "--remote-debugging-port=0", "--user-data-dir="+profile)
	if chromium.Env = append(os.Environ(), "TMPDIR="+profile); os.Geteuid() == 0 {
		chromium.Args = append(chromium.Args, "--no-sandbox")
	}
	output := background(t, chromium)
	output.await(t, "/devtools/browser/")
	address := regexp.MustCompile(`ws://([^/]+)`).FindStringSubmatch(output.String())[1]

	sites := pagetest.Serve(t, pagetest.Pages{"/second": `<button onclick="this.after('Gone on')">Go</button>`})
	sites.HandleFunc("/first", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	u := newUser(t, fmt.Sprintf("[computers.shared]\ncdp = 'http://%s'\nsandbox = true", address))
	subtask := func(path string, budget int) string {
		return fmt.Sprintf(`{"computer": "shared", "url": %q, "goal": "Click Go", "success": [{"text": "Gone on"}], "budget_ms": %d}`, sites.Home+path, budget)
	}
	holder := u.command("run", "-")
	holder.Stdin = strings.NewReader(subtask("/first", 300_000))
	said := background(t, holder)
	eventually(t, said.String, func() bool { return len(sites.Requests(sites.Home+"/first")) > 0 })

	u.expect(2, "busy with another call", subtask("/second", 300), "run", "-")
	if seen := sites.Requests(sites.Home + "/second"); len(seen) > 0 {
		t.Fatal("the second process acted while the first held the lease")
	}
	// A lease goes with its process, however that ends.
	check(t, holder.Process.Kill())
	u.expect(0, "done", subtask("/second", 60_000), "run", "-")
}
