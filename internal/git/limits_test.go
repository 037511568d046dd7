package git

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestRangesMeanWhatGitLogMeans(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start", "v1")
	r.Git("tag", "-a", "-m", "First", "v1")
	r.Git("switch", "-qc", "topic")
	r.Commit("Aside")
	r.Git("switch", "-q", "main")
	r.Commit("One")
	r.Commit("Two")
	repo := open(t, r.Dir)
	for _, revisions := range []string{"v1..main", "v1..", "..topic", "main...topic", "v1", "main topic ^v1", "HEAD~^!", "main@{1}.."} {
		included, excluded, err := repo.Range(t.Context(), revisions)
		got := r.Git(slices.Concat([]string{"rev-list"}, included, []string{"--not"}, excluded)...)
		if want := r.Git(slices.Concat([]string{"rev-list"}, strings.Fields(revisions), []string{"--"})...); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", revisions, got, err, want)
		}
	}
	for _, revisions := range []string{" ", "v2..main", "--all", "main --output=x", "HEAD^{tree}", "HEAD:v1", "file2", strings.Repeat("a", 40)} {
		if _, _, err := repo.Range(t.Context(), revisions); err == nil || !strings.Contains(err.Error(), "not a range") {
			t.Errorf("%q: got %v", revisions, err)
		}
	}
}

func TestDates(t *testing.T) {
	repo := open(t, testrepo.New(t).Dir)
	local := func(month time.Month, day, hour int) time.Time {
		return time.Date(2024, month, day, hour, 0, 0, 0, time.Local)
	}
	for text, want := range map[string][2]time.Time{
		"2024":                            {local(1, 1, 0), local(13, 1, 0).Add(-time.Second)},
		"2024-02":                         {local(2, 1, 0), local(3, 1, 0).Add(-time.Second)},
		" 2024-3-1":                       {local(3, 1, 0), local(3, 2, 0).Add(-time.Second)},
		"2024-03-01 14:00:00":             {local(3, 1, 14), local(3, 1, 14)},
		"March 1st, 2024 2pm":             {local(3, 1, 14), local(3, 1, 14)},
		"2024-03-01T10:00:00Z":            {time.Unix(1709287200, 0), time.Unix(1709287200, 0)},
		"Fri, 01 Mar 2024 11:00:00 +0100": {time.Unix(1709287200, 0), time.Unix(1709287200, 0)},
		"@1709287200":                     {time.Unix(1709287200, 0), time.Unix(1709287200, 0)},
	} {
		if first, last, err := repo.Date(t.Context(), text); !first.Equal(want[0]) || !last.Equal(want[1]) || err != nil {
			t.Errorf("%q: got %v to %v, %v", text, first, last, err)
		}
	}
	for text, days := range map[string]float64{"2 weeks ago": 14, "three.days": 3, "Yesterday": 1, "last week": 7, "now": 0} {
		if first, _, err := repo.Date(t.Context(), text); time.Since(first).Round(24*time.Hour).Hours() != 24*days || err != nil {
			t.Errorf("%q: got %v, %v", text, first, err)
		}
	}
	for _, text := range []string{"", "soon", "2 weks ago", "2024-13-45", "2024-02-30 10:00", "2024-13", "v1.2.3", "3 ago", "7", "2d", "1.2.3", "99/99/9999"} {
		if first, _, err := repo.Date(t.Context(), text); err == nil {
			t.Errorf("%q is read as %v", text, first)
		}
	}
}
