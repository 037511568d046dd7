package diff

import (
	"encoding/binary"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

type header struct {
	Lines          Lines
	Terms, Phrases uint16
}

const entryBytes = 5

// Encode writes a Summary for Decode.
func (s *Summary) Encode() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, header{s.Lines, uint16(len(s.Terms)), uint16(len(s.Phrases))})
	for _, entries := range [][]Entry{s.Terms, s.Phrases} {
		for _, entry := range entries {
			data = append(binary.LittleEndian.AppendUint32(data, uint32(entry.Term)), byte(entry.Places))
		}
	}
	return data
}

// Decode returns nil for what Encode did not write.
func Decode(data []byte) *Summary {
	var h header
	size, err := binary.Decode(data, binary.LittleEndian, &h)
	entries := make([]Entry, int(h.Terms)+int(h.Phrases))
	if err != nil || len(data) != size+entryBytes*len(entries) {
		return nil
	}
	for i := range entries {
		entry := data[size+entryBytes*i:]
		entries[i] = Entry{words.Term(binary.LittleEndian.Uint32(entry)), Places(entry[4])}
	}
	return &Summary{Terms: entries[:h.Terms:h.Terms], Phrases: entries[h.Terms:], Lines: h.Lines}
}
