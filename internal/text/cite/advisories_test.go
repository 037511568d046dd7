package cite

import (
	"strings"
	"testing"
)

func TestOnlyAStatedFixOfAnAdvisoryCounts(t *testing.T) {
	for message, want := range map[string]string{
		"Fix CVE-2024-1001":                      "CVE-2024-1001",
		"Check the length (fixes cve-2024-1001)": "CVE-2024-1001",
		"Check it\n\nFixes: GHSA-AAAA-bbbb-2222 CVE-2024-1001 and GO-2024-12": "GHSA-aaaa-bbbb-2222 CVE-2024-1001 GO-2024-12",
		"Merge pull request from GHSA-aaaa-bbbb-2222\n\nSee CVE-2024-1001":    "GHSA-aaaa-bbbb-2222",
		"Partially fix CVE-2024-1001":                                         "CVE-2024-1001 partly",
		"CVE-2024-1001: add the page":                                         "",
		"Check the length\n\nCVE-2024-1001":                                   "",
		"Fix CVE-2024-1001 link":                                              "",
		"Fix typo in CVE-2024-1001":                                           "",
		"Verify the fix for CVE-2024-1001":                                    "",
		"Fix a crash\n\nIt came with the fix for CVE-2024-1001.":              "",
		"Tidy up\n\nThis does not fix CVE-2024-1001.":                         "",
		"Tidy up\n\nThis might fix CVE-2024-1001.":                            "",
		"Merge branch 'fix/CVE-2024-1001-notes'":                              "",
		"Fix RELEASE-2024-01 and CVE-2024-1001x":                              "",
	} {
		fixed, partly := FixedAdvisories(message)
		var got []string
		for _, found := range fixed {
			got = append(got, found.ID)
		}
		if partly {
			got = append(got, "partly")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q fixes %v, want %q", message, got, want)
		}
	}
}

func FuzzAdvisories(f *testing.F) {
	f.Add("Fix it\n\nFixes: GHSA-aaaa-bbbb-2222, CVE-2024-1001-GO-2024-1")
	f.Fuzz(func(t *testing.T, message string) {
		fixed, _ := FixedAdvisories(message)
		for _, found := range fixed {
			if !strings.EqualFold(message[found.Start:found.End], found.ID) {
				t.Errorf("%q is not at its place", found.ID)
			}
		}
	})
}
