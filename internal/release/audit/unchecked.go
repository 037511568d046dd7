package audit

// Unchecked is something that an audit could not tell. With one, it gives no clean bill.
type Unchecked struct {
	Reason string `json:"reason"` // one of the constants below
	Detail string `json:"detail"` // what was not checked, in a sentence
	Remedy string `json:"remedy"` // how to have it checked, in a sentence
}

// Why something was not checked.
const (
	NoVersion = "no-version"
)
