// Package settings reads config.toml and says where Errand keeps its state. No setting is needed.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/adrg/xdg"
	"github.com/pelletier/go-toml/v2"

	"github.com/errand/errand/decide"
	"github.com/errand/errand/internal/policy"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/internal/textfile"
)

// Settings is the contents of config.toml. The zero value is the defaults.
type Settings struct {
	// Home is the folder for all state. Empty is ERRAND_HOME, or the platform's usual folder.
	Home string `toml:"-"`

	DefaultComputer string `toml:"default_computer"`
	// BrowserPath is the browser to launch. Empty looks for one.
	BrowserPath string `toml:"browser_path"`
	// Database is the address of a PostgreSQL database to keep the store in. Empty is ERRAND_DATABASE, or else a file in Home.
	Database string `toml:"database"`
	// AnswerWaitMS is how long a call waits for the person. Zero is 50 s.
	AnswerWaitMS int `toml:"answer_wait_ms"`
	// DownloadFolder is where downloads go. Empty is "downloads" in Home.
	DownloadFolder string                  `toml:"download_folder"`
	Policy         Policy                  `toml:"policy"`
	Thresholds     map[decide.Kind]float64 `toml:"thresholds"`
	// Deciders are decision models, asked in order when the built-in decider is unsure.
	Deciders  []decide.Config     `toml:"decider"`
	Computers map[string]Computer `toml:"computers"`
}

// Policy is the [policy] table.
type Policy = policy.Rules

// Computer is a named computer: a running browser, a kept profile or a desktop.
type Computer struct {
	// CDP is a running browser's address.
	CDP string `toml:"cdp"`
	// Profile is the folder of a kept profile. Empty is the one that `errand login` makes under this name.
	Profile string `toml:"profile"`
	// Visible shows a kept profile's window.
	Visible bool `toml:"visible"`
	// Cua is the command that runs a Cua Driver, and Desktop makes it this machine's own windows.
	Cua     []string `toml:"cua"`
	Desktop bool     `toml:"desktop"`
	// Sandbox says that nothing on it is the person's, so it needs no approval.
	Sandbox bool `toml:"sandbox"`
}

// IsDesktop reports whether it shows native windows.
func (c *Computer) IsDesktop() bool { return c.Desktop || len(c.Cua) > 0 }

// File returns the path of the settings file.
func File() string {
	return filepath.Join(cmp.Or(os.Getenv("ERRAND_HOME"), filepath.Join(xdg.ConfigHome, "errand")), "config.toml")
}

// Load reads the settings file, if there is one.
func Load() (Settings, error) {
	var s Settings
	data, err := textfile.ReadFile(File(), 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil {
		err = explain(toml.NewDecoder(strings.NewReader(string(data))).DisallowUnknownFields().Decode(&s))
	}
	if err == nil {
		err = s.Validate()
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", File(), err)
	}
	return s, nil
}

// wrongKind matches the decoder's error for a value of the wrong kind, which speaks of Go's types.
var wrongKind = regexp.MustCompile(`cannot decode TOML (\w+) into .*type (\S+)$`)

func kindOf(goType string) string {
	kinds := map[string]string{"string": "text in quotes", "[]string": "a list in brackets", "bool": "true or false", "int": "a whole number", "float64": "a number"}
	return cmp.Or(kinds[goType], "another kind of value")
}

func explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: %s is not a setting; correct or remove it", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		if kinds := wrongKind.FindStringSubmatch(err.Error()); kinds != nil {
			return fmt.Errorf("line %d: this setting takes %s, not a TOML %s", line, kindOf(kinds[2]), kinds[1])
		}
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

var computerName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// CheckName returns an error unless name can name a computer, and so a folder.
func CheckName(name string) error {
	if !computerName.MatchString(name) || utf8.RuneCountInString(name) > 64 || name == "browser" || name == "desktop" {
		return fmt.Errorf(`%.70q cannot name a computer; use up to 64 letters, digits, dots and dashes, other than "browser" and "desktop"`, name)
	}
	return nil
}

const longestAnswerWaitMS = 600_000

// Validate returns the first thing wrong with the settings.
func (s *Settings) Validate() error {
	if address := s.database(); address != "" && !store.IsShared(address) {
		return errors.New(`database, or ERRAND_DATABASE: is not a PostgreSQL address; write one like "postgres://user@host/errand"`)
	}
	for kind, threshold := range s.Thresholds {
		if !slices.Contains(decide.Kinds, kind) {
			return fmt.Errorf("thresholds.%s: is not a kind of decision; use one of %q", kind, decide.Kinds)
		}
		if !(threshold > 0.5 && threshold <= 1) {
			return fmt.Errorf("thresholds.%s: %v is out of range; use a number above 0.5, up to 1", kind, threshold)
		}
	}
	for name, computer := range s.Computers {
		if err := CheckName(name); err != nil {
			return fmt.Errorf("computers: %w", err)
		}
		if browser := computer.CDP+computer.Profile != ""; computer.CDP != "" && computer.Profile != "" || browser && computer.IsDesktop() {
			return fmt.Errorf("computers.%s: cdp, profile and cua or desktop exclude each other; keep one", name)
		}
		if scheme, _, _ := strings.Cut(computer.CDP, "://"); computer.CDP != "" && !slices.Contains([]string{"http", "https", "ws", "wss"}, scheme) {
			return fmt.Errorf(`computers.%s.cdp: is not an address; write one like "http://127.0.0.1:9222"`, name)
		}
	}
	if s.AnswerWaitMS < 0 || s.AnswerWaitMS > longestAnswerWaitMS {
		return fmt.Errorf("answer_wait_ms: %d is out of range; use 1 to %d, as a question stays open no longer", s.AnswerWaitMS, longestAnswerWaitMS)
	}
	paths := append([]string{s.BrowserPath, s.DownloadFolder}, s.Policy.UploadFolders...)
	for _, computer := range s.Computers {
		paths = append(paths, computer.Profile)
	}
	if at := slices.IndexFunc(paths, func(path string) bool { return strings.HasPrefix(path, "~") }); at >= 0 {
		return fmt.Errorf("%q: only a shell knows what ~ stands for; write the whole path", paths[at])
	}
	_, err := policy.New(s.Policy)
	return err
}

// Path returns the path of something in the folder of state.
func (s *Settings) Path(parts ...string) string {
	home := cmp.Or(s.Home, os.Getenv("ERRAND_HOME"), filepath.Join(xdg.DataHome, "errand"))
	if absolute, err := filepath.Abs(home); err == nil {
		home = absolute
	}
	return filepath.Join(append([]string{home}, parts...)...)
}

func (s *Settings) database() string { return cmp.Or(s.Database, os.Getenv("ERRAND_DATABASE")) }

// Store returns the address or path of the store.
func (s *Settings) Store() string { return cmp.Or(s.database(), s.Path("errand.db")) }

// Downloads returns the folder that downloads go to.
func (s *Settings) Downloads() string {
	if absolute, err := filepath.Abs(s.DownloadFolder); err == nil && s.DownloadFolder != "" {
		return absolute
	}
	return s.Path("downloads")
}

// Profile returns the folder of the named computer's kept profile.
func (s *Settings) Profile(name string) string {
	return cmp.Or(s.Computers[name].Profile, s.Path("profiles", name))
}
