package export

import (
	"encoding/csv"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

// resave writes a CSV again as a spreadsheet might.
func resave(text string, comma rune, layout string, above ...string) string {
	var out strings.Builder
	writer := csv.NewWriter(&out)
	writer.Comma, writer.UseCRLF = comma, true
	for _, row := range must(csv.NewReader(strings.NewReader(text)).ReadAll()) {
		for at, cell := range row {
			row[at] = strings.ReplaceAll(cell, "\r", "")
			for _, written := range []string{"02/Jan/06 3:04 PM", time.DateTime} {
				if date, err := time.Parse(written, cell); err == nil {
					row[at] = date.Format(layout)
				}
			}
		}
		_ = writer.WriteAll([][]string{row, make([]string, len(row)), {}})
	}
	return "\uFEFF" + strings.Join(append(above, out.String()), "\r\n")
}

func TestResavedBySpreadsheets(t *testing.T) {
	for _, name := range []string{"Jira", "GitLab", "Linear", "cloud_export_en.csv", "server_export_groovy.csv", "linear-export.csv"} {
		t.Run(name, func(t *testing.T) {
			text := map[string]string{"Jira": jiraCSV, "GitLab": gitLabWorkItems, "Linear": linearCSV}[name]
			if text == "" {
				text = string(must(os.ReadFile(testrepo.Shared(t, "samples/"+name))))
			}
			want := asJSON(read(t, text, inUTC).Issues)
			for how, saved := range map[string]string{
				"German":       resave(text, ';', "02.01.2006 15:04", "sep=;"),
				"American":     resave(text, ',', "1/2/2006 15:04", "Open bugs, by team", ""),
				"British":      resave(text, '\t', "02/01/06 15:04:05"),
				"ISO":          resave(text, '|', time.DateTime),
				"in words":     resave(text, '^', "Monday, January 2, 2006 3:04\u202fpm"),
				"old Mac":      strings.ReplaceAll(resave(text, ',', time.RFC3339), "\r\n", "\r"),
				"second table": strings.TrimRight(text, "\r\n") + "\nTitle,Key\n",
			} {
				if got := asJSON(read(t, saved, inUTC).Issues); got != want {
					t.Errorf("%s: got %.400s", how, got)
				}
			}
		})
	}
}

func TestDateSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-03-02 15:45:00": {"02/Mar/24 3:45 PM", "02/Mär/24 15:45", "2/Mar/2024 3:45 pm", "2. März 2024 um 15:45 Uhr", "Mar 2nd, 2024 at 3:45 p.m.",
			"2024/03/02 15:45", "2024-03-02T16:45:00.000+0100", "2024-03-02 10:15 GMT-05:30", "45353.65625", "1709394300", "1709394300000",
			"2024年3月2日 午後3:45", "02/мар/24 15:45"},
		"2025-08-05 14:47:00": {"05/août/25 2:47 PM"},
		"2024-09-20 00:05:00": {"20/Sept/24 12:05 AM", "9/20/2024 0:05", "20-09-2024 00:05"},
		"2024-01-20 00:00:00": {"20/Jan/24", "20240120"},
		"1970-01-01 00:00:00": {"01/Jan/70", "1970-01-01T00:00:00Z"},
		"2099-12-31 00:00:00": {"2099-12-31"},
	} {
		for _, spelling := range spellings {
			if got := read(t, "Key;Title;Created\nAPP-1;A;"+spelling, inUTC).Issues[0].Created.Format(time.DateTime); got != want {
				t.Errorf("%s: got %s, want %s", spelling, got, want)
			}
		}
	}
}

func TestDoubtfulDatesAreNeverGuessed(t *testing.T) {
	for dates, want := range map[string]string{
		"01/02/2024":                     `line 2, column "Created": "01/02/2024" could have the day or the month first`,
		"13/02/2024 & 02/13/2024":        `line 3, column "Created": "02/13/2024" has day and month the other way round from line 2`,
		"2024-01-01 & 30/Feb/24 3:45 PM": `line 3, column "Created": "30/Feb/24 3:45 PM" is not a date`,
		"02/Foo/24":                      "is not a date",
		"02/jui/24":                      "is not a date",
		"2024-03-02 25:00":               "is not a date",
		"2024-03-02 15:45 soon":          "is not a date",
		"########":                       "is not a date",
	} {
		text := "Key,Title,Created\nAPP-1,A," + strings.ReplaceAll(dates, " & ", "\nAPP-2,B,")
		if _, err := Read(strings.NewReader(text), inUTC); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", dates, err, want)
		}
	}
}

func TestOptionsSayWhatTheFileCannot(t *testing.T) {
	options := Options{DateOrder: "dmy", Zone: time.FixedZone("", 3600), Columns: map[string]string{"key": "nr", "title": "Was, genau", "created": "Wann"}}
	got := asJSON(read(t, "Nr;Was, genau;Wann\n1.204;A;01/02/2024 10:00\n", options).Issues)
	if want := `[{"key":"#1204","title":"A","created":"2024-02-01T09:00:00Z"}]`; got != want {
		t.Errorf("got %s", got)
	}
	options.Columns["body"] = "Text"
	if _, err := Read(strings.NewReader("Nr;Was, genau;Wann\n"), options); err == nil || !strings.Contains(err.Error(), `no column has the heading "Text"`) {
		t.Errorf("got %v", err)
	}
}

func TestHeadingsInOtherLanguages(t *testing.T) {
	for _, header := range []string{"Résumé,Clé de ticket,Création", "Zusammenfassung,Vorgangsschlüssel,Erstellt", " TITLE ,issue_key,createdAt"} {
		if got := asJSON(read(t, header+"\nA,app-1,2024-01-02\n", inUTC).Issues); got != `[{"key":"APP-1","title":"A","created":"2024-01-02T00:00:00Z","day_only":true}]` {
			t.Errorf("%s: got %s", header, got)
		}
	}
}

// A date is read as a real day or refused.
func FuzzDate(f *testing.F) {
	for _, seed := range []string{"02/Mär/24 3:45 PM", "Wed, 1 Jan 2020 23:30:00 -0600", "45353,5", "2024年3月2日 午後3:45", "13/1/99"} {
		f.Add(seed)
	}
	digit := regexp.MustCompile(`\pN`)
	f.Fuzz(func(t *testing.T, text string) {
		var at time.Time
		reader := dateReader{zone: time.UTC, order: "mdy"}
		err := reader.read(&at, text, func() string { return "here" })
		if err == nil && digit.MatchString(text) && !strings.HasPrefix(strings.TrimSpace(text), "0001") && (at.Year() < 1900 || at.Year() > 9999) {
			t.Errorf("%q is read as %v", text, at)
		}
	})
}
