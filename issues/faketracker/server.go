// Package faketracker serves Jira Cloud, Jira Data Center, GitHub and GitLab on loopback for tests,
// with the paging caps, rate limits, time zones and traps that the real services are known for. Gitea is the real one.
package faketracker

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Kind is the service to imitate.
type Kind string

// The services.
const (
	Cloud       Kind = "cloud"
	DataCenter  Kind = "datacenter"
	GitHub      Kind = "github"     // pages by cursor
	Enterprise  Kind = "enterprise" // below /api/v3, and pages by number
	GitLab      Kind = "gitlab"
	SelfManaged Kind = "selfmanaged" // an older GitLab, installed in a folder
	Gitea       Kind = "gitea"       // the real server, where it is installed
)

// Kinds lists the services.
var Kinds = []Kind{Cloud, DataCenter, GitHub, Enterprise, GitLab}

// IsGitLab reports either GitLab.
func (k Kind) IsGitLab() bool { return k == GitLab || k == SelfManaged }

// IsJira reports either Jira.
func (k Kind) IsJira() bool { return k == Cloud || k == DataCenter }

// What every server knows.
const (
	User       = "dev@example.org"
	Token      = "s3cr3t/t0ken+4f9a"
	Project    = "APP"
	Repository = "acme/app"
	Member     = "a-colleague" // has write access
)

// Options are how a server is set up.
type Options struct {
	Token        string            // the one that works
	Private      bool              // the public sees nothing
	ReadOnly     bool              // the account may not write
	PageCap      int               // the most issues on a page
	Window       int               // the deepest offset, where pages go by offset
	Quota        int               // requests a minute; 0 for any number
	Lag          time.Duration     // how long a changed issue is missing from Jira's search
	RichText     bool              // Jira gives text as trees
	OtherSearch  bool              // Cloud has only Data Center's search, and the other way round
	Renamed      map[string]string // a Jira project's former key, to its present one
	Scoped       bool              // the token for Jira Cloud may read issues, but not its own account
	Retired      []string          // versions of GitHub's API that have ended
	OldSchema    bool              // GitHub's GraphQL knows neither originals nor the pull requests that are linked by hand
	OtherName    bool              // the links to next pages name another host, as when the server is reached by a second name
	NoFeed       bool              // GitHub fails to list a repository's comments
	DecodesPaths bool              // a proxy turns %2F into a slash, so GitLab finds a project only by its number
}

// Server is one tracker. It is safe for concurrent use.
type Server struct {
	Kind       Kind
	URL        string // Jira's site, or a forge's API
	Repository string // its path on the forge

	mu       sync.Mutex
	options  Options
	issues   []*Issue
	ordered  []*Issue // by update; nil after a change
	serial   int      // the last id given out
	nameIDs  map[string]int
	skew     time.Duration
	requests []string
	fault    func(request int) Fault
	quotaEnd time.Time
	spent    int
	real     *realRepository
	routes   *http.ServeMux
	http     *httptest.Server
}

// New serves a public tracker with some made-up issues, for the length of a test.
// On GitHub, pull requests lie between them.
func New(t testing.TB, kind Kind, issues int) *Server {
	if kind == Gitea {
		runningGitea(t) // or skips, before anything listens
	}
	s := &Server{Kind: kind, Repository: Repository, nameIDs: map[string]int{}, routes: http.NewServeMux(), options: Options{Token: Token, PageCap: 100, Window: 1000}}
	s.http = httptest.NewUnstartedServer(s)
	base := map[Kind]string{Gitea: "/api/v1", DataCenter: "/jira", Enterprise: "/api/v3", GitLab: "/api/v4", SelfManaged: "/git/api/v4"}[kind]
	switch s.URL = "http://" + s.http.Listener.Addr().String() + base; {
	case kind.IsJira():
		s.routeJira(base)
	case kind.IsGitLab():
		s.Repository = GitLabProject
		s.routeGitLab(base)
	case kind == Gitea:
		s.routeGitea(t)
	default:
		s.routeGitHub(base)
	}
	s.invent(issues)
	s.http.Start()
	t.Cleanup(s.Close)
	return s
}

// Close takes the server down.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// InitArgs are the arguments of 'git easylink init' for this server.
func (s *Server) InitArgs() []string {
	if s.Kind.IsJira() {
		return []string{"--jira", s.URL, "--project", Project}
	}
	if s.Kind.IsGitLab() {
		return []string{"--gitlab", GitLabProject, "--api-url", s.URL}
	}
	return []string{"--github", Repository, "--api-url", s.URL}
}

// Site is where people browse the server.
func (s *Server) Site() string {
	return regexp.MustCompile(`/api/v\d$`).ReplaceAllString(s.URL, "")
}

// Env holds the variables that log in to this server.
func (s *Server) Env() []string {
	return map[Kind][]string{
		Cloud:       {"JIRA_USER=" + User, "JIRA_API_TOKEN=" + Token},
		DataCenter:  {"JIRA_API_TOKEN=" + Token},
		GitHub:      {"GH_TOKEN=" + Token},
		Enterprise:  {"GH_ENTERPRISE_TOKEN=" + Token},
		Gitea:       {"GITEA_TOKEN=" + Token},
		GitLab:      {"GITLAB_TOKEN=" + Token},
		SelfManaged: {"GITLAB_TOKEN=" + Token},
	}[s.Kind]
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

// Set changes the options.
func (s *Server) Set(change func(*Options)) {
	defer s.lock()()
	if change(&s.options); s.real != nil && s.real.private != s.options.Private {
		s.real.private = s.options.Private
		s.mustCall("PATCH", "", object{"private": s.options.Private}, nil)
	}
}

// Advance moves the server's clock, which otherwise runs with this machine's.
func (s *Server) Advance(by time.Duration) {
	defer s.lock()()
	if s.real == nil || by >= time.Hour { // on the real server, that slows each later edit
		s.skew += by
	}
}

func (s *Server) now() time.Time { return time.Now().Add(s.skew) }

// Requests returns the method and path of each request since the last call.
func (s *Server) Requests() []string {
	defer s.lock()()
	requests := s.requests
	s.requests = nil
	return requests
}

// Inject has choose called before each further request, counted from 1.
// It may change the server, and returns the request's fault or nil.
func (s *Server) Inject(choose func(request int) Fault) {
	defer s.lock()()
	s.requests, s.fault = nil, choose
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.Method+" "+r.URL.Path)
	count, choose := len(s.requests), s.fault
	s.mu.Unlock()
	if choose != nil {
		if fault := choose(count); fault != nil {
			fault(w, r, s.answer)
			return
		}
	}
	s.answer(w, r)
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request) {
	defer s.lock()()
	w.Header().Set("Date", s.now().UTC().Format(http.TimeFormat))
	if s.Kind == DataCenter {
		w.Header().Set("Retry-After", "0")
	}
	if !s.throttle(w, r) {
		s.routes.ServeHTTP(w, r)
	}
}

// throttle refuses a request past the quota, in the service's own way.
func (s *Server) throttle(w http.ResponseWriter, r *http.Request) bool {
	if s.now().After(s.quotaEnd) {
		s.quotaEnd, s.spent = s.now().Add(time.Minute).Truncate(time.Second), 0
	}
	if s.spent++; s.options.Quota == 0 || s.spent <= s.options.Quota {
		if s.options.Quota > 0 && s.Kind == GitHub {
			w.Header().Set("X-RateLimit-Remaining", strconv.Itoa(s.options.Quota-s.spent))
		}
		return false
	}
	switch header := w.Header(); s.Kind {
	case Cloud:
		header.Set("X-RateLimit-Reset", s.quotaEnd.Add(time.Minute).UTC().Format("2006-01-02T15:04Z"))
		jiraError(w, http.StatusTooManyRequests, "Rate limit exceeded.")
	case DataCenter:
		header.Set("Retry-After", strconv.Itoa(int(s.quotaEnd.Sub(s.now()).Seconds())+1))
		jiraError(w, http.StatusTooManyRequests, "Rate limit exceeded.")
	case GitLab, SelfManaged:
		header.Set("RateLimit-Remaining", "0")
		if header.Set("RateLimit-Reset", strconv.FormatInt(s.quotaEnd.Unix(), 10)); s.Kind == GitLab {
			header.Set("Retry-After", strconv.Itoa(int(s.quotaEnd.Sub(s.now()).Seconds())+1))
		}
		http.Error(w, "Retry later", http.StatusTooManyRequests)
	default:
		header.Set("X-RateLimit-Remaining", "0")
		header.Set("X-RateLimit-Reset", strconv.FormatInt(s.quotaEnd.Unix(), 10))
		if strings.HasSuffix(r.URL.Path, "/graphql") {
			GraphQLError("RATE_LIMIT")(w, r, nil)
		} else {
			gitHubError(w, http.StatusForbidden, "API rate limit exceeded")
		}
	}
	return true
}

type object = map[string]any

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// number reads a parameter of the query.
func number(r *http.Request, name string, absent int) int {
	if n, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil {
		return n
	}
	return absent
}

// window is a part of a list, as far as the list has it.
func window[T any](list []T, start, count int) []T {
	return list[min(start, len(list)):min(start+count, len(list))]
}

// mapped is never nil, so that JSON has a list.
func mapped[T any](list []T, convert func(T) object) []object {
	out := []object{}
	for _, item := range list {
		out = append(out, convert(item))
	}
	return out
}

// orNull makes an object with one field, or null for an empty value.
func orNull(field, value string) object {
	if value == "" {
		return nil
	}
	return object{field: value}
}

func timeOrNull(at time.Time, layout string) any {
	if at.IsZero() {
		return nil
	}
	return at.Format(layout)
}
