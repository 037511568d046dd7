package rank

import (
	"crypto/sha256"
	"fmt"
)

// Identity differs between two rankers of one program that may answer differently on the same commits and issues.
func (r *Ranker) Identity() (string, error) {
	encoded, err := r.model.MarshalBinary()
	identity := fmt.Sprintf("%x", sha256.Sum256(encoded))
	if err != nil || r.embedder == nil {
		return identity, err
	}
	signs, err := r.history.Signs(r.embedder.ID())
	if signs != nil {
		identity += fmt.Sprint(" ", r.embedder.ID(), " ", signs.Count())
	}
	return identity, err
}
