package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "say where the issues are, and check access",
		Args:  true, // to refuse them with advice
		Description: `For a clone from GitHub, GitLab or Gitea no argument is needed, and for Jira only
its address. Tokens are read from JIRA_API_TOKEN (with JIRA_USER on Jira Cloud),
GH_TOKEN, gh, GITLAB_TOKEN, glab, GITEA_TOKEN or git's credential helper, and
are never stored. A public tracker needs none.

Examples:
   git easylink init
   git easylink init --jira https://example.atlassian.net --project APP
   git easylink init --gitlab https://git.example.org/group/project`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "jira", Usage: "the `URL` of a Jira site, or of any page on it"},
			&cli.StringSliceFlag{Name: "project", Usage: "a Jira project's `KEY`; repeatable", DefaultText: "those that the history cites"},
			&cli.StringSliceFlag{Name: "alias", Usage: "a project's former key, as `OLD=NEW`; repeatable"},
			&cli.StringFlag{Name: "github", Usage: "the GitHub repository, as `OWNER/REPO` or its URL", DefaultText: "that of the remote"},
			&cli.StringFlag{Name: "gitlab", Usage: "the GitLab project, as its `PATH` or URL", DefaultText: "that of the remote"},
			&cli.StringFlag{Name: "gitea", Usage: "the `URL` of a repository on Gitea or Forgejo", DefaultText: "that of the remote"},
			&cli.StringFlag{Name: "api-url", Usage: "the `URL` of the API: for a server of your own, or a scoped Jira Cloud token"},
		},
		Action: inRepository(runInit),
	}
}

func runInit(in *invocation) error {
	if in.flags.Args().Present() {
		return misuse(in.flags, "init takes no arguments; give an address with --jira, --github, --gitlab or --gitea")
	}
	setup, err := in.engine.Init(in.ctx, easylink.InitRequest{
		Jira: in.given("jira"), GitHub: in.given("github"), GitLab: in.given("gitlab"), Gitea: in.given("gitea"), APIURL: in.given("api-url"),
		Projects: in.flags.StringSlice("project"), Aliases: in.flags.StringSlice("alias"),
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(in.stdout, strings.Join(setup.Summary, "\n"))
	if !setup.KeysOnly {
		in.note("Saved in this clone's git config. Ask with 'git easylink find ISSUE', or pull all issues with 'git easylink sync'.")
	}
	return nil
}
