package easylink

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// teamFile is the file at the top of the work tree that holds a team's rules, in git's config syntax.
const teamFile = ".easylinkconfig"

// maxTeamFile is room for a thousand rules.
const maxTeamFile = 64 << 10

// teamKeys are all that the teamFile may set. Anyone can check it in, so none names a host, a model, a command or a file to read.
var teamKeys = []string{
	"ignore", "ignoreAuthor", "ignorePath", "ignoreLabel", "failOn", "releaseTags", "path", "component", "section", "omit",
}

// settings answers from a request, git config and the teamFile, and remembers what the last of them decided.
type settings struct {
	config   func(key string) []string
	team     map[string][]string
	used     []string
	warnings []string
}

func (c *call) settings() (*settings, error) {
	s := &settings{config: c.repo.ConfigAll}
	if c.team == nil {
		content, _, err := c.repo.ReadCheckedIn(c.ctx, teamFile, maxTeamFile, "remove the rules that it no longer needs")
		if err != nil {
			return s, err
		}
		// Git takes such a file for one with a bad line, or with no rules.
		if bytes.IndexByte(content, 0) >= 0 {
			return s, fmt.Errorf("%s is saved as UTF-16, which git cannot read; save it as UTF-8", teamFile)
		}
		if c.team, err = c.repo.ParseConfig(c.ctx, content); err != nil {
			return s, fmt.Errorf("%s: %w; it has git's config syntax, in which a backslash is doubled", teamFile, err)
		}
	}
	s.team = c.team
	ignored := slices.DeleteFunc(slices.Sorted(maps.Keys(s.team)), func(key string) bool {
		return slices.ContainsFunc(teamKeys, func(known string) bool { return strings.EqualFold(key, "easylink."+known) })
	})
	if len(ignored) > 0 {
		s.warnings = []string{fmt.Sprintf("%s cannot set %.200s, so that has no effect; under [easylink] it takes %s.",
			teamFile, strings.Join(ignored, ", "), strings.Join(teamKeys, ", "))}
	}
	return s, nil
}

// adding returns the values of easylink.KEY in git config and then the given ones, or else the team's.
func (s *settings) adding(key string, given ...string) []string {
	values := slices.Concat(s.config("easylink."+key), given)
	if len(values) == 0 {
		if values = s.team["easylink."+strings.ToLower(key)]; len(values) > 0 && !s.isTeams(key) {
			s.used = append(s.used, key)
		}
	}
	// An empty value overrides the team's, and would match everything.
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
}

// replacing is adding for a key whose given values take the place of git config's too.
func (s *settings) replacing(key string, given ...string) []string {
	if len(given) > 0 {
		return given
	}
	return s.adding(key)
}

func (s *settings) isTeams(key string) bool { return slices.Contains(s.used, key) }

// source names where a key's values came from, for an error.
func (s *settings) source(flag, key string) string {
	switch {
	case s.isTeams(key):
		return "easylink." + key + " in " + teamFile
	case flag == "":
		return "easylink." + key
	}
	return "--" + flag + " or easylink." + key
}

// assumed says how the teamFile shaped an answer, if it did.
func (s *settings) assumed() []string {
	if len(s.used) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s sets %s.", teamFile, strings.Join(s.used, ", "))}
}
