package easylink

import (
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
		identity, err := run.ranker.Identity()
		if err != nil {
			return nil, err
		}
		identity = fmt.Sprintln(identity, programIdentity(), run.releaseTags(), run.repo.Blobless())
		if run.stored, err = audit.OpenStored(filepath.Join(run.repo.StateDir(), "guesses"), run.linkSet, identity); err != nil {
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

// programIdentity stands for the code of the ranker. A build from source has no version to go by.
func programIdentity() string {
	program, _ := os.Executable()
	file, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprint(file.Size(), file.ModTime().UnixNano())
}
