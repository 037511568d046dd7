package words

import (
	"slices"
	"strings"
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

func exactTokens(text string) (tokens []string) {
	Exact(text, func(_ Term, token string, _ Kind) { tokens = append(tokens, token) })
	return tokens
}

func TestExactTokens(t *testing.T) {
	for text, want := range map[string]string{
		"Fixes CVE-2023-4512.":                                        "CVE-2023-4512",
		"(cve-2023-45120, ORA-00942: no table)":                       "cve-2023-45120 ORA-00942",
		"E1234, 0x80070005, XJ001 and 42X05":                          "E1234 0x80070005 XJ001 42X05",
		"CVE-2021-44228-fix":                                          "CVE-2021-44228",
		"since v3.4.10 and in 10.5.3.0":                               "3.4.10 10.5.3.0",
		"netty-4.1.45.Final":                                          "netty-4.1.45.Final 4.1.45",
		"src/net/pool.c:12":                                           "pool.c net/pool.c",
		`C:\src\pool.c`:                                               `pool.c src\pool.c`,
		"at org.app.Pool.take(Pool.java:77)":                          "org.app.Pool.take Pool.take Pool.java",
		"2023-01-14T22:13:20.123Z 2023.01.14 14.01.2023":              "",
		"14-Jan-2023 12:30:45,123 took 500ms, 0.12345 s":              "",
		"/10.0.0.7 10.0.0.7:2181 192.168.1.20 0.0.0.0":                "",
		"0x00007f3a1c00 8fbc8b6 550e8400-e29b-41d4-a716-446655440000": "",
		"pool-1-thread-12, e.g. 52, and so on...then utf8":            "",
	} {
		if got := strings.Join(exactTokens(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestExactTermsIgnoreOnlyCase(t *testing.T) {
	terms := map[Term]bool{Whole("E1233"): true}
	for _, text := range []string{"CVE-2023-4512", "cve-2023-4512", "CVE-2023-45120", "CVE-2023-45122", "E1233", "E123", "1.2", "V1.2", "1.20"} {
		Exact(text, func(term Term, _ string, _ Kind) { terms[term] = true })
	}
	if len(terms) != 8 {
		t.Errorf("got %d terms, want 8", len(terms))
	}
}

func FuzzExact(f *testing.F) {
	f.Add("at a.b.C(C.java:1) CVE-2023-4512 v1.2.3 /10.0.0.7:80 0x1f é")
	f.Fuzz(func(t *testing.T, text string) {
		tokens := exactTokens(text)
		for _, token := range tokens {
			if token == "" || !strings.Contains(text, token) {
				t.Errorf("%q gives %q", text, token)
			}
		}
		if spaced := exactTokens(" " + text + " "); !slices.Equal(spaced, tokens) {
			t.Errorf("%q gives %q, and between spaces %q", text, tokens, spaced)
		}
	})
}

func TestProseDropsTrailersAndURLs(t *testing.T) {
	got := Prose("Fix the timer\n\nSee https://example.org/1 for why.\nSigned-off-by: A\ngit-svn-id: x\n(cherry picked from commit abc)")
	if want := "Fix the timer \n\nSee for why."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
