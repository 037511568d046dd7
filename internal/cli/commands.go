package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

// commands lists the commands by job, in the order of the help.
func commands() []*cli.Command {
	return slices.Concat(
		group("Get the issues", initCommand(), syncCommand(), importCommand()),
		group("Ask about a fix", findCommand(), whyCommand(), containsCommand()),
		group("Ship a release", auditCommand(), backportsCommand(), notesCommand()),
		group("Record what you decided", linkCommand(), rejectCommand(), waiveCommand(), unlinkCommand()),
		group("Share the links", publishCommand(), exportCommand(), mcpCommand()),
		group("Keep things current", statusCommand(), indexCommand(), hookCommand()),
		group("Get help", helpCommand(), manualCommand(), completionCommand(), completeCommand(), versionCommand()),
		group("Measure and train", benchCommand(), trainCommand()),
	)
}

func group(job string, commands ...*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = job
	}
	return commands
}
