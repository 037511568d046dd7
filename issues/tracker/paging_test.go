package tracker_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues/faketracker"
)

// Within a tie the pages go by number, and an edit to an issue that was seen moves an unseen one onto a page that was read.
func TestEditDuringATieLosesNothing(t *testing.T) {
	onEach(t, all, 0, func(t *testing.T, r *rig) {
		r.pagesOf(3)
		for at := 2; at <= 10; at++ {
			r.emptyStore()
			for number := 1; number <= 14; number++ {
				r.Edit(r.Key(number), func(i *faketracker.Issue) { i.Updated = time.Date(2024, 1, 1+number/12, 0, 0, 0, 0, time.UTC) })
			}
			r.Inject(func(request int) faketracker.Fault {
				if request == at {
					r.retitle(1, fmt.Sprint("Edit ", at))
				}
				return nil
			})
			must(r.sync())
			r.Inject(nil)
			r.mustSync()
		}
	})
}
