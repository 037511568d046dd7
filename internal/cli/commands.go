package cli

import "github.com/urfave/cli/v2"

// commands lists the commands in the order of the help.
func commands() []*cli.Command {
	return []*cli.Command{
		// Asking.
		findCommand(),
		whyCommand(),
		containsCommand(),

		// Issues.
		initCommand(),
		syncCommand(),
		importCommand(),

		// Releases.
		auditCommand(), notesCommand(),
		linkCommand(),
		rejectCommand(),
		waiveCommand(),
		unlinkCommand(),
		backportsCommand(),
		publishCommand(),
		exportCommand(),

		// Upkeep.
		statusCommand(),
		indexCommand(),
		hookCommand(),

		// Measuring.
		benchCommand(),
		trainCommand(),

		// The program itself.
		mcpCommand(),
		completionCommand(),
		completeCommand(),
		manualCommand(),
		versionCommand(),
		helpCommand(),
	}
}
