package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// laterGCPercent is how far the heap may grow between collections, once the first is over.
var laterGCPercent atomic.Int32

// delayFirstCollection lets the heap grow to 32 MB, and not 4, before garbage is first collected. That spares a find most collections.
func delayFirstCollection() {
	if os.Getenv("GOGC") == "" {
		laterGCPercent.Store(int32(debug.SetGCPercent(800)))
		runtime.AddCleanup(new([64]byte), func(percent *atomic.Int32) { debug.SetGCPercent(int(percent.Load())) }, &laterGCPercent)
	}
}

// collectOften is for thousands of guesses, which fill the ranker's caches. At Go's usual pace, garbage would take as much memory again.
func collectOften() {
	const percent = 40
	if os.Getenv("GOGC") == "" {
		laterGCPercent.Store(percent)
		debug.SetGCPercent(percent)
	}
}
