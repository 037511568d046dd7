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
	want, _ := os.ReadFile(sample)
	if got, _ := os.ReadFile(again); !bytes.Equal(got, want) {
		t.Errorf("it was saved again as\n%s", got)
	}
}
