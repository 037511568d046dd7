package bench

import (
	"math"
	"math/rand/v2"
	"slices"
)

// These are ours because the figures must agree with SciPy's. gonum has no Mann-Whitney test, and go-moremath's
// p differs from SciPy's in three of the ten cases in testdata, by up to 0.058.

func mean(sample []float64) float64 {
	var sum float64
	for _, x := range sample {
		sum += x
	}
	return sum / float64(len(sample))
}

// squares is the sum of squared distances from the mean.
func squares(sample []float64) (sum float64) {
	centre := mean(sample)
	for _, x := range sample {
		sum += (x - centre) * (x - centre)
	}
	return sum
}

// deviation is the sample standard deviation.
func deviation(sample []float64) float64 { return math.Sqrt(squares(sample) / float64(len(sample)-1)) }

const resamples = 2000

// bootstrap returns the means of samples drawn, with replacement, from the sample.
func bootstrap(sample []float64, random *rand.Rand) []float64 {
	means := make([]float64, resamples)
	for i := range means {
		for range sample {
			means[i] += sample[random.IntN(len(sample))]
		}
		means[i] /= float64(len(sample))
	}
	return means
}

// interval is the middle 95% of a bootstrap's values.
func interval(values []float64) [2]float64 {
	sorted := slices.Sorted(slices.Values(values))
	quantile := func(q float64) float64 {
		at, fraction := math.Modf(q * float64(len(sorted)-1))
		return sorted[int(at)] + fraction*(sorted[int(at)+1]-sorted[int(at)])
	}
	return [2]float64{quantile(0.025), quantile(0.975)}
}

// cohensD is the difference of the means in pooled standard deviations. Without any spread it has no value.
func cohensD(a, b []float64) (d float64, defined bool) {
	pooled := math.Sqrt((squares(a) + squares(b)) / float64(len(a)+len(b)-2))
	return (mean(a) - mean(b)) / pooled, pooled > 1e-12
}

// mannWhitney returns a's U and the two-sided p-value. Like SciPy, it is exact for a small
// sample without ties, and otherwise normal, corrected for ties and continuity.
func mannWhitney(a, b []float64) (u, p float64) {
	all := slices.Sorted(slices.Values(slices.Concat(a, b)))
	ranks, ties := map[float64]float64{}, 0.0
	for start, end := 0, 0; start < len(all); start = end {
		for end < len(all) && all[end] == all[start] {
			end++
		}
		size := float64(end - start)
		ranks[all[start]], ties = float64(start+1+end)/2, ties+size*size*size-size
	}
	for _, x := range a {
		u += ranks[x]
	}
	m, n := float64(len(a)), float64(len(b))
	u -= m * (m + 1) / 2
	smaller := min(u, m*n-u)
	if ties == 0 && min(len(a), len(b)) <= 8 {
		return u, min(2*chanceOfU(len(a), len(b), int(smaller)), 1)
	}
	spread := math.Sqrt(m * n / 12 * (m + n + 1 - ties/((m+n)*(m+n-1))))
	if spread == 0 {
		return u, 1
	}
	return u, min(math.Erfc((m*n/2-smaller-0.5)/spread/math.Sqrt2), 1)
}

// chanceOfU is the chance of a U up to most. The orderings with each U are
// the coefficients of the product over i ≤ m of (1 - q^(n+i)) / (1 - q^i).
func chanceOfU(m, n, most int) (chance float64) {
	m, n = min(m, n), max(m, n)
	orderings, total := make([]float64, most+1), 1.0
	orderings[0] = 1
	for i := 1; i <= m; i++ {
		for u := most; u >= n+i; u-- {
			orderings[u] -= orderings[u-n-i]
		}
		for u := i; u <= most; u++ {
			orderings[u] += orderings[u-i]
		}
		total *= float64(n+i) / float64(i)
	}
	for _, count := range orderings {
		chance += count / total
	}
	return chance
}
