package llm

import (
	"strings"
	"testing"
)

func TestAddressesAsUsersPasteThem(t *testing.T) {
	for address, want := range map[string]string{
		"https://api.openai.com/v1/":                        OpenAI,
		" api.openai.com ":                                  OpenAI,
		"https://api.openai.com/v1/chat/completions":        OpenAI,
		"localhost:11434":                                   "http://localhost:11434/v1",
		"[::1]:8080/v1/embeddings":                          "http://[::1]:8080/v1",
		"https://example.org/gateway":                       "https://example.org/gateway",
		"https://res.openai.azure.com":                      "https://res.openai.azure.com/openai/v1",
		"https://res.openai.azure.com/openai/deployments/d": "https://res.openai.azure.com d 2024-10-21",
		"https://api.openai.com/v1/responses":               OpenAI,
		"localhost:8000/v1/completions":                     "http://localhost:8000/v1",
		"generativelanguage.googleapis.com":                 "https://generativelanguage.googleapis.com/v1beta/openai",

		"https://res.openai.azure.com/openai/responses":                         "https://res.openai.azure.com/openai/v1",
		"https://res.openai.azure.com/openai/v1/responses/?api-version=preview": "https://res.openai.azure.com/openai/v1",
		"https://res.openai.azure.com/openai/responses?api-version=preview":     "https://res.openai.azure.com/openai/v1",
		"https://res.openai.azure.com/openai/responses?api-version=2025-04-01":  "https://res.openai.azure.com  2025-04-01",
		"https://res.openai.azure.com/openai/deployments/d/responses":           "https://res.openai.azure.com d 2024-10-21",
		"https://res.openai.azure.com/openai/deployments/responses":             "https://res.openai.azure.com responses 2024-10-21",
		"https://r.services.ai.azure.com/models/embeddings?api-version=2024-05": "https://r.services.ai.azure.com/openai/v1",

		"https://user:secret@example.org/v1": "",
		"ftp://example.org":                  "",
		"":                                   "",
	} {
		got := ""
		if e, err := ParseEndpoint(address); err == nil {
			got = strings.TrimSpace(e.Base.String() + " " + e.Model + " " + e.APIVersion)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", address, got, want)
		}
	}
}

func TestAKeyIsOnlyForItsHost(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "openai")
	t.Setenv("AZURE_OPENAI_API_KEY", "azure")
	const own, resource = "https://llm.example.org/v1", "https://res.openai.azure.com"
	for _, c := range []struct{ baseURL, azureEndpoint, address, want string }{
		{"", "", OpenAI, "openai"},
		{"", "", "http://api.openai.com/v1", ""},
		{"", "", own, ""},
		{"", "", "localhost:11434", ""},
		{own, "", "https://LLM.example.org/other", "openai"},
		{own, "", "https://llm.example.org:8443/v1", ""},
		{own, "", OpenAI, ""},
		{"", "", resource, "azure"},
		{"", "", resource + ".example.org", ""},
		{"", resource, "https://other.openai.azure.com", ""},
		{"", own, own, "azure"},
	} {
		t.Setenv("OPENAI_BASE_URL", c.baseURL)
		t.Setenv("AZURE_OPENAI_ENDPOINT", c.azureEndpoint)
		if got := endpointAt(t, c.address, "").EnvironmentKey(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
