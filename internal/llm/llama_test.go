package llm

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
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
	chat := &Chat{Endpoint: endpointAt(t, llamaServer(t), "any")}
	// The schema leaves the model no choice.
	answer, err := chat.Ask(t.Context(), "Answer in JSON.", "Is the sky blue?", []byte(`{"enum":["yes","no"]}`))
	if used := chat.Usage(); err != nil || answer != `"yes"` && answer != `"no"` || used.PromptTokens == 0 || used.CutOff+used.Truncated > 0 {
		t.Errorf("got %q, with %+v; %v", answer, used, err)
	}

	_, err = chat.Ask(t.Context(), "Count.", strings.Repeat("7 ", 100_000), []byte(`{"type":"object"}`))
	if err == nil || !strings.Contains(err.Error(), "longer context") {
		t.Errorf("a prompt longer than the context gives %v", err)
	}

	vectors, err := (&Embedder{Endpoint: chat.Endpoint}).Embed(t.Context(), []string{"", "Fix the timer", strings.Repeat("7 ", 2000)})
	if err != nil || len(vectors) != 3 || len(vectors[2]) < 100 {
		t.Errorf("%d vectors; %v", len(vectors), err)
	}
}
