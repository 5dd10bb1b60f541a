package browser

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	throwAwayPattern = "errand-profile-*"
	socketName       = "SingletonSocket"
	lockName         = "errand.lock"
)

// preferences turn off what would cost time on every form, or load pages that nobody asked for.
const preferences = `{"autofill":{"profile_enabled":false,"credit_card_enabled":false},"credentials_enable_service":false,` +
	`"profile":{"password_manager_leak_detection":false},"net":{"network_prediction_options":2},"browser":{"enable_spellchecking":false},` +
	`"translate":{"enabled":false},"safebrowsing":{"enabled":false}}`

// profile is a browser's data folder, locked for as long as it is in use.
type profile struct {
	dir  string
	kept bool
	lock *flock.Flock
}

// openProfile locks the kept profile in dir or, when dir is empty, makes a throw-away one.
func openProfile(dir string) (*profile, error) {
	p := &profile{dir: dir, kept: dir != ""}
	var err error
	if p.kept {
		err = os.MkdirAll(dir, 0o700)
	} else {
		p.dir, err = makeThrowAway()
	}
	if err != nil {
		return nil, fmt.Errorf("making the browser's profile: %w", err)
	}
	p.lock = flock.New(filepath.Join(p.dir, lockName))
	if locked, err := p.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the browser's profile: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("the profile %q is in use by another Errand; close that one first", filepath.Base(dir))
	}
	return p, nil
}

func makeThrowAway() (string, error) {
	dir, err := os.MkdirTemp("", throwAwayPattern)
	if err != nil {
		return "", err
	}
	if err = os.Mkdir(filepath.Join(dir, "Default"), 0o700); err == nil {
		err = os.WriteFile(filepath.Join(dir, "Default", "Preferences"), []byte(preferences), 0o600)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, nil
}

func (p *profile) release() error {
	err := p.lock.Close()
	if p.kept {
		return err
	}
	p.removeSocket()
	// The browser's helpers can still be writing as they die.
	for range 20 {
		if err = os.RemoveAll(p.dir); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

// removeSocket removes the folder that a browser which was killed has left its socket in.
func (p *profile) removeSocket() {
	socket, _ := os.Readlink(filepath.Join(p.dir, socketName))
	if filepath.Base(socket) != socketName {
		return
	}
	for _, path := range []string{socket, filepath.Join(filepath.Dir(socket), "SingletonCookie"), filepath.Dir(socket)} {
		_ = os.Remove(path) // One that ended by itself has removed them.
	}
}

// sweepProfiles removes the throw-away profiles of processes that were killed.
func sweepProfiles() {
	dirs, _ := filepath.Glob(filepath.Join(os.TempDir(), throwAwayPattern))
	for _, dir := range dirs {
		// A folder this new may not have been locked yet.
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || time.Since(info.ModTime()) < 10*time.Second {
			continue
		}
		left := &profile{dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
		if locked, _ := left.lock.TryLock(); locked {
			_ = left.release()
		}
	}
}
