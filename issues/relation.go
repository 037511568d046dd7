package issues

import "slices"

// Relation ties an issue to another, as Jira's issue links do. Outward says that this issue is the one that
// duplicates, clones, causes or blocks; otherwise the other is. People do link the wrong way round.
type Relation struct {
	Type    string `json:"type"` // the site's name for it, such as "Duplicate" or "Blocks"
	Outward bool   `json:"outward"`
	Key     Key    `json:"key"` // the other issue, which may be of another project
}

// RelationKind is what a relation means, whatever the site calls it.
type RelationKind string

// The kinds of relation, each with what it says when the relation is outward.
const (
	Duplicate     RelationKind = "duplicate" // this issue repeats the other, its original
	Clone         RelationKind = "clone"     // this issue was copied from the other
	Cause         RelationKind = "cause"     // the work on this issue brought about the other
	OtherRelation RelationKind = "other"
)

// Kind reads the relation's type, whose name differs from site to site.
func (r Relation) Kind() RelationKind {
	switch name := letters(r.Type); {
	case hasAny(name, "duplic", "duplik", "doublon", "дублик", "дублир", "重複", "重复"):
		return Duplicate
	case hasAny(name, "clon", "klon", "клон"):
		return Clone
	case hasAny(name, "caus", "problemincident", "regress", "defect", "breaks", "breaking", "broke", "introduc", "ursach"):
		return Cause
	}
	return OtherRelation
}

// RelatedTo returns an issue's relations, with those that only the other end has on record, as in an export
// of outward links alone. Each is given from this issue's side. The issue itself need not be stored.
func (s *Store) RelatedTo(key Key) ([]Relation, error) {
	v := s.acquire()
	defer v.release()
	related, err := relatedTo(v, key)
	return related, s.explain(err)
}

func relatedTo(v *view, key Key) (related []Relation, err error) {
	keys := []Key{key}
	issue, err := loadSummary(v.Snapshot, key)
	if err != nil {
		return nil, err
	}
	if issue != nil {
		related, keys = issue.Related, append(keys, issue.OldKeys...)
	}
	for _, key := range keys {
		for record, err := range v.Range(named(relationRecord, string(key)+"\x00"), named(relationRecord, string(key)+"\x01"), false) {
			if err != nil {
				return nil, err
			}
			other, err := loadSummary(v.Snapshot, Key(record.Value))
			if err != nil {
				return nil, err
			}
			if other == nil {
				continue // removed by a release that knew no relations
			}
			for _, relation := range other.Related {
				reverse := Relation{Type: relation.Type, Outward: !relation.Outward, Key: other.Key}
				if relation.Key == key && !slices.Contains(related, reverse) {
					related = append(related, reverse)
				}
			}
		}
	}
	return related, nil
}
