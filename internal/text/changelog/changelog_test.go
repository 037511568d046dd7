package changelog

import (
	"strings"
	"testing"
)

func TestAnEntryAndItsVersion(t *testing.T) {
	for heading, want := range map[string]string{
		"## [2.3.1] - 2024-03-01": "2.3.1", "2.9.10 (21-Sep-2019)": "2.9.10", "Shop 1.4.0rc1 (2024-03-01)\n=====": "1.4.0rc1", "# v2.0": "2.0",
		"Version 1.2.3, 1 March 2024": "1.2.3", "## Unreleased": "", "Anything before 1.9 is affected.": "9.9", "- Require Go 1.22": "9.9", "#12: Drop 1.2": "9.9",
	} {
		lines := strings.Split("9.9\n\n"+heading+"\n\n### Security\n\n- Another\n- Check the length,\n  as ID asks (#12)\n- A third", "\n")
		at := len(lines) - 2
		if got := Version(lines, at); got != want {
			t.Errorf("under %q the version is %q, want %q", heading, got, want)
		}
		if got := Entry(lines, at); got != "- Check the length,\n  as ID asks (#12)" {
			t.Errorf("the entry is %q", got)
		}
	}
}
