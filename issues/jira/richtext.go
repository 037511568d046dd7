package jira

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// richText is wiki markup, a tree in the Atlassian Document Format, or null.
type richText struct {
	text   string
	linked string // of a tree: the text with each link's target after its words
}

func (r richText) withTargets() string { return cmp.Or(r.linked, r.text) }

func (r *richText) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, &r.text)
	}
	var root node
	if err := json.Unmarshal(data, &root); err != nil {
		return err
	}
	var text, linked strings.Builder
	root.write(&text, false)
	root.write(&linked, true)
	r.text, r.linked = text.String(), linked.String()
	return nil
}

type node struct {
	Type, Text string
	Content    []node
	Marks      []node
	Attrs      *struct {
		Text, URL, Href, Title, ShortName, Timestamp scalar
		Data                                         struct{ URL scalar }
	}
}

// scalar is an attribute as text. Nodes that we do not know may give it any type.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] >= '0' && data[0] <= '9' {
		*s = scalar(data)
	} else if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	return nil
}

func (n *node) write(out *strings.Builder, targets bool) {
	out.WriteString(n.Text)
	if a := n.Attrs; a != nil {
		out.WriteString(string(cmp.Or(a.Text, a.URL, a.Data.URL, a.ShortName)))
		if a.Title != "" {
			out.WriteString(string(a.Title) + "\n")
		}
		if millis, err := strconv.ParseInt(string(a.Timestamp), 10, 64); err == nil {
			out.WriteString(time.UnixMilli(millis).UTC().Format(time.DateOnly))
		}
	}
	for _, mark := range n.Marks {
		if targets && mark.Attrs != nil && mark.Attrs.Href != "" && string(mark.Attrs.Href) != n.Text {
			out.WriteString(" (" + string(mark.Attrs.Href) + ")")
		}
	}
	for at := range n.Content {
		n.Content[at].write(out, targets)
	}
	// Whatever has children is a block.
	isBlock := len(n.Content) > 0 || n.Type == "blockCard" || n.Type == "embedCard"
	if n.Type == "hardBreak" || isBlock && !strings.HasSuffix(out.String(), "\n") {
		out.WriteByte('\n')
	}
}
