package retrieve

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

var securityWords = lazily(`(?i)secur|vulnerab|exploit|attack|malicious|crafted|untrusted|\bcve\b|ghsa|\b(re)?dos\b|denial|xss|csrf|ssrf|\brce\b|inject|travers|` +
	`overflow|overrun|out.of.bound|after.free|sanitiz|sanitis|escap|bypass|disallow|forbid|prohibit|restrict|\bblock|reject|prevent|harden|unsafe`)

// SpeaksOfSecurity reports a message with the words that the fixes of any advisory tend to have.
func SpeaksOfSecurity(d *Document) bool {
	return securityWords().MatchString(words.Clip(d.Prose, 1000)) || securityWords().MatchString(words.Clip(d.Landing, 200))
}

// ChangesCode reports a commit that changes more than tests, notes and pages.
func ChangesCode(d *Document) bool {
	return slices.ContainsFunc(d.FirstFiles(), func(f index.File) bool { return paths.IsCode(f.Path) })
}

// IsFromPrivateFork knows the subjects that GitHub writes for the merge of an advisory's fork.
func IsFromPrivateFork(d *Document) bool {
	return slices.ContainsFunc([]string{d.Message, d.Landing}, func(message string) bool {
		return strings.HasPrefix(message, "Merge commit from fork") || strings.HasPrefix(message, "Merge pull request from GHSA-")
	})
}
