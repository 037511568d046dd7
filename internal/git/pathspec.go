package git

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Pathspec picks paths as git log does. Asking git would compare trees across the whole
// history, which takes a second where matching the catalogue's paths takes milliseconds.
type Pathspec struct{ included, excluded []pathPattern }

// Pathspec reads git's pathspecs, which are relative to the folder in which commands run. All magic but attr is understood.
func (r *Repo) Pathspec(specs []string) (*Pathspec, error) {
	if r.lacksTrees() {
		return nil, errors.New("this clone has no trees, so it knows no paths; clone with --filter=blob:none")
	}
	p := &Pathspec{}
	for _, spec := range specs {
		pattern, err := r.parsePathspec(spec)
		if err != nil {
			return nil, fmt.Errorf("%q is not a path to search: %w", spec, err)
		}
		if pattern.exclude {
			p.excluded = append(p.excluded, pattern)
		} else {
			p.included = append(p.included, pattern)
		}
	}
	return p, nil
}

// Matches reports whether a file, named from the top of the repository, is picked.
func (p *Pathspec) Matches(file string) bool {
	matches := func(pattern pathPattern) bool { return pattern.matches(file) }
	return (len(p.included) == 0 || slices.ContainsFunc(p.included, matches)) && !slices.ContainsFunc(p.excluded, matches)
}

type pathMagic struct{ top, literal, glob, icase, exclude bool }

type pathPattern struct {
	pathMagic
	name      string         // a file or a folder
	wildcards *regexp.Regexp // nil if name has none
	ending    string         // what follows the last wildcard, which is quicker to check
}

func (p pathPattern) matches(file string) bool {
	if p.icase {
		file = strings.ToLower(file)
	}
	if rest, ok := strings.CutPrefix(file, p.name); ok && (rest == "" || rest[0] == '/' || p.name == "" || strings.HasSuffix(p.name, "/")) {
		return true
	}
	return p.wildcards != nil && strings.HasSuffix(file, p.ending) && p.wildcards.MatchString(file)
}

func (r *Repo) parsePathspec(spec string) (p pathPattern, err error) {
	if spec == "" {
		return p, errors.New("it is empty; write . for everything here")
	}
	if p.pathMagic, spec, err = cutMagic(spec); err != nil {
		return p, err
	}
	folder := ""
	if p.name = spec; !p.top {
		if folder, p.name, err = r.fromTop(spec); err != nil {
			return p, err
		}
	}
	flags := "(?s)"
	if p.icase {
		flags, folder, p.name = "(?is)", strings.ToLower(folder), strings.ToLower(p.name)
	}
	if typed := p.name[len(folder):]; !p.literal && strings.ContainsAny(typed, `*?[\`) {
		p.ending = strings.TrimPrefix(typed[strings.LastIndexAny(typed, `*?[]\`)+1:], "/")
		if p.wildcards, err = regexp.Compile(flags + `^` + regexp.QuoteMeta(folder) + globToRegexp(typed, p.glob) + `$`); err != nil {
			return p, errors.New("its brackets are not a set of characters; put :(literal) before a name that has brackets")
		}
	}
	return p, nil
}

func cutMagic(spec string) (magic pathMagic, rest string, err error) {
	if !strings.HasPrefix(spec, ":") {
		return magic, spec, nil
	}
	if !strings.HasPrefix(spec, ":(") {
		rest = strings.TrimLeft(spec[1:], "/!^")
		signs := spec[:len(spec)-len(rest)]
		return pathMagic{top: strings.Contains(signs, "/"), exclude: strings.ContainsAny(signs, "!^")}, strings.TrimPrefix(rest, ":"), nil
	}
	words, rest, closed := strings.Cut(spec[len(":("):], ")")
	if !closed {
		return magic, "", errors.New("its magic lacks the closing bracket")
	}
	known := map[string]*bool{"top": &magic.top, "literal": &magic.literal, "glob": &magic.glob, "icase": &magic.icase, "exclude": &magic.exclude}
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return r == ',' }) {
		if known[word] == nil {
			return magic, "", fmt.Errorf("its magic is %q; use top, literal, glob, icase or exclude", word)
		}
		*known[word] = true
	}
	if magic.literal && magic.glob {
		return magic, "", errors.New("it cannot be both literal and glob")
	}
	return magic, rest, nil
}

// fromTop names a path from the top of the work tree. The folder is its start that the user did not type.
func (r *Repo) fromTop(typed string) (folder, name string, err error) {
	if r.WorkTree != "" {
		folder = r.belowTop(r.Dir) + "/"
	}
	name = path.Join(folder, filepath.ToSlash(typed))
	if filepath.IsAbs(typed) {
		folder, name = "", r.belowTop(typed)
	}
	switch {
	case name == ".." || strings.HasPrefix(name, "../"):
		return "", "", errors.New("it lies outside the repository")
	case name == "." || name == "":
		return "", "", nil
	case strings.HasSuffix(typed, "/"):
		name += "/"
	}
	for !strings.HasPrefix(name, folder) {
		folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
	}
	return folder, name, nil
}

// belowTop makes an absolute path relative to the work tree. It need not exist, and may pass through symbolic links.
func (r *Repo) belowTop(absolute string) string {
	for start, rest := filepath.Clean(absolute), ""; r.WorkTree != "" && start != filepath.Dir(start); {
		if resolved, err := filepath.EvalSymlinks(start); err == nil {
			if relative, err := filepath.Rel(r.WorkTree, filepath.Join(resolved, rest)); err == nil {
				return filepath.ToSlash(relative)
			}
		}
		start, rest = filepath.Dir(start), filepath.Join(filepath.Base(start), rest)
	}
	return ".."
}

var globPart = regexp.MustCompile(`(?s)\*+/?|\?|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\]])*\]|\\?.`)

// globToRegexp lets wildcards match a slash, unless they are to stay within folders.
func globToRegexp(glob string, withinFolders bool) string {
	one := "."
	if withinFolders {
		one = "[^/]"
	}
	var out strings.Builder
	for _, at := range globPart.FindAllStringIndex(glob, -1) {
		part := glob[at[0]:at[1]]
		anyFolders := withinFolders && strings.HasPrefix(part, "**") && (at[0] == 0 || glob[at[0]-1] == '/')
		switch {
		case anyFolders && strings.HasSuffix(part, "/"):
			out.WriteString("(?:.*/)?")
		case anyFolders && at[1] == len(glob):
			out.WriteString(".*")
		case part[0] == '*':
			out.WriteString(one + "*" + strings.TrimLeft(part, "*"))
		case part == "?":
			out.WriteString(one)
		case strings.HasPrefix(part, "[!") || strings.HasPrefix(part, "[^"):
			out.WriteString("[^" + part[2:len(part)-1])
			if withinFolders {
				out.WriteString(`\/`)
			}
			out.WriteString("]")
		case len(part) > 1 && part[0] == '[':
			out.WriteString(part)
		default:
			out.WriteString(regexp.QuoteMeta(strings.TrimPrefix(part[:1], `\`) + part[1:]))
		}
	}
	return out.String()
}
