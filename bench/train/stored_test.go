package train

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestAStoredRankerOfVersion1OpensWhole(t *testing.T) {
	sample, again := filepath.Join("testdata", "v1", "ranker"), filepath.Join(t.TempDir(), "ranker")
	model, err := Load(sample)
	if err == nil {
		err = Save(again, model)
	}
	if err != nil {
		t.Fatal(err)
	}
	weights := func(path string) []byte {
		stored, _ := os.ReadFile(path)
		_, text, _ := bytes.Cut(stored, []byte("\n"))
		return text
	}
	if got := weights(again); len(got) == 0 || !bytes.Equal(got, weights(sample)) {
		t.Errorf("it was saved again as\n%s", got)
	}
}
