// Package people tells whether a tracker's name for someone and git's are one person's.
package people

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Name is a full name or a login, in small letters and without accents or digits.
type Name struct {
	parts  []string
	joined string
}

const longestName = 200

// Parse reads a full name, a login or a mail address.
func Parse(text string) Name {
	text, _, _ = strings.Cut(strings.TrimPrefix(text[:min(len(text), longestName)], "@"), "@")
	text, _, _ = strings.Cut(text, " (")
	folded := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) || r == '\'' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	parts := strings.FieldsFunc(folded, func(r rune) bool { return !unicode.IsLetter(r) })
	return Name{parts: parts, joined: strings.Join(parts, "")}
}

// How alike two names are.
const (
	Same     = 1.0
	Derived  = 0.8 // as a login is from a name
	Possible = 0.4 // they share a part
)

// Likeness is Same, Derived, Possible or zero.
func Likeness(a, b Name) float64 {
	switch {
	case a.joined == "" || b.joined == "":
		return 0
	case a.joined == b.joined:
		return Same
	case len(a.parts) > 1 && len(b.parts) > 1:
		return ofFullNames(a, b)
	case len(a.parts) > 1:
		return ofLogin(b.joined, a)
	case len(b.parts) > 1:
		return ofLogin(a.joined, b)
	case min(len(a.joined), len(b.joined)) > 4 && (strings.Contains(a.joined, b.joined) || strings.Contains(b.joined, a.joined)):
		return Possible
	}
	return 0
}

func (n Name) first() string { return n.parts[0] }
func (n Name) last() string  { return n.parts[len(n.parts)-1] }

func ofFullNames(a, b Name) float64 {
	shared := 0
	for _, part := range a.parts {
		if len(part) > 1 && slices.Contains(b.parts, part) {
			shared++
		}
	}
	switch {
	case shared > 1:
		return Same
	case a.last() == b.last() && a.first()[0] == b.first()[0]:
		return Derived
	case a.last() == b.last():
		return Possible
	}
	return 0
}

func ofLogin(login string, name Name) float64 {
	first, last := name.first(), name.last()
	switch {
	case (login[0] == first[0] || login[0] == last[0]) && isMadeFrom(login, name):
		return Derived
	case len(last) > 3 && strings.Contains(login, last) && (login == last || login[0] == first[0]):
		return Derived
	case len(last) > 3 && strings.Contains(login, last), login == first, len(first) > 4 && strings.HasPrefix(login, first):
		return Possible
	}
	return 0
}

// isMadeFrom knows the usual ways to make a login, which may then be cut short.
func isMadeFrom(login string, name Name) bool {
	first, last := name.first(), name.last()
	var initials string
	for _, part := range name.parts[:len(name.parts)-1] {
		initials += part[:1]
	}
	for _, made := range [][2]string{{first[:1], last}, {initials, last}, {first, last}, {first, last[:1]}, {last, first[:1]}, {last, first}, {initials, last[:1]}} {
		rest, starts := strings.CutPrefix(login, made[0])
		if starts && (len(login) > 2 && rest == made[1] || len(login) > max(5, len(first)) && strings.HasPrefix(made[1], rest)) {
			return true
		}
	}
	return false
}
