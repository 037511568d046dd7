// Package llmtest is an OpenAI-compatible server on loopback, for tests.
package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Server answers chat and embeddings requests. Set its fields before the first request.
type Server struct {
	URL string // the base, with /v1

	Key       string                                  // if set, any other is refused, and repeated as OpenAI does
	Answer    func(Prompt) string                     // the model; nil reverses the guesses, and finds the last plausible
	Intercept func(http.ResponseWriter, Request) bool // true if it has answered

	// Thinking is how many tokens the model spends before it answers. They count against the request's limit.
	Thinking int
	// Context is the most tokens of a prompt that are read. The rest is dropped without a word, as by Ollama.
	Context int
	// Gemini refuses a seed, and a wrong key with 400, and puts each error into an array.
	Gemini bool

	mu       sync.Mutex
	requests []Request
}

// Request is a call as the server saw it.
type Request struct {
	Number int // from 0
	Path   string
	Header http.Header

	Model               string
	Messages            []struct{ Role, Content string }
	Temperature         *float64
	Seed                *int
	MaxTokens           int                   `json:"max_tokens"`
	MaxCompletionTokens int                   `json:"max_completion_tokens"`
	Format              struct{ Type string } `json:"response_format"`
	Input               []string
}

// Prompt is what a model is shown: an issue and commits, or a commit and issues.
type Prompt struct {
	Issue   Issue
	Commits []Commit
	Issues  []Issue
}

// Issue is a part of a Prompt.
type Issue struct{ ID, Title, Description string }

// Commit is a part of a Prompt.
type Commit struct{ ID, Landed, Message string }

// IDs lists the guesses in the order offered.
func (p Prompt) IDs() (ids []string) {
	for _, commit := range p.Commits {
		ids = append(ids, commit.ID)
	}
	for _, issue := range p.Issues {
		ids = append(ids, issue.ID)
	}
	return ids
}

// Judgement is a well-formed answer that judges the first of some guesses.
func Judgement(judgement, quote string, ids ...string) string {
	answer, _ := json.Marshal(map[string]any{"reason": "I read it.", "ranking": ids, "judgement": judgement, "quote": quote})
	return string(answer)
}

// Ranking is a well-formed answer.
func Ranking(ids ...string) string { return `{"ranking": ["` + strings.Join(ids, `", "`) + `"]}` }

// New starts a server that lasts as long as a test or a script.
func New(cleanup func(func())) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = server.URL + "/v1"
	cleanup(server.Close)
	return s
}

// Requests returns the calls so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Refuse writes an error in OpenAI's shape.
func Refuse(w http.ResponseWriter, status int, code, message string) bool {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"message":%q,"type":"invalid_request_error","param":null,"code":%q}}`, message, code)
	return true
}

// refuseAsGemini writes an error in Google's shape.
func refuseAsGemini(w http.ResponseWriter, message string) {
	http.Error(w, fmt.Sprintf(`[{"error":{"code":400,"message":%q,"status":"INVALID_ARGUMENT"}}]`, message), http.StatusBadRequest)
}

// Complete writes a chat completion.
func Complete(w http.ResponseWriter, content, finish string, promptTokens int) bool {
	text, _ := json.Marshal(content)
	fmt.Fprintf(w, `{"choices":[{"index":0,"message":{"role":"assistant","content":%s},"finish_reason":%q}],`+
		`"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, text, finish, promptTokens, len(content)/4)
	return true
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	req := Request{Path: r.URL.RequestURI(), Header: r.Header}
	err := json.NewDecoder(r.Body).Decode(&req)
	s.mu.Lock()
	req.Number = len(s.requests)
	s.requests = append(s.requests, req)
	s.mu.Unlock()
	key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") + r.Header.Get("Api-Key")
	switch {
	case err != nil:
		Refuse(w, http.StatusBadRequest, "", err.Error())
	case s.Gemini && key != s.Key:
		refuseAsGemini(w, "API key not valid. Please pass a valid API key.")
	case s.Gemini && req.Seed != nil:
		refuseAsGemini(w, `Invalid JSON payload received. Unknown name "seed": Cannot find field.`)
	case strings.Contains(r.URL.Path, "/responses/"):
		Refuse(w, http.StatusNotFound, "404", "Resource not found")
	case s.Key != "" && key != s.Key:
		Refuse(w, http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+key)
	case s.Intercept != nil && s.Intercept(w, req):
	case strings.HasSuffix(r.URL.Path, "/chat/completions"):
		s.chat(w, req)
	case strings.HasSuffix(r.URL.Path, "/embeddings"):
		embed(w, req)
	default:
		http.NotFound(w, r)
	}
}

func (s *Server) chat(w http.ResponseWriter, req Request) {
	var prompt Prompt
	user := req.Messages[len(req.Messages)-1].Content
	if err := json.Unmarshal([]byte(user), &prompt); err != nil {
		Complete(w, "I cannot read that.", "stop", len(user)/4)
		return
	}
	if most := req.MaxTokens + req.MaxCompletionTokens; most > 0 && most <= s.Thinking {
		fmt.Fprintf(w, `{"choices":[{"index":0,"message":{"role":"assistant","content":"","reasoning":"Let me see."},"finish_reason":"length"}],`+
			`"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, len(user)/4, most)
		return
	}
	ids := prompt.IDs()
	slices.Reverse(ids)
	answer := Ranking(ids...)
	if strings.Contains(req.Messages[0].Content, "judgement") {
		answer = Judgement("plausible", "", ids...)
	}
	if s.Answer != nil {
		answer = s.Answer(prompt)
	}
	tokens := (len(req.Messages[0].Content) + len(user)) / 4
	Complete(w, answer, "stop", min(tokens, cmp.Or(s.Context, tokens)))
}

// embed counts hashed words. Its vectors are neither in order nor of unit length, as a client must expect.
func embed(w http.ResponseWriter, req Request) {
	if len(req.Input) > 2048 || slices.Contains(req.Input, "") {
		Refuse(w, http.StatusBadRequest, "", "'$.input' is invalid.")
		return
	}
	var data []map[string]any
	tokens := 0
	for i, text := range slices.Backward(req.Input) {
		vector := make([]float32, 256)
		for word := range strings.FieldsSeq(strings.ToLower(text)) {
			vector[crc32.ChecksumIEEE([]byte(word))%256]++
			tokens++
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data, "usage": map[string]int{"prompt_tokens": tokens}})
}
