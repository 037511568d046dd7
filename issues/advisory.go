package issues

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/storage/sorted"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// A security advisory is an Issue whose key is its id, and whose OldKeys are its aliases. Each database's record is stored
// by itself, so that a later copy replaces only its own facts. They are combined when they are read.

// The states of an advisory. One that names no fix has none.
const (
	AdvisoryFixed     = "Fixed"
	AdvisoryWithdrawn = "Withdrawn"
)

// The sources of an advisory's links.
const (
	FromAdvisoryFix   = "the advisory's fix link"
	FromAdvisoryRange = "the advisory's range"
	FromAdvisoryPage  = "the advisory's references" // which do not say what the commit is to it
)

// An id has a database's prefix and two more parts, or else it could be an issue's key. A private one starts with "x_".
var advisoryPattern = regexp.MustCompile(`^(?:[A-Za-z]\w{1,20}(?:[-:][\w.]{1,60}){2,10}|x_\w{1,20}-[\w.]{1,60})$`)

// ParseAdvisory reads an advisory's id, such as "CVE-2023-32681" or "GHSA-j8r2-6x86-q33q", in any letter case.
func ParseAdvisory(text string) (Key, bool) {
	if text = strings.TrimSpace(text); !advisoryPattern.MatchString(text) {
		return "", false
	}
	if rest, isPrivate := strings.CutPrefix(text, "x_"); isPrivate {
		return Key("x_" + strings.ToUpper(rest)), true
	}
	return Key(cite.AdvisoryID(text)), true
}

// advisoryIn reads an advisory as a user names it: by its id, or by the address of its page.
// Branches have dashes too, so the id of a database that is not well known needs its capitals and a digit.
func advisoryIn(text string) (Key, bool) {
	isAddress := strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
	for found := range cite.Advisories(text) {
		if isAddress {
			return Key(found.ID), true
		}
		if found.Start == 0 {
			return ParseAdvisory(text)
		}
	}
	prefix, rest, _ := strings.Cut(text, "-")
	if prefix == strings.ToLower(prefix) || !strings.ContainsAny(rest, "0123456789") {
		return "", false
	}
	return ParseAdvisory(text)
}

// IsAdvisory reports the key of a security advisory.
func (k Key) IsAdvisory() bool {
	return strings.Count(string(k), "-")+strings.Count(string(k), ":") > 1 || strings.HasPrefix(string(k), "x_")
}

// Keys lists the issue's key, and then its old keys or aliases.
func (i *Issue) Keys() []Key { return append([]Key{i.Key}, i.OldKeys...) }

// Advisories yields the stored advisories in the order of their keys, each fault once. All leaves them out.
func (s *Store) Advisories() iter.Seq2[*Issue, error] {
	return func(yield func(*Issue, error) bool) {
		for record, err := range walk(s, []byte{advisoryRecord}, []byte{advisoryRecord + 1}, false, decodeSummary) {
			var advisory *Issue
			if err == nil {
				advisory, err = s.Get(record.Key)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if advisory.Key == record.Key && !yield(advisory, nil) {
				return
			}
		}
	}
}

// mostAliases bounds the ids that are followed from one. A fault has a handful.
const mostAliases = 500

// loadAdvisory combines the records that have an id or, through their aliases, name the same fault. It returns nil for none.
func loadAdvisory(snapshot *sorted.Snapshot, id Key) (*Issue, error) {
	var records []*Issue
	ids := []Key{id}
	follow := func(id Key) {
		if len(ids) < mostAliases && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for at := 0; at < len(ids); at++ {
		record, err := load(snapshot, ids[at])
		if err != nil {
			return nil, err
		}
		if record != nil {
			records = append(records, record)
			for _, alias := range record.OldKeys {
				follow(alias)
			}
		}
		for pointer, err := range snapshot.Range(named(aliasRecord, string(ids[at])+"\x00"), named(aliasRecord, string(ids[at])+"\x01"), false) {
			if err != nil {
				return nil, err
			}
			follow(Key(pointer.Value))
		}
	}
	if records == nil {
		return nil, nil
	}
	return combine(records, ids), nil
}

// combine keeps the first record's key. A database withdraws its duplicates, so a fault stands while any of its records does.
func combine(records []*Issue, ids []Key) *Issue {
	slices.SortFunc(records, func(a, b *Issue) int { return cmp.Compare(a.Key, b.Key) })
	if standing := slices.DeleteFunc(slices.Clone(records), (*Issue).IsWithdrawn); len(standing) > 0 {
		records = standing
	}
	all := records[0]
	for _, other := range records[1:] {
		all.Title, all.Status = cmp.Or(all.Title, other.Title), cmp.Or(all.Status, other.Status)
		if len(other.Body) > len(all.Body) {
			all.Body = other.Body
		}
		if all.Created.IsZero() {
			all.Created = other.Created
		}
		all.FixVersions, all.AffectsVersions = union(all.FixVersions, other.FixVersions), union(all.AffectsVersions, other.AffectsVersions)
		all.Components, all.Links = union(all.Components, other.Components), union(all.Links, other.Links)
	}
	all.OldKeys = slices.DeleteFunc(slices.Sorted(slices.Values(ids)), func(id Key) bool { return id == all.Key })
	return all
}

func union[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// IsWithdrawn reports an advisory that its database has taken back.
func (i *Issue) IsWithdrawn() bool { return i.Key.IsAdvisory() && i.Status == AdvisoryWithdrawn }

// putAdvisory keeps the later of two copies of one record.
func (e *edit) putAdvisory(record *Issue) error {
	stored, err := e.get(record.Key)
	if err == nil && (stored == nil || !stored.Updated.After(record.Updated)) {
		e.after[record.Key] = record
	}
	return err
}

// summaryKind keeps advisories out of the walks, counts and word index that serve a tracker's issues.
func summaryKind(key Key) byte {
	if key.IsAdvisory() {
		return advisoryRecord
	}
	return summaryRecord
}
