package llm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

// An answer has a file of its own, so writers need no lock and a kill loses one answer at most.
var answerFormat = disk.Format{Name: "llm-answer", Version: 1}

// cachePath takes in the address too, since llama.cpp answers to any model's name.
func (c *Chat) cachePath(q question) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %d %q", answerFormat.Version, c.Base, c.Model, c.Seed, q))
	return filepath.Join(c.CacheDir, fmt.Sprintf("%x", sum[:1]), fmt.Sprintf("%x", sum[1:16]))
}

func (c *Chat) recall(q question) (answer reply, found bool) {
	if c.CacheDir == "" || c.DryRun {
		return answer, false
	}
	payload, err := answerFormat.Read(c.cachePath(q))
	return answer, err == nil && json.Unmarshal(payload, &answer) == nil && answer.isFinal()
}

// remember lets a failure pass: the answer is paid for, and a read-only repository must still get it.
func (c *Chat) remember(q question, answer reply) {
	if payload, err := json.Marshal(answer); err == nil && c.CacheDir != "" {
		_ = answerFormat.Write(c.cachePath(q), payload)
	}
}
