package issues

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/storage/sorted"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// Repository is the path, such as OWNER/REPO, that the address of a numbered issue names, or "".
// It is "" too for an issue that was transferred, and so has another number there.
func (i *Issue) Repository() string {
	for ref := range cite.Scan(i.URL) {
		if i.Key.Project() == "" && ref.Number == i.Key.Number() && ref.Repository != "" {
			return ref.Repository
		}
	}
	return ""
}

// Repository is the one that the stored numbered issues are of, or "".
func (s *Store) Repository() (string, error) {
	v := s.acquire()
	defer v.release()
	repository, err := storedRepository(v.Snapshot)
	return repository, s.explain(err)
}

// storedRepository goes by the first issue that has an address.
func storedRepository(snapshot *sorted.Snapshot) (string, error) {
	left := 20
	for record, err := range snapshot.Range(named(summaryRecord, "#"), named(summaryRecord, "$"), false) {
		if left--; err != nil || left < 0 {
			return "", err
		}
		if repository := decodeSummary(record.Value).Repository(); repository != "" {
			return repository, nil
		}
	}
	return "", nil
}

// checkRepository refuses numbered issues of a second repository, since a number can stand for one issue only.
// A repository that was renamed is known by an issue that is stored already.
func (e *edit) checkRepository(given []*Issue) error {
	ours, err := storedRepository(e.snapshot)
	if err != nil {
		return err
	}
	sameAsOurs := map[string]bool{"": true}
	for _, issue := range given {
		repository := issue.Repository()
		if ours = cmp.Or(ours, repository); repository == "" {
			continue
		}
		stored, err := loadSummary(e.snapshot, issue.Key)
		if err != nil {
			return err
		}
		if strings.EqualFold(repository, ours) || stored != nil && !issue.Created.IsZero() && stored.Created.Equal(issue.Created) && stored.Title == issue.Title {
			sameAsOurs[repository] = true
		}
	}
	if at := slices.IndexFunc(given, func(issue *Issue) bool { return !sameAsOurs[issue.Repository()] }); at >= 0 {
		return fmt.Errorf("%s is an issue of %s, and the other numbered issues are of %s; a number can stand for one issue only, so import it in a clone of %[2]s. Nothing was imported",
			given[at].Key, given[at].Repository(), ours)
	}
	return nil
}
