package browser

import (
	"os"
	"strings"
)

// Sandboxed reports whether Chromium's own sandbox is kept on. As root, Chromium refuses to start with it.
func Sandboxed() bool { return os.Geteuid() != 0 && os.Getenv("ERRAND_BROWSER_SANDBOX") != "off" }

// tail keeps the end of what a browser writes to its standard error.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-8000):]
	return len(data), nil
}

// explain says why the browser ended, as far as it said.
func (t *tail) explain() string {
	said := string(*t)
	for _, sign := range []string{"No usable sandbox", "SUID sandbox helper", "Failed to move to new namespace"} {
		if strings.Contains(said, sign) {
			return "it cannot set up its sandbox, and Errand does not run it without. On Debian, `sudo apt-get install chromium-sandbox`; elsewhere, allow unprivileged " +
				"user namespaces. In a container that is itself the boundary, set ERRAND_BROWSER_SANDBOX=off"
		}
	}
	return strings.TrimSpace(said[max(0, len(said)-600):])
}
