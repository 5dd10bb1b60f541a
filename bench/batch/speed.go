//go:build linux

package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/errand/errand/computer/browser"
)

//go:embed peer.mjs
var peerScript string

// speed times both programs on the same rows and browser, from start to exit.
func speed(folder string, concurrency int) error {
	s, err := newSite(folder)
	if err != nil {
		return err
	}
	defer s.Close()
	chromium, err := browser.Find(*browserPath)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "config.toml"), fmt.Appendf(nil, "browser_path = %q\n", chromium), 0o600)
	}
	if err != nil {
		return err
	}
	peer := exec.Command("node", "--input-type=module", "-e", peerScript, chromium, s.URL, filepath.Join(folder, "rows.csv"), strconv.Itoa(concurrency))
	peer.Dir = *peerPath
	var perMinute [2]float64
	for i, cmd := range []*exec.Cmd{errandBatch(folder, concurrency), peer} {
		started := time.Now()
		out, err := cmd.CombinedOutput()
		perMinute[i] = float64(*rows) / time.Since(started).Minutes()
		if err = errors.Join(err, s.settle()); err != nil {
			return fmt.Errorf("%s: %w: %s", cmd.Path, err, out)
		}
	}
	fmt.Printf("%s form, %d at once: Errand %.0f rows a minute, playwright-core %.0f\n", *form, concurrency, perMinute[0], perMinute[1])
	return nil
}
