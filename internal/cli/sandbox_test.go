//go:build linux

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/errand/errand/computer/browser"
)

func TestAnOrdinaryUsersBrowserNeverLosesItsSandboxUnasked(t *testing.T) {
	t.Parallel()
	chromium, err := browser.Find("")
	check(t, err)
	program, err := os.ReadFile(os.Args[0])
	check(t, err)
	home := shortTempDir(t)
	check(t, os.Chmod(home, 0o777))
	for name, content := range map[string][]byte{
		"errand": program, "config.toml": fmt.Appendf(nil, "browser_path = %q", filepath.Join(home, "browser")),
		// This is Chromium on a machine that gives it neither way to make its sandbox.
		"browser": fmt.Appendf(nil, "#!/bin/sh\nexec %q --disable-namespace-sandbox --disable-setuid-sandbox \"$@\"\n", chromium),
	} {
		// A fork while the file is open for writing would keep it from being run.
		syscall.ForkLock.RLock()
		err := os.WriteFile(filepath.Join(home, name), content, 0o755)
		syscall.ForkLock.RUnlock()
		check(t, err)
	}
	for setting, want := range map[string]string{"": "install chromium-sandbox`", "off": "its sandbox is off"} {
		cmd := exec.Command(filepath.Join(home, "errand"), "doctor")
		cmd.Dir, cmd.Env = home, []string{"PATH=/usr/bin:/bin", "HOME=" + home, "ERRAND_HOME=" + home, "ERRAND_BROWSER_SANDBOX=" + setting}
		if os.Geteuid() == 0 {
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		if output, err := cmd.CombinedOutput(); !strings.Contains(string(output), want) || (err == nil) != (setting == "off") {
			t.Errorf("with %q: %v: %s", setting, err, output)
		}
	}
	if dumps, _ := filepath.Glob(filepath.Join(home, ".config", "*", "Crash Reports")); len(dumps) > 0 {
		t.Errorf("crash dumps would be kept in %s", dumps)
	}
}
