package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/chromedp/chromedp/remote"
)

// Attach connects to a running browser at an http or ws address. Closing the
// result lets go of that browser and leaves it running.
func Attach(ctx context.Context, address string, options Options) (*Process, error) {
	socket, err := socketAddress(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("no browser answers there; start it with --remote-debugging-port and a --user-data-dir of its own: %w", err)
	}
	transport, err := remote.DialContext(ctx, socket)
	if err != nil {
		return nil, fmt.Errorf("connecting to the browser: %w", err)
	}
	p := newProcess(transport, options, false)
	if err := p.start(ctx); err != nil {
		_ = p.Close()
		return nil, err
	}
	return p, nil
}

func socketAddress(ctx context.Context, address string) (string, error) {
	if strings.HasPrefix(address, "ws") {
		return address, nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(address, "/")+"/json/version", nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&version) != nil || version.Socket == "" {
		// Chromium answers 500 when it is addressed by any name but localhost.
		return "", fmt.Errorf("/json/version gave %q and no socket; a browser must be addressed by its IP address or as localhost", response.Status)
	}
	return version.Socket, nil
}
