package easylink

import (
	"context"
	"time"

	"github.com/git-easylink/git-easylink/issues/sites"
)

// InitRequest says where the issues are. A field that is nil follows the settings, and then the remotes.
type InitRequest struct {
	Jira     *string  // the URL of a Jira site, or of any page on it
	GitHub   *string  // OWNER/REPO or its URL; empty for that of the remote
	GitLab   *string  // a project's path, URL or number; empty for that of the remote
	APIURL   *string  // for a server of your own, or a scoped Jira Cloud token
	Projects []string // Jira's keys; none for those that the history cites
	Aliases  []string // former keys, each as OLD=NEW
}

// Setup is what Init found out and saved.
type Setup struct {
	Settings map[string][]string `json:"settings"`  // by git config key
	Summary  []string            `json:"summary"`   // lines for a person to read
	KeysOnly bool                `json:"keys_only"` // no tracker was set up, only the keys of imported issues
}

// Init checks access to a tracker, and saves its address in the clone's git config. Tokens are never saved.
func (r *Repository) Init(ctx context.Context, request InitRequest) (_ *Setup, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	clone := c.clone()
	clone.Policy = c.patientPolicy(2 * time.Minute)
	setup, err := clone.NewSetup(sites.Request{
		Addresses: map[string]*string{sites.Jira: request.Jira, sites.GitHub: request.GitHub, sites.GitLab: request.GitLab},
		API:       request.APIURL, Projects: request.Projects, Aliases: request.Aliases,
	})
	if err != nil {
		return nil, KindUsage.mark(err)
	}
	if err := clone.SetUp(setup); err != nil {
		return nil, err
	}
	return &Setup{Settings: setup.Settings, Summary: setup.Summary, KeysOnly: setup.KeysOnly}, nil
}
