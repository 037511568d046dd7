package versions

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

var (
	// fillers say nothing about which product a name is of.
	fillers = []string{"v", "r", "rel", "release", "releases", "version", "ver", "tag", "tags", "final", "ga", "stable", "incubating", "lts"}
	// finalWords after the number say only that it is the release itself.
	finalWords = []string{"rel", "release", "tag", "final", "ga", "stable", "incubating", "lts"}
	preWords   = []string{
		"alpha", "beta", "rc", "cr", "m", "milestone", "pre", "prerelease", "preview", "ea", "dev", "snapshot",
		"nightly", "canary", "next", "tentative", "candidate",
	}
	postWords = []string{"hotfix", "hf", "post", "patch", "p", "pl", "sp", "sr", "fix", "update", "u", "rev", "r"}
)

// token is a run of digits or of letters.
type token struct {
	before string // what parts it from the last one
	text   string
	end    int
}

func (t token) isNumber() bool { return isDigit(rune(t.text[0])) }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func tokenize(name string) []token {
	tokens, last := make([]token, 0, 8), 0
	for rest := name; ; rest = name[last:] {
		start := strings.IndexFunc(rest, func(r rune) bool { return isDigit(r) || unicode.IsLetter(r) })
		if start < 0 {
			return tokens
		}
		sameKind := unicode.IsLetter
		if isDigit(rune(rest[start])) {
			sameKind = isDigit
		}
		end := len(rest) - len(strings.TrimLeftFunc(rest[start:], sameKind))
		last += end
		tokens = append(tokens, token{rest[:start], rest[start:end], last})
	}
}

// Parse reads the number or the date in a name. A line of releases, such as "4.1.x", has none, nor has a sprint.
func Parse(name string) (Version, bool) {
	if v, ok := parse(name); ok && v.scheme != counted {
		return v, true
	}
	return Version{}, false
}

// parse also reads a word with a count, which only the other names can show to be a release.
func parse(name string) (v Version, ok bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	tokens := tokenize(name)
	start, end := findNumber(tokens)
	if end-start < 2 {
		if v, ok := parsePeriod(name, tokens); ok {
			return v, true
		}
	}
	if start == end || namesLine(name[tokens[end-1].end:]) || !v.readNumbers(tokens[start:end]) {
		return Version{}, false
	}
	v.Product = join(without(tokens[:start], fillers), "-")
	lead := strings.TrimSuffix(name[:tokens[start].end-len(tokens[start].text)], "v")
	v.packaged = v.Product != "" && (strings.HasSuffix(lead, "@") || strings.HasSuffix(lead, "/"))
	if v.written == 1 {
		// "3rd party" and "5be81f0" are no versions.
		if end < len(tokens) && tokens[end].before == "" {
			return Version{}, false
		}
		if v.Product != "" && !v.packaged {
			v.scheme = counted
		}
	}
	v.readSuffix(tokens[end:])
	return v, true
}

// findNumber returns where the version is among a name's tokens: the first date or run of
// numbers with dots or underscores, or else with dashes, or else the first number that stands alone.
func findNumber(tokens []token) (start, end int) {
	run := func(start int, separators ...string) int {
		end := start + 1
		for end < len(tokens) && tokens[end].isNumber() && slices.Contains(separators, tokens[end].before) {
			end++
		}
		return end
	}
	for _, separators := range [][]string{{".", "_"}, {"-"}} {
		for i, t := range tokens {
			if !t.isNumber() {
				continue
			}
			if isYear(t.text) && run(i, "-", "/") >= i+3 {
				return i, run(i, "-", "/", ".", "_")
			}
			for _, separator := range separators {
				if end := run(i, separator); end > i+1 {
					return i, end
				}
			}
		}
	}
	// The digit in "k8s-sprint-4" or "oauth2@3" is part of a word.
	at := slices.IndexFunc(tokens, token.isNumber)
	for i, t := range slices.Backward(tokens) {
		if t.isNumber() && at > 0 && tokens[at].before == "" && i > at && t.before != "" && !slices.Contains(fillers, tokens[at-1].text) {
			at = i
		}
	}
	if at < 0 {
		return 0, 0
	}
	return at, at + 1
}

func isYear(digits string) bool { return len(digits) == 4 && digits >= "1990" && digits < "2100" }

func namesLine(suffix string) bool {
	return len(suffix) >= 2 && strings.ContainsRune("._-", rune(suffix[0])) && (suffix[1] == 'x' || suffix[1] == '*') &&
		(len(suffix) == 2 || !unicode.IsLetter(rune(suffix[2])))
}

// parsePeriod reads a period of a year: "2024 Sprint 3", "2024-Q1", "Q1 2024" or "February 2024".
func parsePeriod(name string, tokens []token) (Version, bool) {
	year := slices.IndexFunc(tokens, func(t token) bool { return isYear(t.text) })
	if year < 0 {
		return Version{}, false
	}
	words := join(without(tokens, fillers), " ")
	for _, layout := range []string{"January 2006", "Jan 2006", "2 January 2006", "2 Jan 2006", "January 2 2006", "Jan 2 2006"} {
		if date, err := time.Parse(layout, words); err == nil {
			numbers := []int{date.Year(), int(date.Month()), date.Day()}[:strings.Count(layout, " ")+1]
			return Version{Numbers: numbers, scheme: dated, written: len(numbers)}, true
		}
	}
	rest := without(slices.Delete(slices.Clone(tokens), year, year+1), fillers)
	v := Version{}
	if len(rest) != 2 || rest[0].isNumber() || !rest[1].isNumber() || slices.Contains(preWords, rest[0].text) ||
		slices.Contains(postWords, rest[0].text) || strings.Contains(name, "+") || !v.readNumbers([]token{tokens[year], rest[1]}) {
		return Version{}, false
	}
	v.Product, v.scheme = rest[0].text, counted
	return v, true
}

func (v *Version) readNumbers(tokens []token) bool {
	digits := make([]string, 0, len(tokens)+3)
	if digits = append(digits, splitDate(tokens[0].text)...); len(digits) > 1 || isYear(digits[0]) && len(tokens) > 2 && len(tokens[2].text) == 2 {
		v.scheme = dated
	}
	for _, t := range tokens[1:] {
		digits = append(digits, t.text)
	}
	v.Numbers, v.written = make([]int, len(digits)), len(digits)
	for i, text := range digits {
		const longest = 9
		if v.Numbers[i], _ = strconv.Atoi(text); len(text) > longest {
			return false
		}
	}
	for len(v.Numbers) > 1 && v.Numbers[len(v.Numbers)-1] == 0 {
		v.Numbers = v.Numbers[:len(v.Numbers)-1]
	}
	return true
}

// splitDate parts "20240201" into year, month and day. It leaves any other number whole.
func splitDate(digits string) []string {
	switch {
	case len(digits) < 6 || len(digits) == 7 || !isYear(digits[:4]) || digits[4:6] < "01" || digits[4:6] > "12":
	case len(digits) == 6:
		return []string{digits[:4], digits[4:]}
	case digits[6:8] < "01" || digits[6:8] > "31":
	case len(digits) == 8:
		return []string{digits[:4], digits[4:6], digits[6:]}
	default:
		return []string{digits[:4], digits[4:6], digits[6:8], digits[8:]}
	}
	return []string{digits}
}

func (v *Version) readSuffix(tokens []token) {
	if tokens = without(tokens, finalWords); len(tokens) == 0 {
		return
	}
	first, suffix := tokens[0], join(tokens, "")
	// "1.1.1m" is a letter in a series of patches, and "1.0m1" a milestone.
	isLetter := len(tokens) == 1 && first.before == "" && !first.isNumber() && (len(first.text) == 1 || len(first.text) == 2 && first.text[0] == 'z')
	switch {
	case isLetter, strings.HasPrefix(first.before, "+"):
		v.Post, v.openSuffix = suffix, isLetter || !tokens[len(tokens)-1].isNumber()
	case slices.Contains(preWords, first.text):
		v.Pre = suffix
	// "2.8.2 - Hotfix" describes 2.8.2, and "2.8.2 Hotfix 1" follows it.
	case strings.ContainsAny(first.before, " \t:") && (len(tokens) != 2 || !tokens[1].isNumber() || !slices.Contains(postWords, first.text)):
		v.Label = join(tokens, "-")
	case slices.Contains(postWords, first.text):
		v.Post = suffix
	default:
		v.Pre, v.openSuffix = suffix, true
	}
}

func without(tokens []token, words []string) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return slices.Contains(words, t.text) })
}

// join keeps numbers apart even with no separator.
func join(tokens []token, separator string) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && separator == "" && t.isNumber() && tokens[i-1].isNumber() {
			text.WriteByte('.')
		} else if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// plainName is the same for "Big Sur", "big-sur" and "release/big_sur".
func plainName(name string) string {
	return join(without(tokenize(strings.ToLower(name)), fillers), "")
}
