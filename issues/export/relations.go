package export

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// relationColumn holds the keys of the issues that a row's is related to in one way.
type relationColumn struct {
	at      int
	name    string
	outward bool
}

// findRelations looks for Jira's "Outward issue link (Duplicate)", in its commonest languages, and for Linear's "Duplicate of".
func findRelations(header []string, fields columns) (found []relationColumn) {
	for at, heading := range header {
		lead, name, _ := strings.Cut(strings.TrimSpace(norm.NFKC.String(heading)), "(")
		has := func(words string) bool {
			return slices.ContainsFunc(strings.Split(words, "|"), func(word string) bool { return strings.Contains(fold(lead), fold(word)) })
		}
		if !strings.HasSuffix(name, ")") || !has("link|verknüpfung|lien|enlace|vínculo|collegamento|связь") {
			continue
		}
		if outward := has("outward|ausgehend|sortant|saliente|saída|uscita|исходящ"); outward || has("inward|eingehend|entrant|entrada|входящ") {
			found = append(found, relationColumn{at, strings.TrimSuffix(name, ")"), outward})
		}
	}
	for field, kind := range map[string]relationColumn{
		"original": {name: "Duplicate", outward: true}, "related": {name: "Relates", outward: true}, "blockers": {name: "Blocks"},
	} {
		for _, kind.at = range fields[field] {
			found = append(found, kind)
		}
	}
	slices.SortStableFunc(found, func(a, b relationColumn) int { return a.at - b.at })
	return found
}

// related reads a row's relations. It is nil if the table has no column for any.
func (t *table) related(row []string) (related []issues.Relation) {
	if t.relations != nil {
		related = []issues.Relation{}
	}
	for _, column := range t.relations {
		if column.at >= len(row) {
			break
		}
		for key := range strings.FieldsFuncSeq(row[column.at], func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
			if len(related) < limit.List {
				related = append(related, tracker.NewRelation(column.name, "", column.outward, key))
			}
		}
	}
	return related
}

// xmlLinks is the links of one type in Jira's XML.
type xmlLinks struct {
	Name    string        `xml:"name"`
	Outward xmlLinkedKeys `xml:"outwardlinks"`
	Inward  xmlLinkedKeys `xml:"inwardlinks"`
}

type xmlLinkedKeys struct {
	Phrase string   `xml:"description,attr"`
	Keys   []string `xml:"issuelink>issuekey"`
}

func relationsIn(types []xmlLinks) (related []issues.Relation) {
	for _, links := range types {
		for side, linked := range []xmlLinkedKeys{links.Outward, links.Inward} {
			for _, key := range linked.Keys {
				related = append(related, tracker.NewRelation(links.Name, linked.Phrase, side == 0, key))
			}
		}
	}
	return related
}
