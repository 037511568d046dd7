package report

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/release/notes"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// Notes prints release notes.
type Notes struct{ *notes.Notes }

const nothingShipped = "No changes."

// Markdown prints for a forge's release page or a changelog.
func (n Notes) Markdown(w io.Writer) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "## %s (%s)\n", plain(n.Name), n.Date.Format(time.DateOnly))
	for _, section := range n.Sections {
		fmt.Fprintf(&out, "\n### %s\n\n", plain(section.Title))
		for _, entry := range section.Issues {
			fmt.Fprintf(&out, "- %s\n", n.markdownEntry(section, entry))
		}
	}
	if len(n.Sections) == 0 {
		fmt.Fprintf(&out, "\n%s\n", nothingShipped)
	}
	if len(n.Contributors) > 0 {
		fmt.Fprintf(&out, "\n### Contributors\n\nThanks to %s.\n", plain(strings.Join(n.Contributors, ", ")))
	}
	_, err := out.WriteTo(w)
	return err
}

// markdownEntry leaves a key or a pull request's number as it is, since that is meant to be a link.
func (n Notes) markdownEntry(section notes.Section, e notes.Entry) string {
	var references []string
	if e.Issue != "" {
		references = append(references, hyperlink(markup.Replace(string(e.Issue)), e.URL))
	}
	if e.Pull != nil {
		references = append(references, hyperlink(e.Pull.Name, e.Pull.URL))
	}
	if references == nil {
		references = append(references, hyperlink(short(e.Commits[0]), n.Commits[e.Commits[0]].URL))
	}
	if release := n.releaseOf(section, e); release != "" {
		references = append(references, "in "+plain(release))
	}
	return fmt.Sprintf("%s (%s)", plainLine(e.Title), strings.Join(references, ", "))
}

// releaseOf names the release that had an earlier fix first.
func (n Notes) releaseOf(section notes.Section, e notes.Entry) string {
	if section.Kind != notes.Earlier {
		return ""
	}
	return n.Commits[e.Commits[0]].Release
}

var blockStart = regexp.MustCompile(`^(\d*)([-+=.)#])`)

// plainLine is plain for text that starts a line or an item, where it could also begin a list or a heading.
func plainLine(text string) string {
	return blockStart.ReplaceAllString(strings.TrimSpace(plain(text)), `$1\$2`)
}

// Text prints for a terminal, a mail or a tag's message.
func (n Notes) Text(w io.Writer, style term.Style) error {
	const width = 100
	style.Width = min(style.Width, width)
	s := &screen{style: style}
	s.paragraph(term.Bold, "", fmt.Sprintf("%s (%s)", n.Name, n.Date.Format(time.DateOnly)))
	for _, section := range n.Sections {
		s.WriteString("\n")
		s.paragraph(term.Bold, "", section.Title)
		for _, e := range section.Issues {
			name, text := string(e.Issue), e.Title
			if name == "" && e.Pull != nil {
				name = e.Pull.Name
			} else if name == "" {
				name = short(e.Commits[0])
			}
			if release := n.releaseOf(section, e); release != "" {
				text += " (in " + release + ")"
			}
			// A title stays whole and on one line, for grep.
			fmt.Fprintf(s, "  %s  %s\n", style.Paint(term.Cyan, name), term.Line(text))
		}
	}
	if len(n.Sections) == 0 {
		s.WriteString("\n" + nothingShipped + "\n")
	}
	if len(n.Contributors) > 0 {
		s.title("Contributors", "")
		s.paragraph(term.Plain, "  ", strings.Join(n.Contributors, ", "))
	}
	_, err := s.WriteTo(w)
	return err
}
