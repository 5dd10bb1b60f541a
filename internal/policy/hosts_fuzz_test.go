package policy_test

import (
	"strings"
	"testing"

	"github.com/errand/errand/internal/policy"
)

// FuzzHosts holds that a pattern which is accepted covers its own site, whatever the path, and never one that only mentions it.
func FuzzHosts(f *testing.F) {
	for _, pattern := range []string{"example.test", "*.Bücher.test.", "localhost:3000", "[::1]:80", "127.0.0.1", " a_b.test:080 "} {
		f.Add(pattern, "/a%zz?b#c")
	}
	f.Fuzz(func(t *testing.T, pattern, path string) {
		hosts, err := policy.ParseHosts("sites", []string{pattern})
		if err != nil {
			return
		}
		site := strings.TrimPrefix(strings.TrimSpace(pattern), "*.")
		if strings.Count(site, ":") > 1 && !strings.HasPrefix(site, "[") {
			site = "[" + site + "]"
		}
		if _, covered := hosts.Match("http://" + site + "/" + path); !covered {
			t.Errorf("%q does not cover its own site", pattern)
		}
		const other = "zq-other.zq-invalid"
		for _, address := range []string{other + "/" + site + path, site + "@" + other, other + `\@` + site, other + "#@" + site, site + "." + other} {
			if _, covered := hosts.Match("http://" + address); covered && !strings.Contains(strings.ToLower(site), "zq-") {
				t.Errorf("%q covers %q", pattern, address)
			}
		}
	})
}
