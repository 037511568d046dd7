package audit

import "testing"

func TestOnePackageOfAMonorepo(t *testing.T) {
	p := newProject(t)
	p.release("api@1.1.0")
	p.fixed("APP-1", "1.2.0").Components = []string{"API"}
	p.issue("APP-2", "").Components = []string{"Web"}
	p.fixed("APP-3", "1.2.0").Components = []string{"Web"}
	p.fixed("APP-4", "1.2.0").Components = []string{"Web"}
	api, web, bare := p.Commit("APP-1 Fix", "api/a.go"), p.Commit("APP-2 Fix", "web/a.js"), p.Commit("Restyle", "web/b.js")
	p.release("api@1.2.0")
	late := p.Commit("APP-3 Fix", "web/c.js")

	p.rules.Paths = ParsePaths([]string{"web/"})
	p.want("api@1.2.0", "shipped APP-1 "+api, "shipped APP-2 "+web, "not-in-range APP-3 "+late, "no-commit APP-4")
	p.rules.Paths, p.request.Paths = nil, []string{"api"}
	p.want("api@1.2.0", "shipped APP-1 "+api, "no-commit APP-4")
	p.request.Components = []string{"api"}
	p.want("api@1.2.0", "shipped APP-1 "+api)
	p.request.Paths = nil
	p.want("api@1.2.0", "shipped APP-1 "+api, "no-issue "+bare)

	for words, request := range map[string]Request{
		`no commit changes the path "apl"`: {Paths: []string{"api", "apl"}},
		"outside the repository":           {Paths: []string{"../x"}},
		"the most used are Web, API":       {Components: []string{"apl"}},
	} {
		p.request = request
		_, err := p.resolve(p.linkSet(), "api@1.2.0", "")
		wantIn(t, err, words)
	}
}
