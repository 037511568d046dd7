package clues

import "testing"

func TestAnErrorIsKnownAgainWhateverVaries(t *testing.T) {
	const npe = "java.lang.NullPointerException\n\tat org.app.Pool.take(Pool.java:7)\n"
	for _, c := range []struct {
		sought, text string
		same         bool
	}{
		{"java.io.IOException: Unreasonable length = 1048583", "We get\norg.x.IOException: Unreasonable length = 77\n", true},
		{"IOException: Cannot open the file /a/b.txt for writing", "It says `cannot open the file C:\\c.txt for writing`.", true},
		{"2024-05-01 10:00:00,123 WARN [main:Quorum@368] - Cannot open channel to 3", "WARN [Worker] - Cannot open channel to 2 at", true},
		{"E5108: Error executing lua", "E5108: Error executing lua [string]", true},
		{"E5108: Error executing lua", "E5105: Error executing lua [string]", false},
		{"unable to load database", "Unable to load databases", false},
		{"unable to load database", "The database is unable to load", false},
		{npe, "On start:\njava.lang.NullPointerException\n at org.app.Pool.take(Pool.java:90)\n at org.app.Main.run(Main.java:3)", true},
		{npe, "java.lang.NullPointerException\n at org.app.Timer.stop(Timer.java:9)\n at org.app.Pool.take(Pool.java:7)", false},
		{"NullPointerException", npe, false},
	} {
		if signature, ok := SignatureOf(c.sought); (ok && signature.IsIn(c.text)) != c.same {
			t.Errorf("%q (%+v) in %q should be %v", c.sought, signature, c.text, c.same)
		}
	}
}
