package llm

import "testing"

// Answers are paid for, so neither their files nor their names may change.
func TestReleasedAnswersAreStillFound(t *testing.T) {
	chat := &Chat{Endpoint: endpointAt(t, "http://127.0.0.1:8080/v1", "small"), CacheDir: "testdata/v1"}
	q := question{"Order these. JSON.", offer, []byte(`{"type":"object"}`)}
	if answer, found := chat.recall(q); !found || answer.Text != reversed {
		t.Errorf("got %+v, %v", answer, found)
	}
}
