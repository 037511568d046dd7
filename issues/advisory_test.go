package issues

import (
	"fmt"
	"slices"
	"testing"
)

func TestAdvisoryIDsAsUsersGiveThem(t *testing.T) {
	for text, want := range map[string]Key{
		" cve-2023-32681": "CVE-2023-32681", "GHSA-J8R2-6x86-q33q": "GHSA-j8r2-6x86-q33q", "CURL-cve-2005-3185": "CURL-CVE-2005-3185",
		"RHSA-2020:1234": "RHSA-2020:1234", "x_ACME-1": "x_ACME-1", "https://nvd.nist.gov/vuln/detail/CVE-2023-32681": "CVE-2023-32681",
		"https://github.com/acme/shop/security/advisories/GHSA-j8r2-6x86-q33q": "GHSA-j8r2-6x86-q33q",
		"GO-2022": "GO-2022", "release-2020-01": "", "fix-CVE-2023-32681": "", "CVE-2023-1; rm": "",
	} {
		if got, _ := (Syntax{}).Parse(text); got != want || got.IsAdvisory() != (len(want) > 7) {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestRecordsOfOneFaultAreCombined(t *testing.T) {
	store := open(t, t.TempDir())
	fix := func(id string) []Link { return []Link{{Commit: id, Fixes: true}} }
	must(store.Put(t.Context(), []*Issue{
		{Key: "APP-1", Created: day(1)},
		{Key: "GO-2024-1", OldKeys: []Key{"CVE-2024-9"}, Updated: day(2), Created: day(2), Links: fix("aaaaaaa"), FixVersions: []string{"1.1"}},
		{Key: "PYSEC-2024-1", OldKeys: []Key{"CVE-2024-9", "OSV-2024-5"}, Title: "A leak", Links: fix("bbbbbbb")},
		{Key: "GHSA-aaaa-bbbb-cccc", OldKeys: []Key{"OSV-2024-5"}, Status: AdvisoryWithdrawn, Title: "Duplicate"},
	}))
	must(store.Put(t.Context(), []*Issue{
		{Key: "GO-2024-1", OldKeys: []Key{"CVE-2024-9"}, Updated: day(3), Created: day(2), Links: fix("ccccccc")},
		{Key: "GO-2024-1", Updated: day(1), Status: AdvisoryWithdrawn},
	}))
	for _, id := range []Key{"GO-2024-1", "CVE-2024-9", "OSV-2024-5", "GHSA-aaaa-bbbb-cccc"} {
		a := must(store.Get(id))
		const want = "[GO-2024-1 CVE-2024-9 GHSA-aaaa-bbbb-cccc OSV-2024-5 PYSEC-2024-1] A leak false [] ccccccc bbbbbbb 2"
		if got := fmt.Sprintf("%v %s %v %v %s %s %d", a.Keys(), a.Title, a.IsWithdrawn(), a.FixVersions, a.Links[0].Commit, a.Links[1].Commit, len(a.Links)); got != want {
			t.Errorf("%s is %s", id, got)
		}
	}
	if got := keysOf(store.Advisories()); !slices.Equal(got, []Key{"GO-2024-1"}) {
		t.Errorf("the advisories are %v", got)
	}
	if got := fmt.Sprint(keysOf(store.All()), keysOf(store.ByCreated(day(9), true)), store.Info().Counts); got != "[APP-1] [APP-1] map[APP:1]" {
		t.Errorf("the tracker's issues are %s", got)
	}
}
