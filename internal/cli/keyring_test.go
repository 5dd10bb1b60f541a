//go:build linux

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/errand/errand/computer/browser/pagetest"
)

// startKeyring runs GNOME Keyring on a session bus of its own, and returns the variable that leads there.
func startKeyring(t *testing.T) string {
	home := shortTempDir(t)
	bus := "DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(home, "bus")
	program := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(name, args...)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home, bus}
		return cmd
	}
	background(t, program("dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:path="+filepath.Join(home, "bus"))).await(t, "unix:")
	keyring := program("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("the keyring's password")
	said := background(t, keyring)
	eventually(t, said.String, func() bool {
		return program("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.GetNameOwner", "string:org.freedesktop.secrets").Run() == nil
	})
	return bus
}

func TestACredentialIsKeptInARealKeyring(t *testing.T) {
	t.Parallel()
	bus := startKeyring(t)
	sites := pagetest.Serve(t, pagetest.Pages{"/sent": "Welcome", "/": `<form method=post action=/sent>
		<label>Password <input type=password name=password></label><label>Code <input name=code></label><button>Sign in</button></form>`})
	signIn := fmt.Sprintf(`{"url": %q, "goal": "Sign in", "success": [{"text": "Welcome"}], "steps": [
		{"op": "credential", "name": "Password", "value": "work"}, {"op": "credential", "name": "Code", "value": "work:totp"}, {"op": "click", "name": "Sign in"}]}`, sites.Home)
	u, another := newUser(t, "", bus), newUser(t, "", bus)
	u.expect(0, "", "first-secret\r\nJBSWY3DPEHPK3PXP\n", "credentials", "add", "work", "--totp", "--origin", sites.Home)
	// Another folder of state shares the keyring, and its secret of the same name is for another site.
	another.expect(0, "", "other-secret\n", "credentials", "add", "work", "--origin", sites.Other)
	u.expect(0, "kept in the keyring", "", "credentials")
	u.expect(0, "done", signIn, "run", "-")
	if sent := sites.Requests(sites.Home + "/sent "); len(sent) != 1 || !regexp.MustCompile(`^password=first-secret&code=\d{6}$`).MatchString(sent[0]) {
		t.Fatalf("the site was sent %q", sent)
	}

	file := filepath.Join(u.home, "credentials", "work.json")
	binding, err := os.ReadFile(file)
	if err != nil || strings.Contains(string(binding), "first-secret") {
		t.Fatalf("%s, %v", binding, err)
	}
	// With its file put back, it can be seen that the secret has left the keyring.
	u.expect(0, "", "", "credentials", "remove", "work")
	check(t, os.WriteFile(file, binding, 0o600))
	u.expect(1, "not found in keyring", signIn, "run", "-")
}
