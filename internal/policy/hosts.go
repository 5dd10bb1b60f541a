package policy

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/errand/errand/screen"
)

// Hosts is a list of host patterns. "example.com" matches that host and its
// subdomains on any port, and "example.com:8080" only on that port.
type Hosts []pattern

type pattern struct{ written, host, port string }

// ParseHosts reads the patterns of the named setting.
func ParseHosts(setting string, patterns []string) (Hosts, error) {
	hosts := make(Hosts, len(patterns))
	for i, written := range patterns {
		host, port := strings.TrimPrefix(strings.TrimSpace(written), "*."), ""
		if h, p, err := net.SplitHostPort(host); err == nil {
			host, port = h, p
		}
		number, err := strconv.ParseUint(port, 10, 16)
		if bare, _, err := net.SplitHostPort(host + ":"); err == nil {
			host = bare // An IPv6 address with no port loses its brackets.
		}
		name, valid := canonical(host)
		strayBrackets := strings.Contains(written, "[") && !strings.Contains(host, ":")
		if !valid || strayBrackets || port != "" && (err != nil || number == 0) {
			return nil, fmt.Errorf(`%s: %q is not a host; write one like "example.com" or "localhost:3000", with no scheme, path or other wildcard`, setting, written)
		}
		if port != "" {
			port = strconv.FormatUint(number, 10)
		}
		hosts[i] = pattern{written, name, port}
	}
	return hosts, nil
}

var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false))

// canonical spells a host as the browser does.
func canonical(host string) (string, bool) {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().String(), address.Zone() == ""
	}
	name, err := hostNames.ToASCII(strings.TrimSuffix(host, "."))
	valid := err == nil && !strings.Contains("."+name+".", "..") && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
	return name, valid && !numeric.MatchString(name)
}

// numeric matches what a browser would respell as an IPv4 address, such as "127.1", and so never show as written.
var numeric = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)$`)

// Match returns the pattern, as written, that covers an address.
func (h Hosts) Match(address string) (string, bool) {
	parsed := screen.SiteOf(address)
	host, _ := canonical(parsed.Hostname())
	port := strings.TrimLeft(parsed.Port(), "0")
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[parsed.Scheme]
	}
	for _, p := range h {
		if (host == p.host || strings.HasSuffix(host, "."+p.host)) && (p.port == "" || p.port == port) {
			return p.written, true
		}
	}
	return "", false
}

func (h Hosts) String() string {
	written := make([]string, len(h))
	for i, p := range h {
		written[i] = strconv.Quote(p.written)
	}
	return "[" + strings.Join(written, ", ") + "]"
}
