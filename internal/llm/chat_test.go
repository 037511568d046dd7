package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/git-easylink/git-easylink/internal/testkit/llmtest"
)

func TestMain(m *testing.M) {
	// A retry is at once, and a rate limit passes at a thousand times the speed.
	policy.OnWait = func(wait time.Duration, _ bool) time.Duration { return wait / 1000 }
	m.Run()
}

const offer = `{"commits": [{"id": "a"}, {"id": "b"}]}`

var reversed = llmtest.Ranking("b", "a")

func endpointAt(t *testing.T, address, model string) Endpoint {
	t.Helper()
	e, err := ParseEndpoint(address)
	if err != nil {
		t.Fatal(err)
	}
	if model != "" {
		e.Model = model
	}
	return e
}

func newChat(t *testing.T) (*Chat, *llmtest.Server) {
	server := llmtest.New(t.Cleanup)
	return &Chat{Endpoint: endpointAt(t, server.URL, "small"), CacheDir: t.TempDir()}, server
}

func ask(t *testing.T, chat *Chat, user string) string {
	t.Helper()
	answer, err := chat.Ask(t.Context(), "Order these. JSON.", user, []byte(`{"type":"object"}`))
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestARequestIsColdBoundedAndStructured(t *testing.T) {
	chat, server := newChat(t)
	if answer := ask(t, chat, offer); answer != reversed {
		t.Errorf("got %q", answer)
	}
	r := server.Requests()[0]
	if r.Path != "/v1/chat/completions" || r.Model != "small" || r.Format.Type != "json_schema" || r.MaxTokens == 0 ||
		r.Temperature == nil || *r.Temperature > 1e-3 || *r.Temperature < 1e-30 || r.Header.Get("Authorization") != "" {
		t.Errorf("the request was %+v", r)
	}
	if used := chat.Usage(); used != (Usage{Requests: 1, PromptTokens: 14, CompletionTokens: 5}) {
		t.Errorf("the usage is %+v", used)
	}
}

func TestAnswersAreKeptByModelPromptAndSeed(t *testing.T) {
	chat, server := newChat(t)
	for i, step := range []struct {
		change   func()
		user     string
		requests int
	}{
		{func() {}, offer, 1},
		{func() { chat = &Chat{Endpoint: chat.Endpoint, CacheDir: chat.CacheDir} }, offer, 1},
		{func() {}, offer + " ", 2},
		{func() { chat.Model = "large" }, offer, 3},
		{func() { chat.Seed = 1 }, offer, 4},
		{func() {
			_ = os.WriteFile(chat.cachePath(question{"Order these. JSON.", offer, []byte(`{"type":"object"}`)}), []byte("damaged"), 0o666)
		}, offer, 5},
		{func() {}, offer, 5},
	} {
		step.change()
		if answer := ask(t, chat, step.user); answer != reversed || len(server.Requests()) != step.requests {
			t.Fatalf("step %d: %q after %d requests, want %d", i, answer, len(server.Requests()), step.requests)
		}
	}
}

func TestTheRequestFollowsWhatAServerAccepts(t *testing.T) {
	reasons := func(r llmtest.Request) string {
		if r.MaxTokens > 0 || r.Temperature != nil {
			return "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
		}
		return ""
	}
	lacks := func(formats ...string) func(llmtest.Request) string {
		return func(r llmtest.Request) string {
			if slices.Contains(formats, r.Format.Type) {
				return "not supported"
			}
			return ""
		}
	}
	for _, c := range []struct {
		model    string
		refusal  func(llmtest.Request) string
		format   string
		requests int // for two questions
	}{
		{"o3-mini", reasons, "json_schema", 2},
		{"gpt-6-sol", reasons, "json_schema", 2},
		{"openai/gpt-5", reasons, "json_schema", 3},
		{"older", lacks("json_schema"), "json_object", 3},
		{"oldest", lacks("json_schema", "json_object"), "", 4},
	} {
		chat, server := newChat(t)
		chat.Model = c.model
		server.Intercept = func(w http.ResponseWriter, r llmtest.Request) bool {
			return c.refusal(r) != "" && llmtest.Refuse(w, http.StatusBadRequest, "", c.refusal(r))
		}
		ask(t, chat, offer)
		answer, requests := ask(t, chat, offer+" "), server.Requests()
		last := requests[len(requests)-1]
		if answer != reversed || len(requests) != c.requests || last.Format.Type != c.format || last.MaxTokens+last.MaxCompletionTokens == 0 {
			t.Errorf("%s: %q after %d requests, the last %+v", c.model, answer, len(requests), last)
		}
	}
}

func TestASeedIsLeftOutWhereItIsRefused(t *testing.T) {
	for name, setUp := range map[string]func(*llmtest.Server){
		"Gemini": func(s *llmtest.Server) { s.Gemini = true },
		"Mistral": func(s *llmtest.Server) {
			s.Intercept = func(w http.ResponseWriter, r llmtest.Request) bool {
				if r.Seed != nil {
					http.Error(w, `{"object":"error","message":{"detail":[{"type":"extra_forbidden","loc":["body","seed"]}]}}`, http.StatusUnprocessableEntity)
				}
				return r.Seed != nil
			}
		},
	} {
		chat, server := newChat(t)
		setUp(server)
		ask(t, chat, offer)
		answer, requests := ask(t, chat, offer+" "), server.Requests()
		if answer != reversed || len(requests) != 3 || requests[2].Format.Type != "json_schema" {
			t.Errorf("%s: %q after %+v", name, answer, requests)
		}
	}
	google := &Chat{Endpoint: endpointAt(t, "generativelanguage.googleapis.com", "gemini")}
	google.DryRun = true
	_, err := google.Ask(t.Context(), "", offer, []byte("{}"))
	if withheld, _ := errors.AsType[*Withheld](err); withheld == nil || strings.Contains(string(withheld.Body), "seed") {
		t.Errorf("Google's own host would be sent %v", withheld)
	}
}

func TestAThinkingModelGetsRoom(t *testing.T) {
	chat, server := newChat(t)
	server.Thinking = 3000
	first, second := ask(t, chat, offer), ask(t, chat, offer+" ")
	if u := chat.Usage(); first != reversed || second != reversed || u.Requests != 3 || u.CutOff != 0 || u.CompletionTokens < answerTokens {
		t.Errorf("got %q and %q for %+v", first, second, u)
	}

	server.Thinking = 20000
	if answer := ask(t, chat, offer+"  "); answer != "" || chat.Usage().CutOff != 1 {
		t.Errorf("got %q for %+v", answer, chat.Usage())
	}
	chat.MaxTokens = 30000
	if answer := ask(t, chat, offer+"  "); answer != reversed {
		t.Errorf("with a higher limit: got %q", answer)
	}
}

func TestALimitThatIsSetOrThatTheServerHasIsKept(t *testing.T) {
	chat, server := newChat(t)
	server.Thinking, chat.MaxTokens = 3000, 500
	if ask(t, chat, offer); len(server.Requests()) != 1 || server.Requests()[0].MaxTokens != 500 {
		t.Errorf("the requests were %+v", server.Requests())
	}
	chat.MaxTokens = 0
	server.Intercept = func(w http.ResponseWriter, r llmtest.Request) bool {
		return r.MaxTokens > 2048 && llmtest.Refuse(w, http.StatusBadRequest, "", "This model's maximum context length is 2048 tokens")
	}
	if ask(t, chat, offer); chat.Usage().CutOff != 2 {
		t.Errorf("the usage is %+v", chat.Usage())
	}
}

func TestAnAnswerOfNothingIsNeitherKeptNorRecalled(t *testing.T) {
	for _, nothing := range []reply{{}, {CutOff: true}, {Text: "<think>Hm.</think>\n"}, {Text: "<think>Hm", CutOff: true}} {
		chat, server := newChat(t)
		chat.MaxTokens = 100
		server.Intercept = func(w http.ResponseWriter, r llmtest.Request) bool {
			return r.Number == 0 && llmtest.Complete(w, nothing.Text, map[bool]string{true: "length", false: "stop"}[nothing.CutOff], 5)
		}
		ask(t, chat, offer)
		kept, _ := os.ReadDir(chat.CacheDir)
		chat.remember(question{"Order these. JSON.", offer, []byte(`{"type":"object"}`)}, nothing)
		if answer := ask(t, chat, offer); answer != reversed || len(kept) > 0 {
			t.Errorf("after %+v: got %q, with %d kept", nothing, answer, len(kept))
		}
	}
}

func TestThinkingIsNoPartOfAnAnswer(t *testing.T) {
	for text, want := range map[string]string{"<think>a</think> b": "b", "a</think>b": "b", "b<think>a": "b"} {
		if got := (reply{Text: text}).said(); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func FuzzFault(f *testing.F) {
	f.Add(`[{"error":{"code":429,"message":"No","details":[{"violations":[{"quotaId":"PerDay"}]},{"retryDelay":"9s"}]}}]`)
	f.Add(`{"error":"text"}`)
	f.Fuzz(func(t *testing.T, body string) {
		err := &openai.RequestError{HTTPStatusCode: http.StatusBadRequest, Body: []byte(body)}
		if message := endpointAt(t, OpenAI, "small").explain(err, "").Error(); strings.ContainsAny(message, "\x1b\n") || len(message) > 1<<17 {
			t.Errorf("got %q", message)
		}
	})
}

func TestPassingFailuresAreRetried(t *testing.T) {
	chat, server := newChat(t)
	server.Intercept = func(w http.ResponseWriter, r llmtest.Request) bool {
		switch r.Number {
		case 0:
			w.Header().Set("Retry-After", "3600")
			w.Header().Set("Retry-After-Ms", "30000")
			return llmtest.Refuse(w, http.StatusTooManyRequests, "rate_limit_exceeded", "Slow down.")
		case 1:
			return llmtest.Refuse(w, http.StatusServiceUnavailable, "", "Loading model")
		case 2:
			w.Header().Set("Content-Length", "500") // and then the connection ends
			return true
		}
		return false
	}
	start := time.Now()
	if answer := ask(t, chat, offer); answer != reversed || len(server.Requests()) != 4 || time.Since(start) < 30*time.Millisecond {
		t.Errorf("%q after %d requests and %v", answer, len(server.Requests()), time.Since(start))
	}
}

func TestFailuresNameTheirCauseAndAreNotKept(t *testing.T) {
	elsewhere := llmtest.New(t.Cleanup)
	for _, c := range []struct {
		status       int
		header, body string
		requests     int
		want         string
	}{
		{429, "", `{"error":{"message":"You exceeded your current quota","type":"insufficient_quota","code":null}}`, 1, "quota is used up"},
		{429, "", `{"error":{"message":"No","type":"x","code":"project_spend_limit_exceeded"}}`, 1, "quota is used up"},
		{429, "Retry-After: 9000", `{"error":{"message":"Limit","code":"rate_limit_exceeded"}}`, 1, "try again in 2h30m"},
		{502, "", `<html>Bad gateway</html>`, 1 + policy.Retries, "502 Bad Gateway; try again later"},
		{404, "", `{"error":"model 'small' not found"}`, 1, "model 'small' not found; check the address and the model's name"},
		{404, "", `{"error":{"message":"The model does not exist","code":"model_not_found"}}`, 1, "Name a current one with easylink.llmModel"},
		{400, "", `{"error":{"message":"The model small has been deprecated"}}`, 1, "retired"},
		{400, "", `{"error":{"code":400,"message":"request exceeds it","type":"exceed_context_size_error"}}`, 1, "easylink.llmBudget"},
		{400, "", `{"object":"error","message":"This model's maximum context length is 2048"}`, 1, "easylink.llmBudget"},
		{401, "", `{"error":{"message":"Incorrect API key: sk-secret\u001b[2J"}}`, 1, "Incorrect API key: [key]\uFFFD[2J; check the key"},
		{200, "", `{"error":{"message":"The provider is down","code":502}}`, 1, "The provider is down"},
		{404, "", `[{"error":{"code":404,"message":"models/small is not found","status":"NOT_FOUND"}}]`, 1, "models/small is not found; check"},
		{400, "", `[{"error":{"code":400,"message":"API key not valid.","status":"INVALID_ARGUMENT"}}]`, 1, "not valid; check the key"},
		{429, "", `[{"error":{"code":429,"message":"No","details":[{"violations":[{"quotaId":"RequestsPerDay"}]},{"retryDelay":"9s"}]}}]`, 1, "quota is used up"},
		{429, "", `[{"error":{"code":429,"message":"No","details":[{"retryDelay":"600s"}]}}]`, 1, "try again in 10m"},
		{200, "", `[{"error":{"code":500,"message":"Internal error"}}]`, 1, "Internal error"},
		{200, "", `{}`, 1, "no completion"},
		{200, "", `<html>Sign in</html>`, 1, "not JSON"},
		{307, "Location: " + elsewhere.URL + "/chat/completions", "", 1, "not followed"},
	} {
		chat, server := newChat(t)
		chat.Key = "sk-secret"
		server.Intercept = func(w http.ResponseWriter, _ llmtest.Request) bool {
			if name, value, given := strings.Cut(c.header, ": "); given {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
			return true
		}
		_, err := chat.Ask(t.Context(), "", offer, []byte("{}"))
		kept, _ := os.ReadDir(chat.CacheDir)
		if err == nil || !strings.Contains(err.Error(), c.want) || len(server.Requests()) != c.requests || len(kept) > 0 {
			t.Errorf("%d %s: %v after %d requests, with %d kept", c.status, c.body, err, len(server.Requests()), len(kept))
		}
	}
	if len(elsewhere.Requests()) > 0 {
		t.Error("a redirect was followed")
	}
}

func TestASilentServerTimesOutOrIsInterrupted(t *testing.T) {
	chat, server := newChat(t)
	server.Intercept = func(http.ResponseWriter, llmtest.Request) bool { <-t.Context().Done(); return true }
	chat.Timeout = 20 * time.Millisecond
	if _, err := chat.Ask(t.Context(), "", offer, []byte("{}")); err == nil || !strings.Contains(err.Error(), "easylink.llmTimeout") {
		t.Errorf("got %v", err)
	}
	chat.Timeout = 0
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if _, err := chat.Ask(ctx, "", offer, []byte("{}")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSpoiltAnswersAreCounted(t *testing.T) {
	chat, server := newChat(t)
	server.Intercept = func(w http.ResponseWriter, r llmtest.Request) bool {
		switch r.Messages[1].Content[:4] {
		case "stop":
			return llmtest.Complete(w, `{"ranking": ["b", "`, "length", 5)
		case "deny":
			return llmtest.Complete(w, "", "content_filter", 5)
		case "bars":
			return llmtest.Refuse(w, http.StatusBadRequest, "content_filter", "The response was filtered")
		}
		return llmtest.Complete(w, reversed, "stop", 512)
	}
	long := strings.Repeat("word ", 1800)
	for _, user := range []string{"stop", "stop", "deny", "deny", "bars"} {
		ask(t, chat, user)
	}
	for range 2 {
		if _, err := chat.Ask(t.Context(), "", long, []byte("{}")); !errors.Is(err, ErrTooLong) {
			t.Errorf("a prompt that was cut gives %v", err)
		}
	}
	if u := chat.Usage(); u.CutOff != 2 || u.Refused != 3 || u.Truncated != 2 || u.Cached != 1 || u.Requests != 7 {
		t.Errorf("the usage is %+v", u)
	}
}

func TestAPromptThatFillsTheContextWasCut(t *testing.T) {
	for tokens, want := range map[int]bool{0: false, 2050: true, 3000: true, 4095: true, 4096: true, 4000: true, 4300: false, 5200: false, 6144: false} {
		if endpointAt(t, "localhost:11434", "").wasCut(17_000, tokens) != want || endpointAt(t, OpenAI, "").wasCut(17_000, tokens) {
			t.Errorf("%d tokens: want %v", tokens, want)
		}
	}
}

func TestAnAllowanceCountsOnlyWhatIsNotKept(t *testing.T) {
	chat, server := newChat(t)
	var estimates []int
	run := func(most int, refusal error) (errs []error) {
		chat.Allowance = &Allowance{Questions: 5, Most: most, Approve: func(e Estimate) error {
			estimates = append(estimates, e.Requests)
			return refusal
		}}
		for i := range 5 {
			_, err := chat.Ask(t.Context(), "", offer+strings.Repeat(" ", i), []byte("{}"))
			errs = append(errs, err)
		}
		return errs
	}
	no := errors.New("no")
	got := slices.Concat(run(2, nil), run(0, no), run(0, nil), run(0, no))
	want := append([]error{nil, nil, ErrSpent, ErrSpent, ErrSpent, nil, nil, no, no, no}, make([]error, 10)...)
	if !slices.Equal(got, want) || !slices.Equal(estimates, []int{2, 3, 3}) || len(server.Requests()) != 5 {
		t.Errorf("got %v after the estimates %v and %d requests", got, estimates, len(server.Requests()))
	}
}

func TestADryRunSendsNothingEvenForAKeptAnswer(t *testing.T) {
	chat, server := newChat(t)
	ask(t, chat, offer)
	chat.DryRun = true
	_, err := chat.Ask(t.Context(), "Order these. JSON.", offer, []byte(`{"type":"object"}`))
	withheld, _ := errors.AsType[*Withheld](err)
	if withheld == nil || withheld.URL != server.URL+"/chat/completions" || !strings.Contains(string(withheld.Body), "Order these") {
		t.Errorf("got %v", err)
	}
	if len(server.Requests()) != 1 {
		t.Error("a dry run made a request")
	}
}

func TestAzuresDatedAPI(t *testing.T) {
	server := llmtest.New(t.Cleanup)
	const target = "/openai/deployments/my-4.1/chat/completions?api-version=2025-01-01-preview"
	chat := &Chat{Endpoint: endpointAt(t, strings.TrimSuffix(server.URL, "/v1")+target, "")}
	chat.Key = "azure-secret"
	ask(t, chat, offer)
	if r := server.Requests()[0]; r.Path != target || r.Header.Get("Api-Key") != chat.Key {
		t.Errorf("the request was %+v", r)
	}
	// The portal shows this address for newer models.
	chat = &Chat{Endpoint: endpointAt(t, strings.TrimSuffix(server.URL, "/v1")+"/openai/responses?api-version=2025-01-01-preview", "my-4.1")}
	if ask(t, chat, offer); server.Requests()[1].Path != target {
		t.Errorf("the request was %+v", server.Requests()[1])
	}
}
