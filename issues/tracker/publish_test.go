package tracker_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues/faketracker"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// wanting asks for just the commits whose ids repeat these digits.
func wanting(digits string) tracker.Publication {
	wanted := tracker.Publication{TakenBack: func(string) bool { return true }}
	for _, digit := range digits {
		id := strings.Repeat(string(digit), 40)
		wanted.Commits = append(wanted.Commits, tracker.Commit{ID: id, Subject: "Mend it", URL: "https://git.example.org/commit/" + id})
	}
	return wanted
}

func (r *rig) publish(wanted tracker.Publication) error {
	plan, err := r.client().Plan(r.t.Context(), r.Key(1), wanted)
	if err != nil || plan.Apply == nil {
		return err
	}
	return plan.Apply(r.t.Context())
}

func (r *rig) mustPublish(wanted tracker.Publication) faketracker.Issue {
	r.t.Helper()
	if err := r.publish(wanted); err != nil {
		r.t.Fatal(err)
	}
	return r.Issue(r.Key(1))
}

func TestPublishAgainAfterAFaultAtEveryRequest(t *testing.T) {
	onEach(t, andGitea(all), 1, func(t *testing.T, r *rig) {
		for name, fault := range faketracker.Faults {
			for request := 1; request <= map[bool]int{false: 5, true: 2}[r.Kind == faketracker.Gitea]; request++ {
				for _, digits := range []string{"ab", "bc", ""} {
					r.Inject(func(n int) faketracker.Fault { return map[int]faketracker.Fault{request: fault}[n] })
					err := r.publish(wanting(digits))
					r.Inject(nil)
					issue := r.Issue(r.Key(1))
					// An empty answer to a deletion passes for success, and the next run sees what is left.
					if err != nil || name == "empty" && digits != "ab" {
						issue = r.mustPublish(wanting(digits))
					}
					shown := fmt.Sprint(issue.Comments, issue.RemoteLinks)
					if strings.Count(shown, "Mend it") != len(digits) || len(issue.Comments) > 1 || digits == "bc" && strings.Contains(shown, "aaaa") {
						t.Fatalf("%s at request %d, wanting %q (%v): %s", name, request, digits, err, shown)
					}
				}
			}
		}
	})
}

func TestSubjectStaysTextInAComment(t *testing.T) {
	r, wanted := newRig(t, faketracker.GitHub, 1), wanting("a")
	wanted.Commits[0].Subject = "` @team <img>\n- " + strings.Repeat("b", 40)
	body := r.mustPublish(wanted).Comments[0].Body
	if !strings.Contains(body, "aaaa `' @team <img> - "+strings.Repeat("b", 40)+"`\n") {
		t.Errorf("got %q", body)
	}
	if plan := must(r.client().Plan(t.Context(), r.Key(1), wanted)); plan.Apply != nil {
		t.Errorf("a second run would write %+v", plan)
	}
}

func TestOnlyOurCommentsAreTouchedAndOneIsKept(t *testing.T) {
	onEach(t, forges, 1, func(t *testing.T, r *rig) {
		ours := r.mustPublish(wanting("a")).Comments[0]
		r.Edit(r.Key(1), func(i *faketracker.Issue) {
			i.Comments = []faketracker.Comment{{ID: 1, Author: "a-stranger", Body: ours.Body}, ours, {ID: 2, Author: ours.Author, Body: ours.Body}}
		})
		got := r.mustPublish(wanting("b")).Comments
		if len(got) != 2 || got[0].Body != ours.Body || got[1].ID != ours.ID || !strings.Contains(got[1].Body, "bbbb") {
			t.Errorf("got %+v", got)
		}
	})
}

func TestPublishingToARenamedRepositoryArrives(t *testing.T) {
	onEach(t, forges, 1, func(t *testing.T, r *rig) {
		r.repository = faketracker.FormerRepository
		if got := r.mustPublish(wanting("a")).Comments; len(got) != 1 || !strings.Contains(got[0].Body, "aaaa") {
			t.Errorf("got %+v", got)
		}
	})
}

func TestRepositoriesWithdrawOnlyTheirOwnLinksFromJira(t *testing.T) {
	r := newRig(t, faketracker.Cloud, 1)
	r.mustPublish(wanting("a"))
	r.repository = "acme/lib"
	if got := r.mustPublish(wanting("")).RemoteLinks; len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

// Data Center has Retry-After on all of its answers: zero, or more if the request took the last of the quota.
func TestRefusalIsNotTakenForARateLimit(t *testing.T) {
	onEach(t, andGitea(all), 1, func(t *testing.T, r *rig) {
		r.Set(func(o *faketracker.Options) { o.ReadOnly = true })
		wantError(t, r.publish(wanting("a")), "403", "needs")
		if r.Kind == faketracker.DataCenter {
			r.failFrom(1, faketracker.Rewrite(func(header http.Header, body []byte) []byte {
				header.Set("Retry-After", "3")
				return body
			}))
			wantError(t, r.publish(wanting("a")), "403", "needs")
		}
		if r.throttled > 0 {
			t.Errorf("waited %d times", r.throttled)
		}
	})
}

func TestOurCommentOutlastsItsAuthor(t *testing.T) {
	onEach(t, forges, 1, func(t *testing.T, r *rig) {
		r.mustPublish(wanting("a"))
		for _, c := range []struct {
			author, digits string
			comments       int
		}{{"ghost", "b", 1}, {"a-former-colleague", "bc", 1}, {"a-stranger", "d", 2}} {
			r.Edit(r.Key(1), func(i *faketracker.Issue) { i.Comments[0].Author = c.author })
			got := r.mustPublish(tracker.Publication{Commits: wanting(c.digits).Commits}).Comments
			if len(got) != c.comments || !strings.Contains(got[len(got)-1].Body, strings.Repeat(c.digits[len(c.digits)-1:], 40)) {
				t.Errorf("after one by %s: got %+v", c.author, got)
			}
		}
	})
}
