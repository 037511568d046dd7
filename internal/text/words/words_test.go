package words

import (
	"slices"
	"testing"
)

func TestOnlyCountSplitsAndStems(t *testing.T) {
	if got, want := Count("The sessions, and a TIMER"), Count("session timers"); !slices.Equal(got, want) || len(got) != 2 {
		t.Errorf("%v, want %v", got, want)
	}
	if got := Count("SessionTimer session"); len(got) != 3 {
		t.Errorf("an identifier gives %v", got)
	}
	if got := CountPlain("The SessionTimer of a session: sessions, SESSIONS"); len(got) != 3 || !slices.Contains(got, Entry{hash("sessions"), 2}) {
		t.Errorf("plain words give %v", got)
	}
}
