package report

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/release/notes"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// Notes prints release notes.
type Notes struct {
	*notes.Notes
	All bool // list the fixes that earlier releases had, which otherwise take one line
}

const nothingShipped = "No changes."

// listed returns the sections that are printed entry by entry, and a sentence for the fixes that are not.
func (n Notes) listed() (sections []notes.Section, earlier string) {
	last := len(n.Sections) - 1
	if n.All || last < 0 || n.Sections[last].Kind != notes.Earlier {
		return n.Sections, ""
	}
	var releases []string
	for _, e := range n.Sections[last].Issues {
		if release := n.releaseOf(n.Sections[last], e); release != "" && !slices.Contains(releases, release) {
			releases = append(releases, release)
		}
	}
	where := "earlier releases"
	if slices.Sort(releases); len(releases) == 1 || len(releases) == 2 {
		where = strings.Join(releases, " and ")
	}
	count := term.Count(len(n.Sections[last].Issues), "change")
	return n.Sections[:last], fmt.Sprintf("This release also has %s from %s.", count, where)
}

// byTitle puts together the entries that have one title, as several issues of one commit do, or a bot's daily updates.
func byTitle(entries []notes.Entry) (groups [][]notes.Entry) {
	places := map[string]int{}
	for _, e := range entries {
		if at, seen := places[e.Title]; seen && e.Breaking == nil {
			groups[at] = append(groups[at], e)
		} else {
			places[e.Title], groups = len(groups), append(groups, []notes.Entry{e})
		}
	}
	return groups
}

// Markdown prints for a forge's release page or a changelog.
func (n Notes) Markdown(w io.Writer) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "## %s (%s)\n", plain(n.Name), n.Date.Format(time.DateOnly))
	sections, earlier := n.listed()
	if earlier != "" {
		fmt.Fprintf(&out, "\n%s\n", plain(earlier))
	}
	for _, section := range sections {
		fmt.Fprintf(&out, "\n### %s\n\n", plain(section.Title))
		for _, group := range byTitle(section.Issues) {
			fmt.Fprintf(&out, "- %s (%s)\n", markdownTitle(group[0].Title), strings.Join(n.references(section, group), ", "))
			for _, note := range group[0].Breaking {
				fmt.Fprintf(&out, "  - %s\n", markdownTitle(note))
			}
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

// references leaves a key or a pull request's number as it is, since that is meant to be a link.
func (n Notes) references(section notes.Section, group []notes.Entry) (references []string) {
	var pulls []string
	for _, e := range group {
		if e.Issue != "" {
			references = append(references, hyperlink(markup.Replace(string(e.Issue)), e.URL))
		}
		for _, id := range e.Advisories {
			references = append(references, markup.Replace(string(id)))
		}
		if e.Pull != nil {
			pulls = append(pulls, hyperlink(e.Pull.Name, e.Pull.URL))
		}
	}
	first := group[0].Commits[0]
	if references = append(references, slices.Compact(pulls)...); references == nil {
		references = append(references, hyperlink(short(first), n.Commits[first].URL))
	}
	if release := n.releaseOf(section, group[0]); release != "" {
		references = append(references, "in "+plain(release))
	}
	return references
}

// releaseOf names the release that had an earlier fix first.
func (n Notes) releaseOf(section notes.Section, e notes.Entry) string {
	if release := n.Commits[e.Commits[0]].Release; section.Kind == notes.Earlier && !strings.HasSuffix(n.Range, ".."+release) {
		return release
	}
	return ""
}

var (
	blockStart = regexp.MustCompile(`^(\d*)([-+=.)#])`)
	// What may stay as it is: code, an address, a word in brackets, and a name with underscores. A bar would end a table's cell.
	verbatim = regexp.MustCompile("`[^`|]+`|(?:\\b[a-z]+://|\\bwww\\.|\\b[\\w.+-]+@\\w[\\w-]*\\.)[^\\s`|<>]*[\\w/]|" + `\[[[:alnum:]][[:alnum:] ./-]*\]|\b[[:alnum:]]+(?:_[[:alnum:]]+)+\b`)
	linkLike = regexp.MustCompile(`(?i)^\[x\]|\bgh-|\bwww\b`)
)

// markdownTitle is plain for text that starts a line or an item, and that is to be published as its author wrote it.
// An address becomes code, so that it stays whole and is no link.
func markdownTitle(text string) string {
	text = strings.TrimSpace(term.Line(text))
	escaped := func(part string) string { return autolinked.ReplaceAllString(markup.Replace(part), "${0}&#8203;") }
	var out strings.Builder
	from := 0
	for _, m := range verbatim.FindAllStringIndex(text, -1) {
		piece, before, after := text[m[0]:m[1]], text[from:m[0]], text[m[1]:]
		switch isAddress := piece[0] != '`' && piece[0] != '[' && strings.ContainsAny(piece, ":.@"); {
		case strings.HasSuffix(before, "`") || strings.HasPrefix(after, "`") || from > 0 && before == "":
			continue
		case piece[0] == '[' && (linkLike.MatchString(piece) || after != "" && after[0] != ' '):
			continue
		case isAddress:
			piece = "`" + piece + "`"
		}
		out.WriteString(escaped(before) + piece)
		from = m[1]
	}
	return blockStart.ReplaceAllString(out.String()+escaped(text[from:]), `$1\$2`)
}

// Text prints for a terminal, a mail or a tag's message.
func (n Notes) Text(w io.Writer, style term.Style) error {
	const width = 100
	style.Width = min(style.Width, width)
	s := &screen{style: style}
	s.paragraph(term.Bold, "", fmt.Sprintf("%s (%s)", n.Name, n.Date.Format(time.DateOnly)))
	sections, earlier := n.listed()
	if earlier != "" {
		s.paragraph(term.Plain, "", earlier)
	}
	for _, section := range sections {
		s.WriteString("\n")
		s.paragraph(term.Bold, "", section.Title)
		for _, group := range byTitle(section.Issues) {
			e := group[0]
			name, text := string(e.Issue), e.Title
			for _, other := range group[1:] {
				if other.Issue != "" {
					name = strings.TrimPrefix(name+", "+string(other.Issue), ", ")
				}
			}
			if name == "" && e.Pull != nil {
				name = e.Pull.Name
			} else if name == "" {
				name = short(e.Commits[0])
			}
			for _, id := range e.Advisories {
				if !strings.Contains(text, string(id)) {
					text += " (" + string(id) + ")"
				}
			}
			if release := n.releaseOf(section, e); release != "" {
				text += " (in " + release + ")"
			}
			// A title stays whole and on one line, for grep.
			fmt.Fprintf(s, "  %s  %s\n", style.Paint(term.Cyan, name), term.Line(text))
			for _, note := range e.Breaking {
				s.paragraph(term.Plain, "      ", note)
			}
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
