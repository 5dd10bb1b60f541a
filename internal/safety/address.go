package safety

import (
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"
)

// actionParameters are the query parameters that by custom name what a request does.
var actionParameters = []string{"action", "act", "do", "op", "operation", "cmd", "command", "task", "mode", "method", "_method", "fn", "a"}

// addressed returns what an address plainly says it does, as "/items/7/delete"
// and "?action=remove" do. A longer slug is the title of a page.
func addressed(address string) effect {
	u, err := url.Parse(strings.Replace(address, "#/", "/", 1))
	if err != nil {
		return harmless
	}
	segments := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	for _, segment := range segments[max(0, len(segments)-2):] {
		segment = strings.TrimSuffix(segment, path.Ext(segment))
		p := readKey(segment)
		if len(p) <= 2 && strings.Count(segment, "-")+strings.Count(segment, "_") <= 1 && p.has(verb) {
			if what := p.command(); what != harmless {
				return what
			}
		}
	}
	for parameter := range parameters(u) {
		name, value, _ := strings.Cut(parameter, "=")
		classes := verb
		if slices.Contains(actionParameters, strings.ToLower(name)) {
			name, classes = value, verb|code
		}
		if p := readKey(name); p.has(classes) && !p.has(opens) && value != "0" && value != "false" {
			if what := p.effect(classes); what != harmless {
				return what
			}
		}
	}
	return harmless
}

// parameters yields each name=value of a query. Older applications part them with semicolons.
func parameters(u *url.URL) iter.Seq[string] {
	return strings.FieldsFuncSeq(u.RawQuery, func(r rune) bool { return r == '&' || r == ';' })
}

// MayAct reports whether loading an address may do more than show a page.
func MayAct(address string) bool {
	u, err := url.Parse(address)
	if err != nil || carriesToken(address) || addressed(address) != harmless {
		return true
	}
	for parameter := range parameters(u) {
		if name, _, _ := strings.Cut(parameter, "="); slices.Contains(actionParameters, strings.ToLower(name)) {
			return true
		}
	}
	return false
}

// carriesToken reports whether an address has a guard against forged requests, which only actions need.
func carriesToken(address string) bool {
	_, query, _ := strings.Cut(strings.ToLower(address), "?")
	return containsAny(query, "token=", "nonce=", "csrf", "xsrf", "sesskey=")
}

// asksConsent reports whether an address is that of an OAuth consent page.
func asksConsent(address string) bool {
	page, query, _ := strings.Cut(strings.ToLower(address), "?")
	return containsAny(page, "oauth", "oidc", "openid") && containsAny(page, "authorize", "consent", "grant") ||
		strings.Contains(query, "client_id=") && containsAny(query, "response_type=", "scope=")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
