package export

import (
	"encoding/json"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues/osv"
)

// advisoryShape is the fields that tell a record of OSV, or a page of them as osv.dev answers a query.
type advisoryShape struct {
	ID, Modified, Affected, Aliases, Vulns present
	SchemaVersion                          present `json:"schema_version"`
}

func (s advisoryShape) isAdvisory() bool {
	return bool(s.Vulns || s.Affected || s.ID && (s.Modified || s.Aliases || s.SchemaVersion) || s.Modified && s.SchemaVersion)
}

func (f *file) takeAdvisories(raw []byte, shape advisoryShape) error {
	page := struct{ Vulns []json.RawMessage }{}
	if !shape.Vulns {
		page.Vulns = append(page.Vulns, raw)
	} else if err := limit.Unmarshal(raw, &page); err != nil {
		return err
	}
	for _, raw := range page.Vulns {
		record, err := osv.Decode(raw)
		if err == nil {
			err = f.addAdvisory(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *file) readYAML() error {
	records, err := osv.DecodeYAML(f.text)
	for at := 0; err == nil && at < len(records); at++ {
		err = f.addAdvisory(records[at])
	}
	return err
}

// addAdvisory keeps a record, unless it is in an archive and of another project.
func (f *file) addAdvisory(record *osv.Record) error {
	f.record.Renew()
	if f.archive != nil && !f.archive.wants(record) && record.ID != "" {
		return nil
	}
	advisory, err := record.Issue(f.options.Project)
	if err != nil {
		return err
	}
	f.Advisories = append(f.Advisories, advisory)
	return f.budget(advisory)
}
