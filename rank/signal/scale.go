package signal

import (
	"fmt"
	"math"
	"slices"
)

// Lengths of time, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	year   = 365 * day
)

// scale spreads a length of time over the columns of its two nearest marks, so that a model can learn a curve of any shape.
type scale []float64

func (marks scale) spread(out values, x float64) {
	switch above, _ := slices.BinarySearch(marks, x); above {
	case 0:
		out[0] = 1
	case len(marks):
		out[above-1] = 1
	default:
		low, high := math.Asinh(marks[above-1]/hour), math.Asinh(marks[above]/hour)
		out[above] = (math.Asinh(x/hour) - low) / (high - low)
		out[above-1] = 1 - out[above]
	}
}

// columns names each mark, as in "at_-14d".
func (marks scale) columns(prefix string) (names string) {
	for _, mark := range marks {
		switch size := math.Abs(mark); {
		case size >= day:
			names += fmt.Sprintf("%s_%.0fd ", prefix, mark/day)
		case size >= hour:
			names += fmt.Sprintf("%s_%.0fh ", prefix, mark/hour)
		default:
			names += fmt.Sprintf("%s_%.0fm ", prefix, mark/minute)
		}
	}
	return names
}
