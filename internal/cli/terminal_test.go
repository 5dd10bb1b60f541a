//go:build linux

package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/errand/errand/computer/browser/pagetest"
)

// atPTY runs errand at a terminal. The conversation is in pairs: what to wait for, and what to type then.
func (u *user) atPTY(args []string, conversation ...string) (code int, shown string) {
	t, cmd, screen := u.t, u.command(args...), new(transcript)
	keyboard, err := pty.Start(cmd)
	check(t, err)
	defer keyboard.Close()
	defer cmd.Process.Kill() //nolint:errcheck // It has ended, unless the test has failed.
	copied := make(chan struct{})
	go func() { _, _ = io.Copy(screen, keyboard); close(copied) }()
	echoes := func() bool {
		state, err := unix.IoctlGetTermios(int(keyboard.Fd()), unix.TCGETS)
		return err == nil && state.Lflag&unix.ECHO != 0
	}
	for turn := range slices.Chunk(conversation, 2) {
		screen.await(t, turn[0])
		if turn[0] == "secret: " {
			eventually(t, func() string { return "the echo to go off" }, func() bool { return !echoes() })
		}
		_, err := keyboard.WriteString(turn[1])
		check(t, err)
	}
	_ = cmd.Wait() // Its code is returned.
	<-copied
	if !echoes() {
		t.Error("the terminal was left without its echo")
	}
	return cmd.ProcessState.ExitCode(), screen.String()
}

const members = `<table><tr><td>Jin Kim<td>Sales<td><button onclick="remove1('sales')">Delete</button>
<tr><td>Jin Kim<td>Support<td><button onclick="remove1('support')">Delete</button></table><p role=status></p>
<script>const remove1 = async who => { await fetch('/sent', {method: 'POST', body: who}); $('p').textContent = 'It was deleted.' }</script>`

func TestThePersonAnswersAtTheTerminal(t *testing.T) {
	const which, allow = "Which one?", "Allow? [y/N]"
	for name, c := range map[string]struct {
		in           string
		conversation []string
		sent         []string
	}{
		"picks and says yes": {"Jin Kim", []string{which, "2\n", allow, "y\n"}, []string{"support"}},
		"just presses Enter": {"Sales", []string{allow, "\n"}, nil},
		"interrupts":         {"Sales", []string{allow, "\x03"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sites, u := pagetest.Serve(t, pagetest.Pages{"/": members, "/sent": ""}), newUser(t, "")
			file := filepath.Join(u.home, "subtask.json")
			check(t, os.WriteFile(file, fmt.Appendf(nil, `{"goal": "Delete a member", "steps": [{"op": "click", "name": "Delete", "in": %q}], "success": [{"text": "was deleted"}]}`, c.in), 0o600))
			code, shown := u.atPTY([]string{"run", "--allow-irreversible", "--url", sites.Home, file}, c.conversation...)
			if sent := sites.Requests(sites.Home + "/sent "); !slices.Equal(sent, c.sent) || (code == 0) != (c.sent != nil) {
				t.Fatalf("it exited %d and sent %q: %s", code, sent, shown)
			}
			if c.sent != nil {
				u.expect(0, "approved by terminal", "", "audit")
			}
		})
	}
}

func TestAWaitForInputCanBeInterrupted(t *testing.T) {
	t.Parallel()
	code, shown := newUser(t, "").atPTY([]string{"credentials", "add", "work", "--origin", "https://a.test"}, "secret: ", "hunter\x03")
	if code != 2 || strings.Contains(shown, "hunter") {
		t.Fatalf("it exited %d: %s", code, shown)
	}
}
