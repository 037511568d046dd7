package report

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

const (
	// GitHub refuses a comment of more than 65,536 characters.
	markdownBudget = 60_000
	unfoldedRows   = 10
	cellWidth      = 120
)

// Markdown prints for a pull request or a job summary. Without all, it cuts the lists to fit a comment.
func (d Audit) Markdown(w io.Writer, all bool) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "## %s\n\n**%s**\n\n", plain(d.Heading()), d.Verdict())
	facts := []string{d.Contents()}
	for _, c := range d.Coverages() {
		facts = append(facts, c.Sentence)
	}
	if len(d.Assumed) > 0 {
		facts = append(facts, "Assumed: "+strings.Join(d.Assumed, " "))
	}
	for _, fact := range facts {
		if fact != "" {
			fmt.Fprintf(&out, "- %s\n", plain(fact))
		}
	}
	for _, warning := range d.OtherWarnings() {
		fmt.Fprintf(&out, "\n> **Warning:** %s\n", plain(warning))
	}
	for _, u := range d.Unchecked {
		fmt.Fprintf(&out, "\n> **Unchecked:** %s %s\n", plain(u.Detail), plain(u.Remedy))
	}
	sections := d.Sections()
	if len(sections) > 0 {
		out.WriteString("\n| Kind | Count | Meaning |\n|---|--:|---|\n")
	}
	for _, s := range sections {
		fmt.Fprintf(&out, "| `%s` | %d | %s |\n", s.Kind, len(s.Findings), s.Kind.Meaning())
	}
	for i, s := range sections {
		limit := out.Len() + (markdownBudget-out.Len())/(len(sections)-i)
		findings, paired := d.unpaired(s)
		opened := ""
		if len(findings) <= unfoldedRows {
			opened = " open"
		}
		fmt.Fprintf(&out, "\n<details%s><summary><b>%s</b> (%d): %s</summary>\n\n", opened, s.Kind, len(s.Findings), s.Kind.Remedy())
		for n, f := range findings {
			item := d.markdownItem(f)
			if startsFollowUps(findings, n) {
				item = "\n" + followUpsLead + "\n\n" + item
			}
			if !all && out.Len()+len(item) > limit {
				fmt.Fprintf(&out, "- … and %d more; `--all` lists them\n", len(findings)-n)
				break
			}
			out.WriteString(item)
		}
		if paired != "" {
			fmt.Fprintf(&out, "- %s\n", paired)
		}
		out.WriteString("\n</details>\n")
	}
	_, err := out.WriteTo(w)
	return err
}

func (d Audit) markdownItem(f audit.Finding) string {
	var lines []string
	if f.Key != "" {
		lines = append(lines, markdownIssue(f.IssueInfo))
	} else if f.IsGroup() {
		lines = append(lines, "**"+hyperlink(plain("Pull request "+f.Pull.Name), f.Pull.URL)+"** "+plain(term.Fit(f.Pull.Title, cellWidth)))
	}
	for i, c := range f.Commits {
		if i == commitsListed {
			lines = append(lines, fmt.Sprintf("… and %d more", len(f.Commits)-i))
			break
		}
		lines = append(lines, markdownCommit(d.Commits[c]))
	}
	if remarks := f.Remarks(); remarks != "" {
		lines[0] += " (" + plain(remarks) + ")"
	}
	for _, c := range f.Shown() {
		guess := markdownIssue(c.IssueInfo)
		if f.Kind.SeeksCommit() {
			guess = markdownCommit(d.Commits[c.Commit])
		}
		lines = append(lines, fmt.Sprintf("*Guess, %s:* %s<br><sub>%s</sub>", term.Chance(c.Confidence), guess, plain(c.Why())))
	}
	if opinion := f.Opinion(); opinion != "" {
		lines = append(lines, plain(opinion))
	}
	if f.Next != "" {
		lines = append(lines, "*Next:* "+plain(f.Next))
	}
	return "- " + strings.Join(lines, "\n  - ") + "\n"
}

func markdownIssue(issue audit.IssueInfo) string {
	return "**" + hyperlink(plain(string(issue.Key)), issue.URL) + "** " + plain(term.Fit(issue.Title, cellWidth))
}

func markdownCommit(c *links.CommitInfo) string {
	return hyperlink("`"+short(c.Commit)+"`", c.URL) + " " + plain(term.Fit(c.Headline, cellWidth))
}

var inAddress = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60")

func hyperlink(text, address string) string {
	if address == "" {
		return text
	}
	return "[" + text + "](" + inAddress.Replace(address) + ")"
}

var (
	markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`,
		"[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`)
	// A forge finds these after the escapes are read, and makes a link or notifies someone.
	autolinked = regexp.MustCompile(`(?i)@|#|\bgh-|:/|\bwww\b`)
)

// plain keeps text from being read as Markdown, HTML, a link or a mention. It must not start a line.
func plain(text string) string {
	const zeroWidthSpace = "&#8203;"
	return autolinked.ReplaceAllString(markup.Replace(term.Line(text)), "${0}"+zeroWidthSpace)
}
