package tracker

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Time is a time in a tracker's JSON, or null. Jira leaves the colon out of the offset.
type Time struct{ time.Time }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Time) UnmarshalJSON(data []byte) (err error) {
	var text string
	if err = json.Unmarshal(data, &text); err != nil || text == "" {
		return err
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t.Time, err = time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%.40q is not a time such as 2024-03-21T15:04:05Z", text)
}
