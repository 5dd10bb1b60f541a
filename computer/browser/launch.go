package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

var drivenFlags = []string{
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps", "--disable-breakpad",
	"--window-size=1280,940", "--remote-debugging-pipe",
	// A tab behind another must go on taking input at full speed.
	"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
	"--disable-ipc-flooding-protection", "--allow-pre-commit-input", "--disable-back-forward-cache", "--disable-popup-blocking",
}

var headlessFlags = []string{
	// With no toolbar to draw, a page load takes a tenth less.
	"--kiosk", "--screen-info={1280x800}",
	"--headless", "--disable-gpu", "--disable-extensions", "--disable-component-extensions-with-background-pages",
	"--mute-audio", "--hide-scrollbars", "--force-prefers-reduced-motion", "--disable-smooth-scrolling", "--disable-hang-monitor",
	"--disable-field-trial-config", "--disable-client-side-phishing-detection", "--disable-domain-reliability", "--no-pings",
	"--deny-permission-prompts", "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

// disabledFeatures cost time on each page or each input, or load pages ahead of the policy.
var disabledFeatures = []string{
	"Translate", "OptimizationHints", "MediaRouter", "AutofillServerCommunication", "PaintHolding", "RenderDocument",
	"DeferRendererTasksAfterInput", "Prerender2", "HttpsUpgrades", "LensOverlay", "GlobalMediaControls",
	"InitialWebUI", "WebUIReloadButton", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI",
	// The spare process serves one sandbox, so with several it is thrown away and started again at almost every load.
	"SpareRendererForSitePerProcess",
}

const longestScratch = 55

// Launch starts a browser that ends when it is closed, or with this process.
func Launch(ctx context.Context, options Options) (*Process, error) {
	path, err := Find(options.Path)
	if err != nil {
		return nil, err
	}
	data, err := openProfile(options.Profile)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, launchFlags(options, data)...)
	complaints := new(tail)
	cmd.Stderr, cmd.WaitDelay = complaints, 100*time.Millisecond
	// Whatever it leaves behind then goes with the profile. It puts a socket there, whose path must be short.
	if scratch := data.dir; len(scratch) > longestScratch || data.kept {
		cmd.Env = append(os.Environ(), "TMPDIR=/tmp")
	} else {
		cmd.Env = append(os.Environ(), "TMPDIR="+scratch)
	}
	// A crash dump holds what was on the page, and would otherwise lie among those of the person's own browser.
	cmd.Env = append(cmd.Env, "BREAKPAD_DUMP_LOCATION="+filepath.Join(data.dir, "Crash Reports"))
	transport, err := startWithPipes(cmd)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting %s: %w", path, err), data.release())
	}
	swept := make(chan struct{})
	go func() { sweepProfiles(); close(swept) }()

	p := newProcess(transport, options, true)
	p.stop = func() error {
		if data.kept {
			p.quitGracefully()
		}
		kill(cmd)
		_ = cmd.Wait() // It was killed.
		<-swept
		return data.release()
	}
	if err := p.start(ctx); err != nil {
		_ = p.Close()
		return nil, fmt.Errorf("%s did not start: %w: %s", path, err, complaints.explain())
	}
	return p, nil
}

func launchFlags(options Options, data *profile) []string {
	flags := slices.Concat(profileFlags(data), drivenFlags, []string{"--disable-features=" + strings.Join(disabledFeatures, ",")})
	if !options.Visible {
		flags = append(flags, headlessFlags...)
	}
	if data.kept {
		return append(flags, "--no-startup-window")
	}
	return append(flags, "about:blank")
}

// profileFlags are the same for every use of a profile, so that its cookies can be read each time.
func profileFlags(data *profile) []string {
	flags := []string{"--user-data-dir=" + data.dir, "--no-first-run", "--no-default-browser-check", "--password-store=basic", "--use-mock-keychain"}
	if data.kept {
		flags = append(flags, "--restore-last-session") // Otherwise a sign-in that lasts for a session ends with the window.
	}
	if !Sandboxed() {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// startWithPipes starts cmd with CDP on a pair of pipes, so that no port is open and it exits when they close.
func startWithPipes(cmd *exec.Cmd) (chromedp.Transport, error) {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, ourOut.Close())
	}
	defer theirOut.Close()
	transport := chromedp.NewPipeConn(ourIn, ourOut)
	passPipes(cmd, theirIn, theirOut)
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, transport.Close())
	}
	return transport, nil
}

// quitGracefully lets the browser write its cookies before it goes.
func (p *Process) quitGracefully() {
	send(p.root, cdpbrowser.Close, cdp.Empty{})
	select {
	case <-p.root.conn.closed:
	case <-time.After(5 * time.Second):
	}
}
