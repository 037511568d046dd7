package minilm

import (
	"bytes"
	"errors"
	"fmt"
	"unicode"
	"unicode/utf8"

	unorm "golang.org/x/text/unicode/norm"
)

const (
	// maxTextBytes bounds the work on a text that is mostly blanks or one endless word.
	maxTextBytes  = 64 << 10
	maxWordRunes  = 100
	slotsPerPiece = 2

	startPiece, endPiece, unknownPiece = "[CLS]", "[SEP]", "[UNK]"
	continuation                       = "##"
)

// A vocabulary is BERT's uncased WordPiece tokenizer, as a hash table that needs no loading.
type vocabulary struct {
	slots  []int32  // a token plus one, or zero
	starts []uint32 // where each token's piece is in text
	text   []byte
}

func (v *vocabulary) set(pieces []string) error {
	if len(pieces) == 0 {
		return errors.New("it is empty")
	}
	for token, piece := range pieces {
		v.starts[token+1] = v.starts[token] + uint32(copy(v.text[v.starts[token]:], piece))
		*v.slot([]byte(piece)) = int32(token) + 1
	}
	for _, piece := range []string{startPiece, endPiece, unknownPiece} {
		if v.find([]byte(piece)) < 0 {
			return fmt.Errorf("it lacks %s", piece)
		}
	}
	if v.find([]byte("A")) >= 0 {
		return errors.New("it tells capitals from small letters; use the model's ONNX export")
	}
	return nil
}

// slot is the slot that holds a piece, or the empty one where it would go.
func (v *vocabulary) slot(piece []byte) *int32 {
	hash := uint32(2166136261) // FNV-1a
	for _, b := range piece {
		hash = (hash ^ uint32(b)) * 16777619
	}
	for ; ; hash++ {
		slot := &v.slots[hash%uint32(len(v.slots))]
		if *slot == 0 || bytes.Equal(v.text[v.starts[*slot-1]:v.starts[*slot]], piece) {
			return slot
		}
	}
}

// find returns the token of a piece, or -1.
func (v *vocabulary) find(piece []byte) int32 { return *v.slot(piece) - 1 }

// appendTokens appends at most maxTokens tokens, the marks of start and end included.
func (v *vocabulary) appendTokens(tokens []int32, text string) []int32 {
	limit := len(tokens) + maxTokens - 1
	tokens = append(tokens, v.find([]byte(startPiece)))
	word := make([]byte, 0, 64)
	endWord := func() { tokens, word = v.appendWord(tokens, word), word[:0] }
	for _, r := range unorm.NFD.String(text[:min(len(text), maxTextBytes)]) {
		switch classify(r) {
		case letter:
			word = utf8.AppendRune(word, unicode.ToLower(r))
		case blank:
			endWord()
		case alone:
			endWord()
			word = utf8.AppendRune(word, r)
			endWord()
		case dropped:
		}
		if len(tokens) >= limit {
			break
		}
	}
	endWord()
	return append(tokens[:min(len(tokens), limit)], v.find([]byte(endPiece)))
}

// appendWord splits a word into the longest pieces from the left. If it cannot, the whole word is unknown.
func (v *vocabulary) appendWord(tokens []int32, word []byte) []int32 {
	before := len(tokens)
	known := utf8.RuneCount(word) <= maxWordRunes
	piece := make([]byte, 0, 128)
	for prefix := ""; known && len(word) > 0; prefix = continuation {
		piece = append(append(piece[:0], prefix...), word...)
		known = false
		for length := len(word); length > 0 && !known; length-- {
			if token := v.find(piece[:len(prefix)+length]); token >= 0 {
				tokens, word, known = append(tokens, token), word[length:], true
			}
		}
	}
	if !known {
		return append(tokens[:before], v.find([]byte(unknownPiece)))
	}
	return tokens
}

type class int

const (
	letter  class = iota // part of a word
	blank                // ends a word
	alone                // a word by itself
	dropped              // as if it were not there
)

func classify(r rune) class {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return letter
	case r == ' ', r == '\t', r == '\n', r == '\r':
		return blank
	case '!' <= r && r <= '~':
		return alone
	case r == utf8.RuneError, unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn):
		return dropped
	case unicode.IsSpace(r):
		return blank
	case unicode.IsPunct(r), unicode.Is(ideographs, r):
		return alone
	}
	return letter
}

// ideographs are the blocks that BERT takes for Chinese, which is written without blanks.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
