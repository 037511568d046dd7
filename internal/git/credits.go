package git

import (
	"bytes"
	"context"
	"strings"
	"time"
)

// Mailmap returns the proper spelling of each "Name <address>", as the project's .mailmap gives it.
func (r *Repo) Mailmap(ctx context.Context, people []string) ([]string, error) {
	if len(people) == 0 {
		return nil, nil
	}
	cmd := r.command(ctx, "check-mailmap", "--stdin")
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(people, "\n")+"\n"), &stderr
	out, err := cmd.Output()
	return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n"), failure(ctx, "check-mailmap", err, &stderr)
}

// TagDates returns when each annotated tag of a commit was made, in its maker's zone.
func (r *Repo) TagDates(ctx context.Context, commit string) (map[string]time.Time, error) {
	out, err := r.Output(ctx, "for-each-ref", "--points-at="+commit, "--format=%(refname:lstrip=2) %(taggerdate:iso-strict)", "refs/tags")
	dates := map[string]time.Time{}
	for line := range strings.Lines(string(out)) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if date, err := time.Parse(time.RFC3339, text); err == nil {
			dates[name] = date
		}
	}
	return dates, err
}
