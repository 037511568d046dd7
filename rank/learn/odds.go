package learn

// Odds turns a chance into odds, of at most a million.
func Odds(chance float64) float64 { return chance / max(1-chance, 1e-6) }

// ShareByOdds takes the chances of several claims that were each judged alone, of which at most one
// holds. Each becomes its share of the odds of all, and of none. At most one is then over a half.
func ShareByOdds[T any](claims []T, chance func(*T) *float64) {
	total := 1.0
	for i := range claims {
		total += Odds(*chance(&claims[i]))
	}
	for i := range claims {
		*chance(&claims[i]) = Odds(*chance(&claims[i])) / total
	}
}
