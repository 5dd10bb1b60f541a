package screen

import (
	"net/url"
	"strings"
)

// SiteOf returns the scheme and host of an address, or an empty URL if it has none.
// It does not read the rest, about which Go is stricter than browsers are.
func SiteOf(address string) *url.URL {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	site, err := url.Parse(scheme + "://" + rest)
	if err != nil || site.Host == "" || !strings.EqualFold(site.Scheme, scheme) {
		return new(url.URL)
	}
	return &url.URL{Scheme: site.Scheme, Host: site.Host}
}
