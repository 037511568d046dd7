// Package sites finds a clone's trackers in its settings and remotes, and sets them up.
// A new kind of tracker is a client that implements tracker.Tracker, a file here, and an entry in services.
package sites

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// The names of the services. In lower case, each is also a flag of init and a setting.
const (
	Jira   = "Jira"
	GitHub = "GitHub"
	GitLab = "GitLab"
	Gitea  = "Gitea"
)

// services are the kinds of tracker. Of those that number their issues, a clone has at most one.
func services() []service {
	return []service{jiraService(), gitHubService(), gitLabService(), giteaService()}
}

// service is how to find, reach and set up one kind of tracker.
type service struct {
	name     string
	address  string   // what its flag takes
	settings []string // all that are its own; the first says where it is
	// locate goes by the settings, or else by a remote on the service's own servers. It asks nothing of the network.
	locate  func(Clone) Place
	connect func(Clone, Place) (tracker.Tracker, error)
	setUp   func(Clone, *Setup) error

	// Only a forge, whose issues have numbers and which hosts the code too, has these.
	hosts     func(forge.Remote) bool // by the name of the remote's host, or on the environment's word
	named     func(Request) *string
	cited     func(*issues.Syntax) *string
	anonymous anonymous
}

func (s service) isForge() bool { return s.hosts != nil }

func (s service) command() string {
	return fmt.Sprintf("'git easylink init --%s %s'", strings.ToLower(s.name), s.address)
}

// anonymous says what it costs to have no token for a tracker, in words that follow its name.
type anonymous struct{ slower, lacks string }

// Clone is what the trackers are found in, and what their clients are given.
type Clone struct {
	Context context.Context
	Repo    *git.Repo
	Store   *issues.Store // may be nil
	Policy  web.Policy

	Notify   func(format string, args ...any) // tells the user something beside the result
	Progress io.Writer                        // as for term.NewProgress
	OnSave   func()                           // called when a question has changed the store
}

// Place is where a tracker is. The zero Place is nowhere.
type Place struct {
	Address string // Jira's site, or a repository's path on its forge
	API     string
	Implied bool // by a remote alone; the user has set nothing up
}

// Site is one of a clone's trackers.
type Site struct {
	tracker.Tracker
	Place
	Service   string
	Projects  []string // whose issues it has; on a forge, the one named ""
	anonymous anonymous
}

// Lacks says what the tracker hides for want of a token, or is "".
func (s *Site) Lacks() string { return s.withoutToken(s.anonymous.lacks) }

// slowness says how want of a token holds up a first sync, or is "".
func (s *Site) slowness() string { return s.withoutToken(s.anonymous.slower) }

func (s *Site) withoutToken(cost string) string {
	if cost == "" || s.Account().Secret != "" {
		return ""
	}
	return fmt.Sprintf("With no token, %s %s; for more, %s.", s.Service, cost, s.LoginAdvice())
}

func (c Clone) notifyIfAny(note string) {
	if note != "" {
		c.Notify("%s", note)
	}
}

// Sites are a clone's trackers.
type Sites []*Site

// Sites returns the trackers, and with an error those before the one that is set up wrongly. It asks nothing of the network.
func (c Clone) Sites() (sites Sites, err error) {
	ours, _ := c.forge()
	for _, s := range services() {
		place := s.locate(c)
		// Beside Jira, a remote has only pull requests, unless the user says otherwise.
		if place.Address == "" || s.isForge() && s.name != ours.name || place.Implied && len(sites) > 0 {
			continue
		}
		site := &Site{Place: place, Service: s.name, Projects: []string{""}, anonymous: s.anonymous}
		if !s.isForge() {
			site.Projects = c.Projects()
		}
		if site.Tracker, err = s.connect(c, place); err == nil {
			sites = append(sites, site)
		} else if !place.Implied {
			return sites, fmt.Errorf("%w; run %s", err, s.command())
		}
	}
	return sites, nil
}

// Serving returns the tracker that has a key, or nil.
func (s Sites) Serving(key issues.Key) *Site {
	at := slices.IndexFunc(s, func(site *Site) bool { return slices.Contains(site.Projects, "") == (key.Project() == "") })
	if at < 0 || key.IsAdvisory() {
		return nil
	}
	return s[at]
}

// forge returns the one in the settings, or else the first that a remote implies.
func (c Clone) forge() (found service, place Place) {
	for _, s := range services() {
		if at := s.locate(c); s.isForge() && at.Address != "" && (place.Address == "" || place.Implied && !at.Implied) {
			found, place = s, at
		}
	}
	return found, place
}

// Syntax says which references are the clone's issues, given those that are stored.
func (c Clone) Syntax(store *issues.Store) (syntax issues.Syntax, err error) {
	stored := store.Info()
	if syntax.Aliases, err = parseAliases(c.Repo.ConfigAll(aliasKey)); err != nil {
		return syntax, fmt.Errorf("%s in git config: %w", aliasKey, err)
	}
	syntax.Projects = splitProjects(slices.Concat(c.Projects(), stored.Projects()))
	s, place := c.forge()
	if place.Address != "" {
		*s.cited(&syntax) = place.Address
	}
	syntax.Numbers = stored.Numbers() || len(syntax.Projects) == 0
	// Issues that were imported from a self-managed server are cited in its words too.
	if remote := c.remote(); place.Address == "" && runsGitLab(remote) {
		syntax.GitLab = remote.Path
	} else if place.Address == "" {
		syntax.GitHub = remote.Path
	}
	// A remote may be a fork, or have a former name. The issues' own addresses say whose numbers they are.
	repository, err := store.Repository()
	switch {
	case repository == "" || place.Address != "" && !place.Implied || cite.IsRepository(repository, syntax.GitHub+syntax.GitLab):
	case syntax.GitLab != "":
		syntax.GitLab = repository
	default:
		syntax.GitHub = repository
	}
	return syntax, err
}

// Advice says how to set a tracker up.
func Advice() string {
	var flags []string
	for _, s := range services() {
		flags = append(flags, "--"+strings.ToLower(s.name)+" "+s.address)
	}
	return strings.Join(flags[:len(flags)-1], ", ") + " or " + flags[len(flags)-1]
}
