// Package llm calls OpenAI-compatible servers for chat and embeddings.
package llm

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/git-easylink/git-easylink/internal/web"
)

// OpenAI is the address of OpenAI's own API.
const OpenAI = "https://api.openai.com/v1"

// defaultTimeout leaves a local server the time to load its model.
const defaultTimeout = 2 * time.Minute

// Endpoint is a model on a server.
type Endpoint struct {
	Base       *url.URL
	APIVersion string // set for Azure's dated API, where Model is a deployment
	Model      string
	Key        string        // may be empty
	Timeout    time.Duration // for one request; defaultTimeout if zero
	DryRun     bool          // send nothing: the first request fails with a *Withheld
}

// operation is the end of a whole request's URL, whichever request the user was shown.
var operation = regexp.MustCompile(`/(chat/completions|completions|responses|embeddings)$`)

// ParseEndpoint reads an address as users paste it: a host, a base URL, or the whole URL of a request.
// Model is set only if the address names an Azure deployment.
func ParseEndpoint(address string) (Endpoint, error) {
	address = strings.TrimSpace(address)
	if typed, err := url.Parse("http://" + address); err == nil && isLoopback(typed.Hostname()) {
		address = typed.String()
	}
	base, err := web.ParseBase(address)
	if err != nil {
		return Endpoint{}, err
	}
	_, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery)
	e := Endpoint{Base: base}
	if path := operation.ReplaceAllString(base.Path, ""); !strings.HasSuffix(path, "/deployments") {
		base.Path = path
	}
	root, deployment, deployed := strings.Cut(base.Path, "/openai/deployments/")
	version := query.Get("api-version")
	switch {
	case strings.HasSuffix(base.Path, "/v1"):
	case !deployed && (version == "preview" || version == "v1"): // these name the API that has no dates
		base.Path = strings.TrimSuffix(root, "/openai") + "/openai/v1"
	case e.isAzure() && (base.Path == "/models" || strings.HasPrefix(base.Path, "/api/projects/")): // Foundry's other APIs
		base.Path = "/openai/v1"
	case deployed || version != "":
		// The library's own default is too old for structured output.
		base.Path, e.Model, e.APIVersion = strings.TrimSuffix(root, "/openai"), deployment, cmp.Or(version, "2024-10-21")
	case e.isAzure() && (base.Path == "" || base.Path == "/openai"):
		base.Path = "/openai/v1"
	case e.isGemini() && (base.Path == "" || base.Path == "/v1beta"):
		base.Path = "/v1beta/openai"
	case base.Path == "":
		base.Path = "/v1"
	}
	return e, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// isAzure reports a resource of Azure OpenAI.
func (e Endpoint) isAzure() bool {
	host := e.Base.Hostname()
	return strings.HasSuffix(host, ".openai.azure.com") || strings.HasSuffix(host, ".cognitiveservices.azure.com") ||
		strings.HasSuffix(host, ".services.ai.azure.com")
}

func (e Endpoint) isGemini() bool { return e.Base.Hostname() == "generativelanguage.googleapis.com" }

func (e Endpoint) client() *openai.Client {
	config := openai.DefaultConfig(e.Key)
	if e.APIVersion != "" {
		config = openai.DefaultAzureConfig(e.Key, "")
		config.APIVersion, config.AzureModelMapperFunc = e.APIVersion, nil
	}
	config.BaseURL, config.HTTPClient = e.Base.String(), sender{e}
	return openai.NewClientWithConfig(config)
}
