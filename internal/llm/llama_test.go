package llm_test

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// llamaServer returns a running llama-server that serves chat and embeddings, or skips the test.
func llamaServer(t *testing.T) string {
	if address := os.Getenv("EASYLINK_TEST_LLM_URL"); address != "" {
		return address
	}
	model := os.Getenv("EASYLINK_TEST_GGUF")
	if model == "" {
		t.Skip("skipped: set EASYLINK_TEST_LLM_URL to a running llama-server, or EASYLINK_TEST_GGUF to a model for the one on PATH")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	host, port, _ := net.SplitHostPort(address)
	listener.Close()
	server := exec.CommandContext(t.Context(), "llama-server", "-m", model, "--host", host, "--port", port,
		"-c", "2048", "-t", "1", "--embeddings", "--pooling", "mean")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for range 600 {
		if resp, err := http.Get("http://" + address + "/health"); err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK {
			return address
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("llama-server did not start")
	return ""
}

// A tiny model shows the wiring, and nothing about quality.
func TestAgainstLlamaServer(t *testing.T) {
	endpoint, err := llm.ParseEndpoint(llamaServer(t))
	if err != nil {
		t.Fatal(err)
	}
	endpoint.Model = "any"
	repo := testrepo.New(t)
	var candidates []rank.Candidate
	for i, message := range []string{"Update the README", "Refresh the session on activity", "Speed up the build"} {
		repo.Commit(message)
		candidates = append(candidates, rank.Candidate{Commit: index.Pos(i)})
	}
	h, err := index.Open(t.Context(), repo.Dir, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	chat := &llm.Chat{Endpoint: endpoint}
	placed, err := rank.Reranker{Ask: chat.Ask}.Rerank(t.Context(), h, &issues.Issue{Title: "The session expires"}, candidates)
	// The schema leaves the model no choice but to name offered commits.
	if used := chat.Usage(); err != nil || placed == 0 || used.PromptTokens < 100 || used.CompletionTokens == 0 || used.CutOff+used.Truncated > 0 {
		t.Errorf("%d placed, with %+v; %v", placed, used, err)
	}

	_, err = chat.Ask(t.Context(), "Count.", strings.Repeat("7 ", 100_000), []byte(`{"type":"object"}`))
	if err == nil || !strings.Contains(err.Error(), "longer context") {
		t.Errorf("a prompt longer than the context gives %v", err)
	}

	vectors, err := (&llm.Embedder{Endpoint: endpoint}).Embed(t.Context(), []string{"", "Fix the timer", strings.Repeat("7 ", 2000)})
	if err != nil || len(vectors) != 3 || len(vectors[2]) < 100 {
		t.Errorf("%d vectors; %v", len(vectors), err)
	}
}
