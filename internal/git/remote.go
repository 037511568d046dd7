package git

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"
)

// RemoteURLs lists the remotes' URLs, that of the likeliest home of the project first: in a fork, upstream.
func (r *Repo) RemoteURLs() (urls []string) {
	keys := slices.Concat([]string{"remote.upstream.url", "remote.origin.url"}, slices.Sorted(maps.Keys(r.settings())))
	for _, key := range keys {
		if values := r.settings()[key]; len(values) > 0 && strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url") &&
			!slices.Contains(urls, values[0]) {
			urls = append(urls, values[0])
		}
	}
	return urls
}

// RewriteURL applies url.*.insteadOf, as git does before it uses a remote's URL: the longest prefix counts.
func (r *Repo) RewriteURL(url string) string {
	rewritten, longest := url, 0
	for _, key := range slices.Sorted(maps.Keys(r.settings())) {
		base, isRule := strings.CutSuffix(key, ".insteadof")
		if base, isURL := strings.CutPrefix(base, "url."); isRule && isURL {
			for _, prefix := range r.settings()[key] {
				if rest, matches := strings.CutPrefix(url, prefix); matches && len(prefix) > longest {
					rewritten, longest = base+rest, len(prefix)
				}
			}
		}
	}
	return rewritten
}

// Credential returns what git's credential helpers keep for a host, or nothing. Nobody is asked.
func (r *Repo) Credential(ctx context.Context, protocol, host string) (user, password string) {
	cmd := r.command(ctx, "-c", "credential.interactive=false", "-c", "core.askPass=", "credential", "fill")
	cmd.Env = append(cmd.Env, "GIT_ASKPASS=", "SSH_ASKPASS=", "GCM_INTERACTIVE=never")
	cmd.Stdin = strings.NewReader("protocol=" + protocol + "\nhost=" + host + "\n\n")
	cmd.WaitDelay = time.Second // a helper may outlive git and hold the pipe
	out, _ := cmd.Output()
	for line := range strings.Lines(string(out)) {
		switch name, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "="); name {
		case "username":
			user = value
		case "password":
			password = value
		}
	}
	return user, password
}
