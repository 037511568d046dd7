package llm

import (
	"cmp"
	"os"
	"strings"
)

// EnvironmentKey returns the key in the environment that is meant for the endpoint's host, or "".
func (e Endpoint) EnvironmentKey() string {
	azure := variable("AZURE_OPENAI_ENDPOINT")
	if key := variable("AZURE_OPENAI_API_KEY"); key != "" && (e.isAt(azure) || azure == "" && e.isAzure() && e.Base.Scheme == "https") {
		return key
	}
	if e.isAt(openAIKeyHome()) {
		return variable("OPENAI_API_KEY")
	}
	return ""
}

// NeedsKey reports a host that is known to answer nobody without one.
func (e Endpoint) NeedsKey() bool { return e.isAt(OpenAI) || e.isAzure() || e.isGemini() }

// KeyAdvice names the variables that would give the endpoint its key.
func (e Endpoint) KeyAdvice() string {
	switch {
	case e.isAzure():
		return "AZURE_OPENAI_API_KEY"
	case e.isAt(openAIKeyHome()):
		return "OPENAI_API_KEY"
	}
	return "OPENAI_API_KEY, and OPENAI_BASE_URL to this address, since that key goes to no other host"
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func openAIKeyHome() string { return cmp.Or(variable("OPENAI_BASE_URL"), OpenAI) }

func (e Endpoint) isAt(address string) bool {
	other, err := ParseEndpoint(address)
	return err == nil && other.Base.Scheme == e.Base.Scheme && other.Base.Host == e.Base.Host
}
