package signal

// vectorSignals are known where the commits' vectors are stored.
var vectorSignals = []signal{{
	name: "meaning", columns: "cosine known behind_best", withLead: true,
	measure: func(run *Evidence, c *Candidate, out values) {
		if cosine, known := run.Cosine(c.Pos); known {
			out.set(4*cosine, 1, 4*(run.BestCosine-cosine))
		}
	},
	phrase: func(run *Evidence, c *Candidate) string {
		if cosine, _ := run.Cosine(c.Pos); cosine < 0.5 {
			return ""
		}
		return "close in meaning"
	},
}}
