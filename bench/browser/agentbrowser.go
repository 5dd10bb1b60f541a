package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/errand/errand/computer/browser"
)

const agentBrowserName = "agent-browser"

// agentBrowser has a Chromium of its own, and a planner that is perfect and takes no time.
func agentBrowser(_ context.Context, home string) (*tool, error) {
	chromium, port, err := startChromium(filepath.Join(home, "profile"))
	if err != nil {
		return nil, err
	}
	t := &tool{name: agentBrowserName, everywhere: true}
	var reply []byte
	run := func(input []byte, args ...string) (err error) {
		cmd := exec.Command(*agentBrowserPath, args...)
		cmd.Stdin = bytes.NewReader(input)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "AGENT_BROWSER_CDP=" + port, "AGENT_BROWSER_SOCKET_DIR=" + home, "AGENT_BROWSER_NO_VERSION_CHECK=1"}
		if reply, err = cmd.Output(); err != nil {
			return fmt.Errorf("%s: %w: %.300s", args[0], err, reply)
		}
		t.count(reply)
		return nil
	}
	snapshot := func(*job) error { return run(nil, "snapshot", "-i") }
	t.open = func(url string) error { return run(nil, "open", url) }
	t.stop = func() { _ = run(nil, "close"); interrupt(chromium) }
	t.does = map[string]func(*job) error{
		firstRead: snapshot, readAgain: snapshot,
		wholeTask: func(j *job) error {
			if err := snapshot(j); err != nil {
				return err
			}
			refs := references(reply, j)
			var batch [][]string
			for _, field := range j.fields {
				batch = append(batch, []string{"fill", "@" + refs[field], valueOf(field)})
			}
			return run(asJSON(append(batch, []string{"click", "@" + refs["Save"]}, []string{"wait", "--text", "Stored"})), "batch", "--bail")
		},
		oneStep:  func(j *job) error { return run(nil, "fill", "[name="+j.fields[0]+"]", valueOf(j.fields[0])) },
		readText: func(*job) error { return run(nil, "get", "text", "body") },
		check:    func(j *job) error { return run(nil, "wait", "--text", j.fields[0]) },
		picture:  func(*job) error { return run(nil, "screenshot", filepath.Join(home, "screen.png")) },
	}
	return t, nil
}

func startChromium(profile string) (cmd *exec.Cmd, port string, err error) {
	path, err := browser.Find("")
	if err != nil {
		return nil, "", err
	}
	flags := []string{"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--remote-debugging-port=0", "--user-data-dir=" + profile}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	cmd = exec.Command(path, append(flags, "about:blank")...)
	if err := cmd.Start(); err != nil {
		return nil, "", err
	}
	for started := time.Now(); port == ""; time.Sleep(20 * time.Millisecond) {
		written, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort")) // It is not there at first.
		if port, _, _ = strings.Cut(string(written), "\n"); time.Since(started) > 20*time.Second {
			return nil, "", errors.Join(errors.New("the peer's browser did not start"), cmd.Process.Kill())
		}
	}
	return cmd, port, nil
}

var reference = regexp.MustCompile(`(?:textbox|button) "([^"]+)".*?ref=(\w+)`)

// references finds the form's controls in a peer's snapshot.
func references(snapshot []byte, j *job) map[string]string {
	refs := map[string]string{}
	for _, match := range reference.FindAllSubmatch(snapshot, len(j.fields)+1) {
		refs[strings.TrimSpace(string(match[1]))] = string(match[2])
	}
	return refs
}
