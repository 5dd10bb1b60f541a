// Package credentials keeps secrets in the OS keyring, or names the environment
// variables that hold them, and binds each to the origins or applications that may receive it.
package credentials

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
	"github.com/zalando/go-keyring"

	"github.com/errand/errand/screen"
	"github.com/errand/errand/task"
)

const service = "errand"

// Credential says where a secret is and where it may go. It never holds the secret.
type Credential struct {
	Name    string   `json:"name"`
	Origins []string `json:"origins,omitempty"`
	Apps    []string `json:"apps,omitempty"`
	// SecretEnv and TOTPEnv name environment variables. Where one is empty, the keyring is asked.
	SecretEnv string `json:"secret_env,omitempty"`
	TOTPEnv   string `json:"totp_env,omitempty"`
	// Account is its name in the keyring. Each Add makes a new one, as the keyring is shared by every folder
	// of state, and a secret must never come under the binding of another credential of the same name.
	Account string `json:"account,omitempty"`
}

// Folder holds a file for each credential.
type Folder string

func (f Folder) path(name string) (string, error) {
	if task.SkillName("", name) != nil {
		return "", fmt.Errorf("%.70q cannot name a credential; use up to 64 letters, digits, spaces, dots and dashes", name)
	}
	return filepath.Join(string(f), name+".json"), nil
}

// OriginOf returns the scheme, host and port of an address, in one spelling.
func OriginOf(address string) (string, error) {
	parsed := screen.SiteOf(address)
	if parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", fmt.Errorf("%.70q is not an origin; write one like https://app.example.com", address)
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Host), map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme])
	return parsed.Scheme + "://" + host, nil
}

// Add stores a credential, and in the keyring its secret and TOTP seed, where given.
func (f Folder) Add(c Credential, secret, seed string) error {
	path, err := f.path(c.Name)
	if err != nil {
		return err
	}
	if len(c.Origins)+len(c.Apps) == 0 {
		return errors.New("a credential must be bound to an origin or an application")
	}
	for i, address := range c.Origins {
		if c.Origins[i], err = OriginOf(address); err != nil {
			return err
		}
	}
	if _, err := code(seed); seed != "" && err != nil {
		return err
	}
	if secret+seed != "" {
		c.Account = c.Name + " " + rand.Text()[:8]
	}
	for account, value := range map[string]string{c.Account: secret, c.Account + task.TOTPSuffix: seed} {
		if value == "" {
			continue
		}
		if err := keyring.Set(service, account, value); err != nil {
			return fmt.Errorf("the OS keyring cannot be used; name an environment variable with --env instead: %w", err)
		}
	}
	replaced, _ := f.Get(c.Name)               // There may be none.
	data, _ := json.MarshalIndent(c, "", "  ") // It is plain data.
	if err := errors.Join(os.MkdirAll(string(f), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		return errors.Join(err, c.forget())
	}
	return replaced.forget()
}

// forget takes the credential's secrets out of the keyring.
func (c *Credential) forget() error {
	if c.Account == "" {
		return nil
	}
	for _, account := range []string{c.Account, c.Account + task.TOTPSuffix} {
		if err := keyring.Delete(service, account); err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return fmt.Errorf("%q could not be taken out of the OS keyring; unlock that and try again: %w", account, err)
		}
	}
	return nil
}

// Get returns the named credential.
func (f Folder) Get(name string) (c Credential, err error) {
	path, err := f.path(name)
	if err != nil {
		return c, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, fmt.Errorf("there is no credential %q; the person adds one with `errand credentials add`", name)
	}
	return c, errors.Join(err, json.Unmarshal(data, &c))
}

// List returns every credential.
func (f Folder) List() (all []Credential, err error) {
	files, _ := os.ReadDir(string(f)) // No folder is no credentials.
	for _, file := range files {
		name, ours := strings.CutSuffix(file.Name(), ".json")
		if !ours {
			continue
		}
		c, err := f.Get(name)
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// Remove forgets a credential and its secrets.
func (f Folder) Remove(name string) error {
	c, err := f.Get(name)
	if err != nil {
		return err
	}
	if err := c.forget(); err != nil {
		return err
	}
	path, _ := f.path(name)
	return os.Remove(path)
}

// Bound returns an error unless the credential may be typed into a page at address, or else into app.
func (c *Credential) Bound(address, app string) error {
	origin, _ := OriginOf(address)
	if slices.Contains(c.Origins, origin) || app != "" && slices.ContainsFunc(c.Apps, func(bound string) bool { return strings.EqualFold(bound, app) }) {
		return nil
	}
	return fmt.Errorf("the credential %q is bound to %q, not to %q", c.Name, slices.Concat(c.Origins, c.Apps), origin+app)
}

// Reveal returns the secret or, for a one-time password, the current code.
func (c *Credential) Reveal(oneTime bool) (string, error) {
	suffix, variable := "", c.SecretEnv
	if oneTime {
		suffix, variable = task.TOTPSuffix, c.TOTPEnv
	}
	value, err := os.Getenv(variable), error(nil)
	if variable == "" {
		value, err = keyring.Get(service, c.Account+suffix)
	} else if value == "" {
		err = fmt.Errorf("the environment variable %s is not set for Errand", variable)
	}
	if err != nil {
		return "", fmt.Errorf("the credential %q cannot be read: %w", c.Name+suffix, err)
	}
	if oneTime {
		return code(value)
	}
	return value, nil
}

// code returns the current code for a seed in base 32, or an otpauth address.
func code(seed string) (string, error) {
	options := totp.ValidateOpts{Digits: otp.DigitsSix}
	if key, err := otp.NewKeyFromURL(seed); err == nil && key.Secret() != "" {
		seed, options = key.Secret(), totp.ValidateOpts{Digits: key.Digits(), Period: uint(key.Period()), Algorithm: key.Algorithm()}
	}
	current, err := totp.GenerateCodeCustom(strings.ReplaceAll(seed, " ", ""), time.Now(), options)
	if err != nil {
		return "", errors.New("the TOTP seed is neither base 32 nor an otpauth address")
	}
	return current, nil
}
