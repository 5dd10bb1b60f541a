//go:build linux

package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for a condition. Its limit only keeps a broken test from hanging.
func eventually(t testing.TB, what func() string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what())
		}
	}
}

// transcript is a program's output so far.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *transcript) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *transcript) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (o *transcript) await(t testing.TB, text string) {
	t.Helper()
	eventually(t, func() string { return fmt.Sprintf("%q in %q", text, o) }, func() bool { return strings.Contains(o.String(), text) })
}

// user runs errand with a folder of state and some more environment.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T, settings string, env ...string) *user {
	u := &user{t, t.TempDir(), env}
	check(t, os.WriteFile(filepath.Join(u.home, "config.toml"), []byte(settings), 0o600))
	return u
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command("errand", args...)
	cmd.Env = append(append(os.Environ(), "ERRAND_HOME="+u.home, "GORACE=atexit_sleep_ms=0"), u.env...)
	return cmd
}

// expect runs errand on some input, and fails unless it exits with that code and says that.
func (u *user) expect(code int, says, input string, args ...string) {
	u.t.Helper()
	cmd := u.command(args...)
	cmd.Stdin = strings.NewReader(input)
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code || !strings.Contains(string(output), says) {
		u.t.Fatalf("errand %q: %v, want code %d and %q in: %s", args, err, code, says, output)
	}
}

// background starts a program that ends with the test, and returns its output.
func background(t *testing.T, cmd *exec.Cmd) *transcript {
	output := new(transcript)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, output, &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = time.Second
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	return output
}

// shortTempDir is a folder whose path leaves room for a socket's name.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "cli") //nolint:usetesting // t.TempDir's path is too long.
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
