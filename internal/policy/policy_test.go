package policy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand/errand/internal/policy"
)

func TestDomainLists(t *testing.T) {
	p, err := policy.New(policy.Rules{AllowDomains: []string{"Example.test", "localhost:3000", "*.bücher.test", "[::1]:80"}, DenyDomains: []string{"admin.example.test"}})
	if err != nil {
		t.Fatal(err)
	}
	for address, allowed := range map[string]bool{
		"https://example.test/a%zz": true, "http://app.example.test.:8080/": true, "http://localhost:3000": true, "http://xn--bcher-kva.test/": true, "http://[::1]/": true,
		"http://localhost:3001/": false, "https://badexample.test/": false, "https://example.test.evil.test/": false, "https://x.ADMIN.example.test/": false,
		"https://example.test@evil.test/": false, `https://evil.test\@example.test/`: false, "https:evil.test": false, "file:///etc/hostname": false, "blob:https://evil.test/1": false,
	} {
		if err := p.Page(address); (err == nil) != allowed {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestASiteIsWatchedWhateverFollowsItsHost(t *testing.T) {
	p, _ := policy.New(policy.Rules{WatchSites: []string{"bank.test"}})
	for _, address := range []string{"https://bank.test/", "https://bank.test/rates/5%", "https://bank.test/#100%", "blob:https://bank.test/1"} {
		if !p.Watches(address, "") {
			t.Errorf("%s is not watched", address)
		}
	}
}

func TestBadPatternsAreRefusedAtOnce(t *testing.T) {
	for _, pattern := range []string{"https://example.test", "example.test/path", "exa*mple.test", "*", "", ".test", "example.test:0", "example.test:http", "127.1", "10.0.0.010", "0x7f000001", "a]", "[a.test]"} {
		if _, err := policy.New(policy.Rules{DenyDomains: []string{pattern}}); err == nil || !strings.Contains(err.Error(), "policy.deny_domains") {
			t.Errorf("%q: %v", pattern, err)
		}
	}
}

func TestUploadsStayInTheirFolder(t *testing.T) {
	outside, work := t.TempDir(), t.TempDir()
	t.Chdir(work)
	for _, path := range []string{"a.txt", ".env", ".git/config", filepath.Join(outside, "b.txt")} {
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, nil, 0o600)
	}
	_ = os.Symlink(filepath.Join(outside, "b.txt"), "link.txt")
	p, _ := policy.New(policy.Rules{})
	for path, allowed := range map[string]bool{"a.txt": true, ".env": false, ".git/config": false, "link.txt": false, filepath.Join(outside, "b.txt"): false, ".": false, "missing": false} {
		if _, err := p.Upload(path); (err == nil) != allowed {
			t.Errorf("%s: %v", path, err)
		}
	}
}
