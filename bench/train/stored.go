package train

import (
	"fmt"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/rank"
)

// A ranker of version 1 lacks the networks for a search, and borrows the shipped ones.
var rankerFormat = disk.Format{Name: "ranker", Version: 2, Upgrade: func(_ int, text []byte) ([]byte, error) { return text, nil }}

// Save stores a model.
func Save(path string, model *rank.Model) error {
	text, err := model.MarshalText()
	if err != nil {
		return err
	}
	return rankerFormat.Write(path, text)
}

// Load reads what Save stored. Its errors are those of package disk.
func Load(path string) (*rank.Model, error) {
	text, err := rankerFormat.Read(path)
	if err != nil {
		return nil, err
	}
	model := &rank.Model{}
	if err := model.UnmarshalText(text); err != nil {
		return nil, fmt.Errorf("%s %w: %w", path, disk.ErrDamaged, err)
	}
	return model, nil
}
