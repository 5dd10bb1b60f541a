// Package policy holds the person's standing limits: which sites may load and which files may be uploaded.
package policy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errand/errand/screen"
)

// Rules are the [policy] table of the settings.
type Rules struct {
	AllowDomains []string `toml:"allow_domains"`
	DenyDomains  []string `toml:"deny_domains"`
	AllowApps    []string `toml:"allow_apps"`
	DenyApps     []string `toml:"deny_apps"`
	// WatchSites and WatchApps are where every step that changes anything is held for the person.
	WatchSites []string `toml:"watch_sites"`
	WatchApps  []string `toml:"watch_apps"`
	// TestSites are sites where, in a sandbox, nothing is held and a password may be an input.
	TestSites []string `toml:"test_sites"`
	// AllowSchemes adds to http and https, for instance "file".
	AllowSchemes []string `toml:"allow_schemes"`
	// UploadFolders replaces the working directory as the source of uploads.
	UploadFolders []string `toml:"upload_folders"`
}

// Policy applies Rules.
type Policy struct {
	rules                    Rules
	allow, deny, test, watch Hosts
}

// New checks the rules.
func New(rules Rules) (*Policy, error) {
	p := &Policy{rules: rules}
	var errs [4]error
	p.allow, errs[0] = ParseHosts("policy.allow_domains", rules.AllowDomains)
	p.deny, errs[1] = ParseHosts("policy.deny_domains", rules.DenyDomains)
	p.test, errs[2] = ParseHosts("policy.test_sites", rules.TestSites)
	p.watch, errs[3] = ParseHosts("policy.watch_sites", rules.WatchSites)
	return p, errors.Join(errs[:]...)
}

// LimitsSites reports whether any page load could be refused for its host.
func (p *Policy) LimitsSites() bool { return len(p.allow)+len(p.deny) > 0 }

// Page returns why an address may not be loaded or used, or nil.
func (p *Policy) Page(address string) error {
	scheme, rest, _ := strings.Cut(address, ":")
	scheme = strings.ToLower(scheme)
	switch {
	case address == "" || address == "about:blank" || slices.Contains(p.rules.AllowSchemes, scheme):
		return nil
	case scheme == "blob":
		return p.Page(rest)
	case scheme != "http" && scheme != "https":
		return fmt.Errorf("%.20s: addresses are not opened; use http or https, or add the scheme to policy.allow_schemes", scheme)
	}
	parsed := screen.SiteOf(address)
	if parsed.Host == "" {
		return errors.New("the address has no valid host")
	}
	if rule, denied := p.deny.Match(address); denied {
		return fmt.Errorf("%s is refused by %q in policy.deny_domains", parsed.Host, rule)
	}
	if _, allowed := p.allow.Match(address); !allowed && len(p.allow) > 0 {
		return fmt.Errorf("%s is not in policy.allow_domains = %s", parsed.Host, p.allow)
	}
	return nil
}

// IsTestSite reports whether an address is on one of the test sites.
func (p *Policy) IsTestSite(address string) bool {
	_, listed := p.test.Match(address)
	return listed
}

// App returns why an application may not be used, or nil.
func (p *Policy) App(name string) error {
	if lists(p.rules.DenyApps, name) {
		return fmt.Errorf("%s is refused by policy.deny_apps", name)
	}
	if len(p.rules.AllowApps) > 0 && !lists(p.rules.AllowApps, name) {
		return fmt.Errorf("%s is not in policy.allow_apps = %q", name, p.rules.AllowApps)
	}
	return nil
}

// Watches reports whether a site, or an application, is in watch mode.
func (p *Policy) Watches(address, app string) bool {
	_, listed := p.watch.Match(address)
	return listed || lists(p.rules.WatchApps, app)
}

func lists(apps []string, name string) bool {
	return slices.ContainsFunc(apps, func(app string) bool { return strings.EqualFold(strings.TrimSpace(app), name) })
}

// Upload returns the real path of a file that may be uploaded.
func (p *Policy) Upload(path string) (string, error) {
	file, err := resolve(path)
	if err != nil {
		return "", fmt.Errorf("the file cannot be uploaded: %w", err)
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	folders := p.rules.UploadFolders
	if folders == nil {
		folders = []string{"."}
	}
	for _, folder := range folders {
		root, err := resolve(folder)
		// Some clients start their servers in the root directory, which is nobody's project.
		if err != nil || p.rules.UploadFolders == nil && filepath.Dir(root) == root {
			continue
		}
		inside, err := filepath.Rel(root, file)
		hidden := strings.Contains(string(filepath.Separator)+inside, string(filepath.Separator)+".")
		if err == nil && !hidden {
			return file, nil
		}
	}
	return "", fmt.Errorf("%s is hidden, or outside policy.upload_folders = %q; move it there, or add its folder", path, folders)
}

func resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
