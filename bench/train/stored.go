package train

import (
	"fmt"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/rank/model"
)

var rankerFormat = disk.Format{Name: "ranker", Version: 3}

// Save stores a model.
func Save(path string, m *model.Model) error {
	data, err := m.MarshalBinary()
	if err != nil {
		return err
	}
	return rankerFormat.Write(path, data)
}

// Load reads what Save stored. Its errors are those of package disk. A model that another release fitted
// is disk.ErrOlder whatever its format, since it lacks what the shipped one has learned since.
func Load(path string) (*model.Model, error) {
	data, err := rankerFormat.Read(path)
	if err != nil {
		return nil, err
	}
	m := &model.Model{}
	if err := m.UnmarshalBinary(data); err != nil {
		return nil, fmt.Errorf("%s %w: %w", path, disk.ErrDamaged, err)
	}
	if m.IsOutdated() {
		return nil, fmt.Errorf("%s %w", path, disk.ErrOlder)
	}
	return m, nil
}
