package git

import (
	"context"
	"strconv"
	"strings"
)

// ConfigAll returns every value of a key, such as "easylink.project".
func (r *Repo) ConfigAll(key string) []string { return r.settings()[canonicalKey(key)] }

// Config returns the value of a key that takes effect, or "".
func (r *Repo) Config(key string) string {
	values := r.ConfigAll(key)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// ConfigBool reads a key as git reads booleans.
func (r *Repo) ConfigBool(key string) bool {
	value := strings.ToLower(r.Config(key))
	number, _ := strconv.Atoi(value)
	return number != 0 || value == "true" || value == "yes" || value == "on"
}

// SetConfig replaces a key's values in the repository's own config. No values removes the key.
func (r *Repo) SetConfig(ctx context.Context, key string, values ...string) error {
	const keyAbsent = 5
	if _, err := r.Output(ctx, "config", "--local", "--unset-all", key); err != nil && !exitedWith(err, keyAbsent) {
		return err
	}
	for _, value := range values {
		if _, err := r.Output(ctx, "config", "--local", "--add", key, value); err != nil {
			return err
		}
	}
	r.settings()[canonicalKey(key)] = values
	return nil
}

// lacksTrees reports a partial clone in which even file names would have to be downloaded.
func (r *Repo) lacksTrees() bool { return r.hasFilter("tree:") }

// KnowsPaths reports a clone that can tell which files a commit changes.
func (r *Repo) KnowsPaths() bool { return !r.lacksTrees() }

func (r *Repo) hasFilter(filter string) bool {
	for key, values := range r.settings() {
		if strings.HasSuffix(key, ".partialclonefilter") && strings.Contains(strings.Join(values, " "), filter) {
			return true
		}
	}
	return false
}

func (r *Repo) settings() map[string][]string {
	r.configOnce.Do(func() {
		// Config that git cannot read has already failed Open.
		out, _ := r.Output(context.Background(), "config", "--list", "-z")
		r.config = parseConfigList(out)
	})
	return r.config
}

func parseConfigList(out []byte) map[string][]string {
	config := map[string][]string{}
	for entry := range strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		config[key] = append(config[key], value)
	}
	return config
}

// canonicalKey lowers the section and the name; a subsection keeps its case.
func canonicalKey(key string) string {
	first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
	if first < 0 {
		return key
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}
