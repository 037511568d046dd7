package judge

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

// Each measurement has a file of its own, so writers need no lock.
var worthFormat = disk.Format{Name: "llm-worth", Version: 1}

// WorthPath names the file for one model at one address. A model that is shown less must be measured again.
func WorthPath(dir, address, model string, include Include) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %v", address, model, include))
	return filepath.Join(dir, fmt.Sprintf("%x", sum[:8]))
}

// Save stores a measurement.
func (w *Worth) Save(path string) error {
	payload, err := json.Marshal(w)
	if err != nil {
		return err
	}
	return worthFormat.Write(path, payload)
}

// LoadWorth returns nil for a model that has not been measured. Its errors are those of package disk.
func LoadWorth(path string) (*Worth, error) {
	payload, err := worthFormat.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	w := &Worth{}
	if err := json.Unmarshal(payload, w); err != nil {
		return nil, fmt.Errorf("%s %w: %w", path, disk.ErrDamaged, err)
	}
	return w, nil
}
