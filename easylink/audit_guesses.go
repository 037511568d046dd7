package easylink

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/rank"
)

// storingRanker returns the ranker behind the guesses that earlier audits have stored. Its own are stored when the call ends.
func (run *auditRun) storingRanker() (_ audit.Ranker, err error) {
	if run.stored == nil {
		if run.ranker, err = run.call.ranker(rank.Fused, Servers{}); err != nil {
			return nil, err
		}
		if run.stored, err = audit.OpenStored(filepath.Join(run.repo.StateDir(), "guesses"), run.linkSet, run.rankerIdentity()); err != nil {
			return nil, err
		}
		run.atEnd(func() {
			if err := run.stored.Save(); err != nil {
				run.notify("The next audit will be as slow, since the guesses cannot be saved: %v.", err)
			}
		})
	}
	return run.stored.Before(run.ranker, run.linkSet), nil
}

// rankerIdentity changes with all that makes a ranker answer differently on the same commits and issues.
func (run *auditRun) rankerIdentity() string {
	name := run.repo.Config("easylink.ranker")
	identity := fmt.Sprint(name, contentOf(cmp.Or(name, run.trainedPath())), run.releaseTags(), run.repo.Blobless())
	// The program holds the signals and the shipped model, and a build from source has no version.
	program, _ := os.Executable()
	if file, err := os.Stat(program); err == nil {
		identity += fmt.Sprint(file.Size(), file.ModTime().UnixNano())
	}
	return identity
}
