package mcp

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAnAnswerIsBoundedAndNamesWhatItLacks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		count, commits := random.IntN(300), map[string]any{}
		findings := make([]any, count)
		for i := range findings {
			id := fmt.Sprintf("%040x", i)
			text := strings.Repeat("é\x01", random.IntN(1<<random.IntN(12)))
			findings[i], commits[id] = map[string]any{"title": text, "commits": []string{id}}, map[string]any{"subject": text}
		}
		result, answer, err := pack(map[string]any{"fails": true, "findings": findings, "commits": commits}, []string{"A note."})
		if err != nil {
			t.Fatal(err)
		}
		text, shown := result.Content[0].(*mcp.TextContent).Text, len(answer["findings"].([]any))
		saysCut := strings.Contains(text, fmt.Sprintf("findings: the first %d of %d", shown, count))
		if len(text) > longestAnswer || saysCut != (shown < count) || len(answer["commits"].(map[string]any)) != shown ||
			answer["fails"] != true || !strings.Contains(text, "A note.") {
			t.Fatalf("%d findings gave %d bytes and %d findings, with %v", count, len(text), shown, answer["cut"])
		}
	}
}
