package cli

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

func manualCommand() *cli.Command {
	return &cli.Command{
		Name:  "manual",
		Usage: "print or install the man page",
		Description: `git turns 'git easylink --help' into a look-up of this page. It is installed
near the program, where man finds it by way of PATH.

Examples:
   git easylink manual --install
   git easylink manual >git-easylink.1`,
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "install", Usage: "save the page where man looks for it"}},
		Action: runManual,
	}
}

func runManual(c *cli.Context) error {
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, manualPage(rootCommand(c.App)))
		return err
	}
	if !c.Bool("install") {
		return write(c.App.Writer)
	}
	program, err := exec.LookPath(c.App.Name)
	if err != nil {
		return errors.New("git-easylink is not on PATH, so neither git nor man would find it; add its folder to PATH and run this again")
	}
	// For each folder on PATH, man searches ../share/man if it is called bin, and in any case ./man.
	root := filepath.Dir(program)
	if filepath.Base(root) == "bin" {
		root = filepath.Join(root, "..", "share")
	}
	path := filepath.Join(root, "man", "man1", c.App.Name+".1")
	if err := disk.Replace(path, 0o666, write); err != nil {
		return fmt.Errorf("%w; run this as the folder's owner, or save the output of '%s manual' in a man1 folder of your own", err, programName)
	}
	_, err = fmt.Fprintf(c.App.Writer, "Installed %s; '%s --help' now shows it.\n", path, programName)
	return err
}

// manualEnd holds what belongs to no command.
const manualEnd = `.SH EXIT STATUS
0 for success, also when no commit convinces; 1 for an audit with findings; 2 for anything that could not be done.
.SH CONFIGURATION
Settings are git config keys under \fBeasylink.\fP, and flags override them.
Colour follows \fBcolor.easylink\fP, \fBcolor.ui\fP, \fBcolor.pager\fP and \fBNO_COLOR\fP.
The pager is git's own, unless \fBpager.easylink\fP names another.
.SH SEE ALSO
\fBgit\fP(1), \fBgit\-config\fP(1), \fBgit\-log\fP(1)
`

// manualPage sets the help of all commands in roff. urfave/cli's own generator runs examples together.
func manualPage(root *cli.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH GIT\\-EASYLINK 1 \"\" \"git easylink %s\" \"Git Manual\"\n.nh\n.ad l\n", roff(programVersion()))
	fmt.Fprintf(&page, ".SH NAME\ngit\\-easylink \\- %s\n", roff(root.Usage))
	fmt.Fprintf(&page, ".SH SYNOPSIS\n\\fB%s\\fP\n.SH DESCRIPTION\n", roff(synopsis(root, nil)))
	writeParagraphs(&page, root.Description)
	page.WriteString(".SH OPTIONS\n")
	writeFlags(&page, root)
	page.WriteString(".SH COMMANDS\n")
	writeCommands(&page, root, nil)
	return page.String() + manualEnd
}

func writeCommands(page io.Writer, parent *cli.Command, parentPath []string) {
	for _, command := range parent.VisibleCommands() {
		path := append(slices.Clone(parentPath), command.Name)
		fmt.Fprintf(page, ".SS \"%s\"\n", roff(synopsis(command, path)))
		writeParagraphs(page, strings.ToUpper(command.Usage[:1])+command.Usage[1:]+".\n\n"+command.Description)
		writeFlags(page, command)
		writeCommands(page, command, path)
	}
}

func writeFlags(page io.Writer, command *cli.Command) {
	for _, flag := range flagDefinitions(command) {
		fmt.Fprintf(page, ".TP\n\\fB%s\\fP\n%s\n", roff(flag.term), roff(flag.text))
	}
}

var indentedLines = regexp.MustCompile(`(?m)(^ .*\n)+`)

// writeParagraphs lets man fill the text, but for indented lines, which keep their shape.
func writeParagraphs(page io.Writer, text string) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		fmt.Fprint(page, ".PP\n", indentedLines.ReplaceAllString(roff(paragraph)+"\n", ".nf\n${0}.fi\n"))
	}
}

// roff keeps text from being read as requests, and the dashes and quotes of examples as they are typed.
func roff(text string) string {
	escaped := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`,
		"\n.", "\n\\&.").Replace("\n" + text)
	return escaped[1:]
}
