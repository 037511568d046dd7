package learn

import "math"

// Magnitude brings a count of up to some thousands to about 0 to 2.
func Magnitude[N int | float64](count N) float64 { return math.Log1p(float64(count)) / 4 }

// Nearness is 1 for none in between, and falls quickly.
func Nearness(between int) float64 { return 1 / float64(1+between) }

// Square is x times itself.
func Square(x float64) float64 { return x * x }

// Indicator is 1 for true and 0 for false.
func Indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
