package main

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/errand/errand/computer/browser"
)

//go:embed playwright.mjs
var script string

type object = map[string]any

// playwrightMCP has its default settings, and a planner that is perfect and takes no time.
func playwrightMCP(ctx context.Context, home string) (*tool, error) {
	chromium, err := browser.Find("")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("node", filepath.Join(*playwrightPath, "node_modules/@playwright/mcp/cli.js"), "--headless", "--isolated", "--no-sandbox", "--executable-path", chromium)
	cmd.Dir = home
	call, stop, err := connect(ctx, "Playwright MCP", cmd)
	t := &tool{name: "Playwright MCP", stop: stop, process: cmd.Process}
	var reply []byte
	use := func(tool string, arguments object) (err error) {
		reply, err = call("browser_"+tool, arguments)
		t.count(reply)
		return err
	}
	t.open = func(url string) error { return use("navigate", object{"url": url}) }
	snapshot := func(*job) error { return use("snapshot", object{}) }
	t.does = map[string]func(*job) error{
		firstRead: snapshot, readAgain: snapshot,
		wholeTask: func(j *job) error {
			if err := snapshot(j); err != nil {
				return err
			}
			refs := references(reply, j)
			var fields []object
			for _, field := range j.fields {
				fields = append(fields, object{"name": field, "type": "textbox", "target": refs[field], "value": valueOf(field)})
			}
			return errors.Join(use("fill_form", object{"fields": fields}), use("click", object{"target": refs["Save"]}), snapshot(j))
		},
		oneStep: func(j *job) error {
			return use("type", object{"target": "[name=" + j.fields[0] + "]", "text": valueOf(j.fields[0])})
		},
		picture: func(*job) error { return use("take_screenshot", object{"scale": "css"}) },
	}
	return t, err
}

// playwrightScript is playwright-core under a script that was written for the page.
func playwrightScript(context.Context, string) (*tool, error) {
	chromium, err := browser.Find("")
	if err != nil {
		return nil, err
	}
	node := func() *exec.Cmd {
		cmd := exec.Command("node", "--input-type=module", "-e", script, chromium)
		cmd.Dir = *playwrightPath
		return cmd
	}
	order := func(action string, j *job) []byte {
		values := map[string]string{}
		for _, field := range j.fields {
			values[field] = valueOf(field)
		}
		return append(asJSON(object{"action": action, "url": j.url, "values": values}), '\n')
	}
	cmd := node()
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	replies := bufio.NewReader(out)
	doing := func(action string) func(*job) error {
		return func(j *job) error {
			_, err := in.Write(order(action, j))
			if _, failure := replies.ReadString('\n'); failure != nil {
				return fmt.Errorf("the script failed: %w", failure)
			}
			return err
		}
	}
	return &tool{
		name: "playwright-core", open: func(url string) error { return doing("open")(&job{url: url}) }, stop: func() { _, _ = in.Close(), cmd.Wait() },
		does: map[string]func(*job) error{
			wholeTask: doing("send"), inParallel: doing("sendFour"), oneStep: doing("fill"), readText: doing("text"), check: doing("check"), picture: doing("picture"),
			coldStart: func(j *job) error {
				once := node()
				once.Stdin = bytes.NewReader(append(order("open", j), order("send", j)...))
				return once.Run()
			},
		},
	}, nil
}
