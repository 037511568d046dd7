package osv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues/forge"
)

var shop = Project{Remotes: []forge.Remote{forge.Parse("https://github.com/acme/shop")}, Repository: "acme/shop"}

// Each is the fields of a record, and then its state, its fixed and last affected versions, and its links.
var records = map[string]string{
	`"affected": [{"package": {"name": "github.com/acme/lib"}, "ranges": [{"events": [{"fixed": "9.0.0"}]}]},
	 {"package": {"name": "github.com/acme/shop/v2"}, "ranges": [{"events": [{"fixed": "2.1.4"}, {"introduced": "0"}, {"limit": "3"}, {"fixed": "2.0.9"}]}]}]`: "Fixed [2.0.9 2.1.4] []",

	`"affected": [{"ranges": [{"events": [{"introduced": "0"}, {"last_affected": "1.2"}]}]}]`: " [] [1.2]",

	`"affected": [{"versions": ["1.9", "1.10", "1.2"]}]`: " [] [1.10]",

	`"affected": [{"package": {"ecosystem": "Debian:12", "name": "shop"}, "ranges": [{"events": [{"fixed": "1.2-3+deb12u1"}]}]}]`: " [] []",

	`"affected": [{"ranges": [{"type": "SEMVER", "events": [{"fixed": "0.1.1-0.20250608224432-110117b2e5e5"}]}],
	 "ecosystem_specific": {"custom_ranges": [{"events": [{"fixed": "0.1.1"}]}]}}]`: "Fixed [0.1.1] [] 110117b2e5e5 by the advisory's range",

	`"affected": [{"ranges": [{"type": "GIT", "events": [{"introduced": "aaaaaaa1"}, {"fixed": "BBBBBBB2"}, {"last_affected": "ccccccc3"}]}]}]`: "Fixed [] [] bbbbbbb2 by the advisory's range",

	`"references": [{"type": "WEB", "url": "https://github.com/acme/shop/commit/3f9c2ab01"}, {"type": "FIX", "url": "https://git.acme.org/commit/?id=3f9c2ab"},
	 {"type": "INTRODUCED", "url": "https://github.com/acme/shop/commit/aaaaaaa1"}, {"type": "FIX", "url": "https://github.com/acme/lib/pull/6"},
	 {"type": "WEB", "url": "https://github.com/acme/shop/pull/7/files"}]`: "Fixed [] [] 3f9c2ab by the advisory's fix link 7 by the advisory's references",

	`"withdrawn": "2024-01-01T00:00:00Z", "references": [{"type": "FIX", "url": "https://github.com/acme/shop/commit/3f9c2ab"}]`: "Withdrawn [] []",
}

func TestWhatARecordSaysOfItsFix(t *testing.T) {
	for fields, want := range records {
		record, err := Decode([]byte(`{"id": "GO-2024-0001", ` + fields + `}`))
		if err != nil {
			t.Fatal(err)
		}
		advisory, err := record.Issue(shop)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(advisory.Status, " ", advisory.FixVersions, advisory.AffectsVersions)
		for _, link := range advisory.Links {
			got += fmt.Sprintf(" %s by %s", strings.TrimSuffix(fmt.Sprint(link.Commit, link.Pull), "0"), link.Source)
		}
		if got != want {
			t.Errorf("%s\ngives %q, want %q", fields, got, want)
		}
	}
}

func FuzzRecord(f *testing.F) {
	for fields := range records {
		f.Add(`{"id": "GO-2024-0001", "aliases": ["ghsa-AAAA-bbbb-cccc", "APP-1"], ` + fields + `}`)
	}
	f.Add("id: x_ACME-1\ndetails: |\n  # Title\n  Text. More\naffected:\n- &a {versions: [1.10]}\n- *a\n---\n- id: CVE-2024-1\n")
	f.Fuzz(func(t *testing.T, text string) {
		read, _ := DecodeYAML(strings.NewReader(text))
		if record, err := Decode([]byte(text)); err == nil {
			read = append(read, record)
		}
		for _, record := range read {
			(&Selection{Project: shop}).Owns(record)
			advisory, err := record.Issue(shop)
			if err != nil {
				continue
			}
			for _, key := range advisory.Keys() {
				if !key.IsAdvisory() {
					t.Errorf("%q would be stored among a tracker's issues", key)
				}
			}
		}
	})
}
