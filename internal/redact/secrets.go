package redact

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/errand/errand/screen"
)

// Secrets blanks, in whatever a computer shows, the secrets that have been typed. The zero value knows none.
type Secrets struct {
	mu    sync.Mutex
	forms []string
}

// Add makes a secret known, in the forms that a page may echo it in.
func (s *Secrets) Add(secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, form := range []string{secret, strings.Join(strings.Fields(secret), " "), url.QueryEscape(secret), url.PathEscape(secret), base64.RawStdEncoding.EncodeToString([]byte(secret))} {
		if form = lower(form); form != "" && !slices.Contains(s.forms, form) {
			s.forms = append(slices.Clip(s.forms), form)
		}
	}
}

func (s *Secrets) known() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.forms
}

// Text returns text with each secret replaced by as many asterisks, so that offsets into it still hold.
func (s *Secrets) Text(text string) string { return blank(text, s.known()) }

func blank(text string, forms []string) string {
	for _, form := range forms {
		for from, folded := 0, lower(text); len(folded) == len(text); {
			at := strings.Index(folded[from:], form)
			if at < 0 {
				break
			}
			from += at + len(form)
			text = text[:from-len(form)] + strings.Repeat("*", len(form)) + text[from:]
		}
	}
	return text
}

// Screen returns a screen without the secrets: the same one if it shows none.
func (s *Secrets) Screen(shown *screen.Screen) *screen.Screen {
	forms := s.known()
	if len(forms) == 0 {
		return shown
	}
	clean, found := *shown, false
	scrub := func(texts ...*string) {
		for _, text := range texts {
			blanked := blank(*text, forms)
			*text, found = blanked, found || blanked != *text
		}
	}
	clean.Elements, clean.Regions, clean.Unread = slices.Clone(shown.Elements), slices.Clone(shown.Regions), slices.Clone(shown.Unread)
	scrub(&clean.Text, &clean.Title, &clean.URL)
	for i := range clean.Unread {
		scrub(&clean.Unread[i])
	}
	for i := range clean.Regions {
		scrub(&clean.Regions[i].Name, &clean.Regions[i].URL)
	}
	for e := range clean.All() {
		scrub(&e.Name, &e.Value, &e.Before, &e.After, &e.Tooltip, &e.Placeholder, &e.Badge, &e.Href, &e.Key)
		e.Choices = slices.Clone(e.Choices)
		for i := range e.Choices {
			scrub(&e.Choices[i])
		}
	}
	if !found {
		return shown
	}
	return &clean
}
