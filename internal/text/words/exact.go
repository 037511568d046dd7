package words

import (
	"strings"
	"time"
)

// Kind is what an exact token is.
type Kind uint8

// The kinds of exact token.
const (
	Code    Kind = iota // CVE-2023-4512, ORA-00942, E1234, 0x80070005
	Version             // 3.4.10
	Name                // pool.c, net/pool.c, Session.close, zookeeper.sasl.client
)

// maxToken is the longest run that Exact reads. More is encoded data.
const maxToken = 200

// Exact calls visit for each token of text that must match letter for letter, case apart, and that
// Each would split, stem or drop. Its terms differ from those of Each. A dotted name also gives its
// last two parts, and a file name also gives itself with its folder. Times, dates, network and
// memory addresses, commit ids and UUIDs give nothing.
func Exact(text string, visit func(term Term, token string, kind Kind)) {
	emit := func(token string, kind Kind) { visit(exactTerm(token), token, kind) }
	previousStart, previousEnd := 0, -1
	for at := 0; at < len(text); at++ {
		if !isAlphanumeric(text[at]) {
			continue
		}
		start, seen := at, uint8(0)
		for ; at < len(text) && tokenBytes[text[at]] != 0; at++ {
			seen |= tokenBytes[text[at]]
		}
		end := at
		for !isAlphanumeric(text[end-1]) {
			end--
		}
		if token := text[start:end]; seen&(digitByte|dotByte) != 0 && len(token) <= maxToken {
			if seen&dotByte != 0 && eachName(token, emit) && previousEnd == start-1 && start > 0 && (text[start-1] == '/' || text[start-1] == '\\') {
				emit(text[previousStart:end], Name)
			}
			if seen&digitByte != 0 && !isTimeOrAddress(text, start, end) {
				eachVersion(token, emit)
				eachCode(token, emit)
			}
		}
		previousStart, previousEnd = start, end
	}
}

const (
	letterByte = 1 << iota
	digitByte
	dotByte
	joinerByte
)

var tokenBytes = func() (table [256]uint8) {
	for c := 'a'; c <= 'z'; c++ {
		table[c], table[c-'a'+'A'] = letterByte, letterByte
	}
	for c := '0'; c <= '9'; c++ {
		table[c] = digitByte
	}
	table['.'], table['-'], table['_'] = dotByte, joinerByte, joinerByte
	return table
}()

func isAlphanumeric(c byte) bool { return tokenBytes[c]&(letterByte|digitByte) != 0 }

// span is the length of the start of text that has only bytes of some classes.
func span(text string, classes uint8) (n int) {
	for n < len(text) && tokenBytes[text[n]]&classes != 0 {
		n++
	}
	return n
}

// exactTerm is FNV-1a from another start than hash's.
func exactTerm(token string) Term {
	sum := hash("=")
	for _, c := range []byte(token) {
		if c == '\\' {
			c = '/'
		}
		sum = (sum ^ Term(c|0x20)) * 16777619
	}
	return sum
}

// eachName reports whether the token is a dotted name.
func eachName(token string, emit func(string, Kind)) bool {
	dot := strings.LastIndexByte(token, '.')
	if dot < 0 || len(token) <= len("e.g") || tokenBytes[token[dot+1]] == digitByte || strings.Contains(token, "..") {
		return false
	}
	emit(token, Name)
	if before := strings.LastIndexByte(token[:dot], '.'); before >= 0 && tokenBytes[token[before+1]] != digitByte {
		emit(token[before+1:], Name)
	}
	return true
}

// isTimeOrAddress spots the seconds of 12:30:45.123, the host of /10.0.0.7:2181, 14-Jan-2023 and UUIDs.
func isTimeOrAddress(text string, start, end int) bool {
	token := text[start:end]
	if start >= 2 && text[start-1] == ':' && tokenBytes[text[start-2]] == digitByte && tokenBytes[token[0]] == digitByte {
		return true
	}
	if strings.Count(token, ".") == 3 && span(token, digitByte|dotByte) == len(token) {
		// Some projects' versions have four numbers too, so an address needs another sign.
		return strings.HasPrefix(text[end:], ":") && span(text[end+1:], digitByte) > 0 || strings.HasSuffix(text[:start], "/") ||
			token == "0.0.0.0" || span(token, digitByte) == 3
	}
	if day := span(token, digitByte); day > 0 && len(token) == day+len("-Jan-2006") {
		_, err := time.Parse("2-Jan-2006", token)
		return err == nil
	}
	return len(token) >= 36 && strings.Count(token, "-") >= 4 && isHex(strings.ReplaceAll(token[len(token)-36:], "-", ""))
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }

// eachVersion finds 4.1.45 in netty-4.1.45.Final and in v4.1.45.
func eachVersion(token string, emit func(string, Kind)) {
	for part := range strings.FieldsFuncSeq(token, func(r rune) bool { return r == '-' || r == '_' }) {
		part = strings.TrimLeft(part, "vV")
		version := strings.TrimRight(part[:span(part, digitByte|dotByte)], ".")
		last := strings.LastIndexByte(version, '.')
		// A year at either end makes a date, and a long fraction a measurement.
		if first := span(version, digitByte); last > 0 && first > 0 && first < 4 && len(version)-last <= 4 && !strings.Contains(version, "..") {
			emit(version, Version)
		}
	}
}

// eachCode finds the codes among the parts of a token.
func eachCode(token string, emit func(string, Kind)) {
	for at := 0; at < len(token); at++ {
		rest := token[at:]
		word := rest[:span(rest, letterByte|digitByte)]
		if size := numberedCode(rest); size > 0 {
			word = rest[:size]
			emit(word, Code)
		} else if isCode(word) {
			emit(word, Code)
		}
		at += len(word)
	}
}

// numberedCode is the length of the CVE-2023-4512 or ORA-00942 that text starts with, or zero.
// A short number counts only after capitals, which leaves out Thread-12.
func numberedCode(text string) int {
	prefix := span(text, letterByte)
	end, digits := prefix, 0
	for prefix >= 2 && end < len(text) && text[end] == '-' {
		number := span(text[end+1:], digitByte)
		after := text[end+1+number:]
		if number == 0 || span(after, letterByte) > 0 || strings.HasPrefix(after, ".") && span(after[1:], digitByte) > 0 {
			break
		}
		end, digits = end+1+number, digits+number
	}
	if digits == 0 || digits > 12 || digits < 3 && strings.ToUpper(text[:prefix]) != text[:prefix] {
		return 0
	}
	return end
}

// isCode accepts E1234, XJ001, 42X05 and 0x80070005. Longer hexadecimal numbers are addresses and ids.
func isCode(word string) bool {
	if len(word) > 2 && word[0] == '0' && word[1]|0x20 == 'x' {
		return len(word) <= len("0x80070005") && isHex(word[2:])
	}
	digits := 0
	for i := range len(word) {
		if tokenBytes[word[i]] == digitByte {
			digits++
		}
	}
	if digits < 2 || digits == len(word) || len(word) < 4 || len(word) > 10 || len(word) >= 7 && isHex(word) {
		return false
	}
	// A number and then letters is a quantity, as in 500ms; two digits and a T are the middle of a timestamp.
	number := span(word, digitByte)
	return number < digits && (number != 2 || word[2] != 'T' || len(word) != len("14T22"))
}
