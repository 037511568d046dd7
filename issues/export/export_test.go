package export

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var inUTC = Options{Zone: time.UTC, Repository: "acme/app"}

func read(t *testing.T, text string, options Options) *Result {
	t.Helper()
	result, err := Read(strings.NewReader(text), options)
	if err != nil {
		t.Fatalf("%.80q: %v", text, err)
	}
	return result
}

func asJSON(value any) string { return string(must(json.Marshal(value))) }

// One issue, as each kind of export has it.
const (
	jiraIssue = `{"key":"APP-2","title":"Café \"crash\"","body":"It fails.\nAlways.","created":"2020-01-02T05:30:00Z",` +
		`"resolved":"2020-01-13T15:45:00Z","status":"Closed","category":"done","resolution":"Fixed","assignee":"A Dev",` +
		`"labels":["a","b"],"fix_versions":["1.0"],"parent":"APP-1","links":[{"commit":"3f9c2ab","fixes":true,"source":"a comment"}],` +
		`"affects_versions":["0.9"],"related":[{"type":"Duplicate","outward":false,"key":"APP-7"}],` +
		`"comments":[{"author":"5b10ac8d82e05b22cc7d4ef5","created":"2020-01-13T15:44:00Z","body":"Thanks; fixed in main (https://example.org/commit/3f9c2ab)"}]}`
	jiraCSV = `Summary,Issue key,Issue id,Parent id,Status,Status Category,Resolution,Assignee,Created,Resolved,Labels,Labels,Fix Version/s,Description,Comment,Affects Version/s,Inward issue link (Duplicate),Comment
"Café ""crash""",APP-2,102,101,Closed,Done,Fixed,A Dev,02/Jan/20 5:30 AM,13/Jan/20 3:45 PM,a,b,1.0,"It fails.
Always.",13/Jan/20 3:44 PM;5b10ac8d82e05b22cc7d4ef5;Thanks; fixed in main (https://example.org/commit/3f9c2ab),0.9,APP-7,
Parent,APP-1,101,,Open,,,,01/Jan/20 5:30 AM,,,,,,,,,
`
	jiraXML = `<!-- RSS --><rss version="0.92"><channel><issue start="0" end="1" total="1"/><item>
<title>[APP-2] Café "crash"</title><key id="102">APP-2</key><parent id="101">APP-1</parent>
<description>&lt;p&gt;It fails.&lt;br/&gt;` + "\x1b" + `Always&amp;#46;&lt;/p&gt;</description>
<status>Closed</status><statusCategory key="done"/><resolution id="1">Fixed</resolution>
<assignee username="a">A Dev</assignee><reporter username="-1">Nicht zugewiesen</reporter>
<created>Wed, 1 Jan 2020 23:30:00 -0600</created><resolved>Mon, 13 Jan 2020 16:45:00 +0100</resolved>
<labels><label>a</label><label>b</label></labels><fixVersion>1.0</fixVersion>
<version>0.9</version><issuelinks><issuelinktype><name>Duplicate</name><inwardlinks description="is duplicated by">
<issuelink><issuekey id="107">APP-7</issuekey></issuelink></inwardlinks></issuelinktype></issuelinks>
<comments><comment author="5b10ac8d82e05b22cc7d4ef5" created="Mon, 13 Jan 2020 16:44:00 +0100">
&lt;p&gt;Thanks; fixed in &lt;a href="https://example.org/commit/3f9c2ab"&gt;main&lt;/a&gt;&lt;/p&gt;</comment></comments>
</item></channel></rss>`
	jiraREST = `{"issues":[{"id":"102","key":"APP-2","fields":{"summary":"Café \"crash\"","description":{"type":"doc","content":[
{"type":"paragraph","content":[{"type":"text","text":"It fails."},{"type":"hardBreak"},{"type":"text","text":"Always."}]}]},
"created":"2020-01-01T23:30:00.000-0600","resolutiondate":"2020-01-13T15:45:00.000+0000","reporter":null,"assignee":{"displayName":"A Dev"},
"status":{"name":"Closed","statusCategory":{"key":"done"}},"resolution":{"name":"Fixed"},"labels":["a","b"],"fixVersions":[{"name":"1.0"}],
"parent":{"key":"APP-1"},"versions":[{"name":"0.9"}],"issuelinks":[{"type":{"name":"Duplicate"},"inwardIssue":{"key":"APP-7"}}],
"comment":{"comments":[{"author":{"name":"5b10ac8d82e05b22cc7d4ef5"},"created":"2020-01-13T15:44:00.000+0000","body":{"type":"doc","content":[
{"type":"text","text":"Thanks; fixed in main","marks":[{"type":"link","attrs":{"href":"https://example.org/commit/3f9c2ab"}}]}]}}]}}}]}`

	gitHubIssue = `{"key":"#3","title":"Crash","created":"2020-01-02T05:30:00Z","resolved":"2020-01-13T15:45:00Z","status":"closed",` +
		`"resolution":"not_planned","reporter":"ci[bot]","labels":["bug"],"fix_versions":["1.0"],"url":"https://github.com/acme/app/issues/3"`
	gitHubREST = `[{"number":5,"title":"Fix","pull_request":{}}]
[{"number":3,"title":"Crash","body":null,"created_at":"2020-01-02T05:30:00Z","closed_at":"2020-01-13T15:45:00Z","state":"closed","comments":2,
"state_reason":"not_planned","user":{"login":"ci[bot]"},"assignee":{"login":"ghost"},"labels":[{"name":"bug"}],"milestone":{"title":"1.0"},
"html_url":"https://github.com/acme/app/issues/3"}]`
	ghList = `[{"number":3,"title":"Crash","createdAt":"2020-01-02T05:30:00Z","closedAt":"2020-01-13T15:45:00Z","state":"CLOSED",
"stateReason":"NOT_PLANNED","author":{"login":"app/ci"},"labels":[{"name":"bug"}],"milestone":{"title":"1.0"},
"comments":[{"id":"IC_1","author":{"login":"b"},"authorAssociation":"OWNER","createdAt":"2020-01-13T15:44:00Z","body":"Duplicate of #1"}],
"url":"https://github.com/acme/app/issues/3","closedByPullRequestsReferences":[{"number":5,"url":"https://github.com/acme/app/pull/5"},
{"number":6,"url":"https://github.com/other/repo/pull/6"}]}]`
)

var exports = map[string]string{
	jiraIssue: jiraIssue, jiraCSV: jiraIssue, jiraXML: jiraIssue, jiraREST: jiraIssue,
	gitHubREST: gitHubIssue + "}",
	ghList: gitHubIssue + `,"links":[{"pull":5,"fixes":true,"source":"pull request #5"}],"related":[{"type":"Duplicate","outward":true,"key":"#1"}],` +
		`"comments":[{"author":"b","created":"2020-01-13T15:44:00Z","body":"Duplicate of #1"}]}`,
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	must(io.WriteString(writer, text))
	_ = writer.Close()
	return packed.String()
}

func TestEachKindOfExport(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for text, want := range exports {
		for _, saved := range []string{text, gzipped(text), "\uFEFF\n" + strings.ReplaceAll(text, "\n", "\r\n"), must(utf16.NewEncoder().String(text))} {
			if got := asJSON(read(t, saved, inUTC).Issues[0]); got != want {
				t.Errorf("%.40q:\n got %s\nwant %s", saved, got, want)
			}
		}
	}
}

func TestRealExports(t *testing.T) {
	for name, want := range map[string]struct {
		count          int
		key            issues.Key
		title, created string
	}{
		"cloud_export_en.csv":               {19, "BD-10", "Insurance Premiums +£", "2025-09-15 18:42:00"},
		"server_export_groovy.csv":          {30, "GROOVY-11112", "Calling SwingWorker", "2023-06-26 07:16:00"},
		"cloud_rss_paxlogging.xml":          {19, "PAXLOGGING-1", "Appenders as OSGi", "2006-04-14 22:16:31"},
		"server_rss_one_issue.xml":          {1, "CSV-211", "CSVFormat.format", "2017-06-15 03:26:21"},
		"server_rest_v2_search.json":        {2, "HELP-6043", "[Fiware-lab-help]", "2016-03-03 13:40:01"},
		"github-rest-issues-page-2018.json": {23, "#6158", "Compiling libraries", "2018-10-23 01:58:47"},
		"github-rest-issues-page-2025.json": {3, "#3379", "Property", "2025-09-17 11:53:11"},
		"gitlab-issues-page.json":           {20, "#53", "test-issue 28", "2020-02-27 09:19:46"},
		"gitlab-issues-export.csv":          {4, "#1", "Title", "2020-01-17 10:36:26"},
		"linear-export.csv":                 {10, "CLA-1", "First Claw", "2022-08-23 13:54:01"},
		"gh-issue-list-body-state.json":     {13, "#20", "Test issue title 03", "0001-01-01 00:00:00"},
	} {
		t.Run(name, func(t *testing.T) {
			list := read(t, string(must(os.ReadFile(testrepo.Shared(t, "samples/"+name)))), inUTC).Issues
			if first := list[0]; len(list) != want.count || first.Key != want.key || !strings.HasPrefix(first.Title, want.title) ||
				first.Created.Format(time.DateTime) != want.created {
				t.Errorf("got %d issues, the first %.300s", len(list), asJSON(first))
			}
		})
	}
}

func TestAnswerKeyIsIgnored(t *testing.T) {
	got := read(t, `{"key":"APP-1","title":"A","fixes":["3f9c2ab3f9c2ab3f9c2ab3f9c2ab3f9c2ab3f9c2"]}`, inUTC).Issues[0]
	if want := (&issues.Issue{Key: "APP-1", Title: "A"}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestNamedEncoding(t *testing.T) {
	if got := read(t, "Key,Title\nAPP-1,Caf\xe9\n", Options{Encoding: charmap.Windows1252}).Issues[0].Title; got != "Café" {
		t.Errorf("got %q", got)
	}
}

func TestNotesSayWhatIsMissing(t *testing.T) {
	for text, want := range map[string]string{
		"Key,Title\nAPP-1,A\n":                                "no dates for 1 issue: guesses then rest on text alone",
		"Key,Title,Date\nAPP-1,,2024-01-02\n":                 "no title for 1 issue",
		"Key,Title,Status,Date\nAPP-1,A,Done,2024-01-02\n":    "no date of resolution for 1 fixed issue",
		"Key,Title,Date\nAPP-1,A,2024-01-02 10:00\n":          "its times name no zone",
		strings.Replace(jiraXML, `total="1"`, `total="9"`, 1): "it holds 1 of the 9 issues",
		`{"total":9,` + jiraREST[1:]:                          "it is a page of a search that found 9 issues",
		strings.ReplaceAll(ghList, "acme/app", "acme/lib"):    "it has 1 issue of another repository than Acme/App",
		gitHubREST: "left out 1 pull request",
	} {
		if notes := read(t, text, Options{Repository: "Acme/App"}).Notes; len(notes) != 1 || !strings.HasPrefix(notes[0], want) {
			t.Errorf("%.40q: got %q, want %q", text, notes, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	const line = `{"key":"APP-1","title":"A"}` + "\n"
	for text, want := range map[string]string{
		"\n":                                 "it is empty",
		"Key,Title\n":                        "it holds no issues",
		`{"issues":[]}`:                      "it holds no issues",
		"PK\x03\x04":                         "save the sheet as CSV",
		"Key,Title\nAPP-1,Caf\xe9 au lait\n": "--encoding windows-1252",
		gzipped(jiraCSV)[:100]:               "the file is cut off",
		line + "\n" + `{"key":"APP-2",` + "\n" + line:                 "line 4: broken JSON",
		line + `{"key":"APP-2","title":"B`:                            "line 2: unexpected EOF: the file is cut off",
		line + `{"key":"APP 2","title":"B"}`:                          `line 2: "APP 2" is not a key`,
		line + `{"key":"APP-2","title":7}`:                            "line 2: the field",
		line + `{"title":"B"}`:                                        `line 2: this issue has neither "key" nor "number"`,
		`{"key":"A-2","title":"B","created":"soon"}`:                  `line 1: A-2, field "created": "soon" is not a date`,
		`{"errorMessages":["Log in"]}`:                                "a tracker's error, not an issue: Log in",
		`{"issues":[{"key":"APP-1","self":"x"}]}`:                     "issue 1 of the page: APP-1 has no fields",
		ghList[:len(ghList)-1]:                                        "the file is cut off",
		"<!DOCTYPE html><html><body>Log in":                           "this is a web page",
		jiraXML[:len(jiraXML)-30]:                                     "line 11: broken or cut-off XML",
		"Nr,Was\n1,A\n":                                               `(found "Nr, Was"); say which they are, as in --column key=HEADING`,
		"Bugs\nKey,Title\nAPP-1,A\nTotal,1\n":                         `line 4, column "Key": "Total" is not a key`,
		"Key,Title\nAPP-1,A\n,Total\n":                                `line 3, column "Key": the key is missing`,
		"Key,Title\n1.23E+04,A\n":                                     "may have lost digits",
		"```json\n" + line + "```\n":                                  "a Markdown fence",
		"HTTP/2 200\nserver: a, b\n\n" + ghList:                       "line 4 starts JSON or XML",
		"[\n" + line + `,{"key":"APP-2",` + "\n\n" + `"title":"B",}]`: "line 5: broken JSON",
		"Key,Title\nAPP-1,A, and B\n":                                 "line 2: the row has 3 cells and the header 2",
		"Key,Title\nAPP-1,\"A\nAPP-2,B\n":                             "line 2: a quote is out of place or never closed",
		jiraCSV[:len(jiraCSV)-5]:                                      "line 4: the row has 14 cells and the header 18; is it cut off?",
	} {
		if _, err := Read(strings.NewReader(text), inUTC); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

// endless repeats a text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	if len(p) < len(e) {
		return 0, io.ErrShortBuffer
	}
	return copy(p, strings.Repeat(string(e), len(p)/len(e))), nil
}

func TestInputPastALimitIsRefused(t *testing.T) {
	for start, rest := range map[string]endless{
		`{"key":"APP-1","body":"`: "x",
		"Key,Title\nAPP-1,":       ",",
		"<rss><item>":             "<a>",
		"<rss><item><labels>":     "<label/>",
		"<rss><item ":             `a="" `,
	} {
		if _, err := Read(io.MultiReader(strings.NewReader(start+strings.Repeat(string(rest), headSize)), rest), inUTC); !errors.Is(err, limit.ErrExceeded) {
			t.Errorf("%s%s…: got %v", start, rest, err)
		}
	}
	deep := `{"key":"APP-1","fields":{"description":` + strings.Repeat(`{"content":[`, 1000) + strings.Repeat("]}", 1000) + "}}"
	if _, err := Read(strings.NewReader(deep), inUTC); !errors.Is(err, limit.ErrExceeded) {
		t.Errorf("deep rich text: got %v", err)
	}
}

func TestLongTextIsCutAtACharacter(t *testing.T) {
	long := strings.Repeat("€", limit.Body)
	got := read(t, "Key,Title,Description\nAPP-1,"+long+","+long, inUTC).Issues[0]
	if got.Title != long[:limit.Field/3*3] || got.Body != long[:limit.Body/3*3] {
		t.Errorf("%d and %d bytes are kept", len(got.Title), len(got.Body))
	}
}

func TestOddDatesAreKept(t *testing.T) {
	got := read(t, "Key,Title,Created,Resolved\nＡＰＰ－１,A,1970-01-01 00:00,31/Dec/2099 11:59 PM\n", inUTC).Issues[0]
	if got.Key != "APP-1" || got.Created.Unix() != 0 || got.Resolved.Year() != 2099 {
		t.Errorf("got %+v", got)
	}
}

// Whatever is read can be stored, and reads the same again as JSON Lines.
func FuzzRead(f *testing.F) {
	for text := range exports {
		f.Add(text)
	}
	f.Add(gitLabWorkItems)
	f.Add(linearCSV)
	f.Add("ID,Work Item Type,Title 1,Lane,Target version\n1,Bug,A,Done,1.0 / 1.1\n2,Bug,B,,1.")
	f.Add(`[{"iid":3,"project_id":7,"title":"A","state":"closed","labels":[{"name":"a"}],"_links":{"closed_as_duplicate_of":"/projects/7/issues/2"}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		result, err := Read(strings.NewReader(text), inUTC)
		if err != nil {
			return
		}
		for _, issue := range result.Issues {
			if key, _ := issues.ParseKey(string(issue.Key)); key != issue.Key || !utf8.ValidString(issue.Title+issue.Body) {
				t.Fatalf("got %+v", issue)
			}
			if issue.Title != "" {
				again := read(t, asJSON(issue), inUTC).Issues[0]
				if again.Key != issue.Key || !again.Created.Equal(issue.Created) || again.Outcome() != issue.Outcome() {
					t.Fatalf("%+v came back as %+v", issue, again)
				}
			}
		}
	})
}
