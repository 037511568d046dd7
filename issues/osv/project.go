package osv

import (
	"path"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/issues/forge"
)

// Project says whose advisories are wanted.
type Project struct {
	Packages   []string       // as the user named them; if there are any, the remotes do not count
	Remotes    []forge.Remote // the clone's
	Repository string         // the OWNER/REPO whose pull requests are in the history
}

// entriesOf picks our package among a record's, whose versions must not be mixed. Where nothing tells, it is the first.
func (p Project) entriesOf(r *Record) []affected {
	isFirst := func(a affected) bool { return a.name() == r.Affected[0].name() }
	for _, isOurs := range []func(affected) bool{p.isNamed, p.isHosted, p.isNamesake, isFirst} {
		if slices.ContainsFunc(r.Affected, isOurs) {
			// An entry with no package has the GIT ranges of those beside it.
			return slices.DeleteFunc(slices.Clone(r.Affected), func(a affected) bool { return !isOurs(a) && a.Package.Name != "" })
		}
	}
	return nil
}

// owns reports whether a record is about the project. Where it names its source repositories, those decide.
func (p Project) owns(r *Record) bool {
	if len(p.Packages) > 0 {
		return slices.ContainsFunc(r.Affected, p.isNamed)
	}
	if sources := r.sources(); len(sources) > 0 {
		return slices.ContainsFunc(sources, p.hosts)
	}
	isOurs := func(ref reference) bool {
		return p.hosts(ref.URL) && (ref.Type != "REPORT" && !strings.Contains(ref.URL, "/issues/") || len(r.Packages()) == 0)
	}
	return slices.ContainsFunc(r.References, isOurs) || slices.ContainsFunc(r.Affected, p.isNamesake)
}

// sources lists the addresses that a record gives for its code or its fix.
func (r *Record) sources() (addresses []string) {
	for _, entry := range r.Affected {
		addresses = append(addresses, entry.sources()...)
	}
	for _, reference := range r.References {
		if reference.Type == "FIX" && commitAddress.MatchString(reference.URL) ||
			(reference.Type == "PACKAGE" || strings.Contains(reference.URL, "/security/advisories/")) && isOnForge(reference.URL) {
			addresses = append(addresses, reference.URL)
		}
	}
	return addresses
}

func (a affected) sources() (addresses []string) {
	for _, r := range a.Ranges {
		if r.Repo != "" {
			addresses = append(addresses, r.Repo)
		}
	}
	// Go and Swift name a package by its address.
	if address := "https://" + strings.TrimPrefix(a.Package.Name, "https://"); isOnForge(address) {
		addresses = append(addresses, address)
	}
	return addresses
}

func isOnForge(address string) bool {
	return slices.ContainsFunc([]string{"://github.com/", "://gitlab.", "://bitbucket.org/", "://codeberg.org/"},
		func(host string) bool { return strings.Contains(address, host) })
}

// hosts reports an address in one of our remotes. The host may differ, as a mirror's does, unless the path is a single name.
func (p Project) hosts(address string) bool {
	address, _, _ = strings.Cut(address, "#")
	at := forge.Parse(strings.ToLower(address))
	return slices.ContainsFunc(p.Remotes, func(ours forge.Remote) bool {
		return strings.HasPrefix(at.Path+"/", strings.ToLower(ours.Path)+"/") && (at.Host == ours.Host || strings.Contains(ours.Path, "/"))
	})
}

func (p Project) isHosted(a affected) bool {
	return a.Package.Name != "" && slices.ContainsFunc(a.sources(), p.hosts)
}

// isNamed takes a Maven artifact without its group too, and a Go module without its major version.
func (p Project) isNamed(a affected) bool {
	name := a.name()
	_, artifact, _ := strings.Cut(name, ":")
	return name != "" && slices.ContainsFunc(p.Packages, func(given string) bool {
		given = packageName(given)
		return given != "" && (given == name || given == artifact)
	})
}

// isNamesake reports a package that has the repository's name.
func (p Project) isNamesake(a affected) bool {
	name := a.name()
	name = name[strings.LastIndexAny(name, "/:")+1:]
	return slices.ContainsFunc(p.Remotes, func(ours forge.Remote) bool { return packageName(path.Base(ours.Path)) == name })
}

func (a affected) name() string { return packageName(a.Package.Name) }

var separators = strings.NewReplacer("_", "-", ".", "-")

// packageName folds the spellings that PyPI takes for one, and drops the "/v2" of a Go module.
func packageName(name string) string {
	name = separators.Replace(strings.ToLower(strings.TrimSpace(name)))
	if module, versioned := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "/v"); versioned {
		return module
	}
	return name
}

// Selection sorts the records of a whole database. Some name only their package, so they wait for one that ties it to the project.
type Selection struct {
	Project
	ours map[string]bool // packages, each with its ecosystem
}

// Owns reports whether a record is the project's, by what it says or by what earlier ones said of its package.
func (s *Selection) Owns(r *Record) bool {
	packages := r.Packages()
	if !s.owns(r) {
		return slices.ContainsFunc(packages, s.Has)
	}
	if len(packages) == 1 && len(s.Packages) == 0 && slices.ContainsFunc(r.sources(), s.hosts) {
		if s.ours == nil {
			s.ours = map[string]bool{}
		}
		s.ours[packages[0]] = true
	}
	return true
}

// Has reports whether a record has tied a package to the project.
func (s *Selection) Has(name string) bool { return s.ours[name] }

// Packages names a record's packages, each with its ecosystem.
func (r *Record) Packages() (names []string) {
	for _, entry := range r.Affected {
		if entry.Package.Name != "" {
			names = append(names, entry.Package.Ecosystem+" "+entry.name())
		}
	}
	return distinct(names)
}
