package issues

import (
	"encoding/binary"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/internal/storage/sorted"
)

// The first byte of a record's key says what the record is. The time orders
// repeat the summary, so that a walk through time reads the file in order.
const (
	advisoryRecord = 'a' // + id: the summary
	bodyRecord     = 'b' // + key: the body
	createdRecord  = 'c' // + time + key: the summary
	idRecord       = 'd' // + id: the key
	summaryRecord  = 'i' // + key: the summary
	aliasRecord    = 'k' // + alias + NUL + id: the id
	commitRecord   = 'l' // + commit + NUL + key: the key
	commentsRecord = 'm' // + key: the comments
	oldKeyRecord   = 'o' // + old key: the key
	pullRecord     = 'p' // + number + key: the key
	resolvedRecord = 'r' // + time + key: the summary
	relationRecord = 't' // + related key + NUL + key: the key
)

func named(kind byte, name string) []byte { return append([]byte{kind}, name...) }

// numbered makes a key that sorts by a number, negative ones first.
func numbered(kind byte, number int64, key Key) []byte {
	return append(binary.BigEndian.AppendUint64([]byte{kind}, uint64(number)^1<<63), key...)
}

// records returns all that is stored for an issue, which may be nil.
func (i *Issue) records() (list []sorted.Record) {
	if i == nil {
		return nil
	}
	add := func(key, value []byte) { list = append(list, sorted.Record{Key: key, Value: value}) }
	summary, key := i.encodeSummary(), []byte(i.Key)
	add(named(summaryKind(i.Key), string(i.Key)), summary)
	if i.Body != "" {
		add(named(bodyRecord, string(i.Key)), []byte(i.Body))
	}
	if len(i.Comments) > 0 {
		add(named(commentsRecord, string(i.Key)), encodeComments(i.Comments))
	}
	for _, relation := range i.Related {
		add(named(relationRecord, string(relation.Key)+"\x00"+string(i.Key)), key)
	}
	if !i.Created.IsZero() && !i.Key.IsAdvisory() {
		add(numbered(createdRecord, i.Created.UnixMilli(), i.Key), summary)
	}
	if !i.Resolved.IsZero() {
		add(numbered(resolvedRecord, i.Resolved.UnixMilli(), i.Key), summary)
	}
	if i.ID != "" {
		add(named(idRecord, i.ID), key)
	}
	for _, old := range i.OldKeys {
		if i.Key.IsAdvisory() {
			add(named(aliasRecord, string(old)+"\x00"+string(i.Key)), key)
		} else {
			add(named(oldKeyRecord, string(old)), key)
		}
	}
	for _, link := range i.Links {
		if link.Commit != "" {
			add(named(commitRecord, strings.ToLower(link.Commit)+"\x00"+string(i.Key)), key)
		}
		if link.Pull != 0 && link.Fixes {
			add(numbered(pullRecord, int64(link.Pull), i.Key), key)
		}
	}
	return list
}

// A summary is its fields in a fixed order: numbers as varints, and text and lists after their length.
// New fields go at the end, where an older summary reads as having none and an older release ignores them.
func (i *Issue) texts() [12]*string {
	return [...]*string{(*string)(&i.Key), &i.Title, &i.Status, &i.Category, &i.Resolution, &i.Type, &i.Priority,
		&i.Reporter, &i.Assignee, (*string)(&i.Parent), &i.URL, &i.ID}
}

func (i *Issue) times() [4]*time.Time {
	return [...]*time.Time{&i.Created, &i.Updated, &i.Resolved, &i.Fetched}
}

func (i *Issue) lists() [3]*[]string {
	return [...]*[]string{&i.Components, &i.Labels, &i.FixVersions}
}

func (i *Issue) encodeSummary() []byte {
	out := make([]byte, 0, 256)
	for _, text := range i.texts() {
		out = appendText(out, *text)
	}
	for _, at := range i.times() {
		out = binary.AppendVarint(out, at.UnixMilli())
	}
	for _, list := range i.lists() {
		out = appendTexts(out, *list)
	}
	out = appendFlag(appendTexts(out, i.OldKeys), i.LinksFetched)
	out = appendNumber(out, len(i.Links))
	for _, link := range i.Links {
		out = appendText(appendText(out, link.Commit), link.Source)
		out = appendFlag(appendNumber(appendNumber(out, link.Pull), link.Count), link.Fixes)
	}
	out = appendNumber(appendTexts(out, i.AffectsVersions), len(i.Related))
	for _, relation := range i.Related {
		out = appendText(appendFlag(appendText(out, relation.Type), relation.Outward), string(relation.Key))
	}
	return appendFlag(appendText(out, i.LinksAccess), i.DayOnly)
}

func encodeComments(comments []Comment) []byte {
	out := appendNumber(nil, len(comments))
	for _, c := range comments {
		out = appendText(binary.AppendVarint(appendText(out, c.Author), c.Created.UnixMilli()), c.Body)
	}
	return out
}

func appendNumber(out []byte, n int) []byte     { return binary.AppendVarint(out, int64(n)) }
func appendText(out []byte, text string) []byte { return append(appendNumber(out, len(text)), text...) }

func appendFlag(out []byte, set bool) []byte {
	if set {
		return appendNumber(out, 1)
	}
	return appendNumber(out, 0)
}

func appendTexts[T ~string](out []byte, list []T) []byte {
	out = appendNumber(out, len(list))
	for _, text := range list {
		out = appendText(out, string(text))
	}
	return out
}

// decodeSummary reads bytes that have passed their checksum.
func decodeSummary(data []byte) *Issue {
	d, i := decoder{data: data, shared: string(data)}, &Issue{}
	for _, text := range i.texts() {
		*text = d.text()
	}
	for _, at := range i.times() {
		*at = d.time()
	}
	for _, list := range i.lists() {
		*list = decodeTexts[string](&d)
	}
	i.OldKeys, i.LinksFetched = decodeTexts[Key](&d), d.number() != 0
	for range d.length() {
		i.Links = append(i.Links,
			Link{Commit: d.text(), Source: d.text(), Pull: int(d.number()), Count: int(d.number()), Fixes: d.number() != 0})
	}
	i.AffectsVersions = decodeTexts[string](&d)
	i.Related = decodeList(&d, func() Relation { return Relation{Type: d.text(), Outward: d.number() != 0, Key: Key(d.text())} })
	i.LinksAccess, i.DayOnly = d.text(), d.number() != 0
	return i
}

func decodeComments(data []byte) []Comment {
	d := decoder{data: data, shared: string(data)}
	return decodeList(&d, func() Comment { return Comment{Author: d.text(), Created: d.time(), Body: d.text()} })
}

type decoder struct {
	data   []byte
	shared string // one copy of data, from which all text is cut
	at     int
}

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.data[d.at:])
	d.at += max(size, 0)
	return n
}

func (d *decoder) time() time.Time { return time.UnixMilli(d.number()).UTC() }

func (d *decoder) length() int {
	n := d.number()
	return int(max(0, min(n, int64(len(d.data)-d.at))))
}

func (d *decoder) text() string {
	n := d.length()
	d.at += n
	return d.shared[d.at-n : d.at]
}

func decodeTexts[T ~string](d *decoder) []T {
	return decodeList(d, func() T { return T(d.text()) })
}

func decodeList[T any](d *decoder, item func() T) (list []T) {
	if n := d.length(); n > 0 {
		list = make([]T, n)
	}
	for at := range list {
		list[at] = item()
	}
	return list
}
