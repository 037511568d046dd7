package export

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

func TestCommonTrackersNeedNoFlag(t *testing.T) {
	for name, text := range map[string]string{
		"YouTrack": `Issue Id,Project,Tags,Summary,Reporter,Created,Updated,Resolved,Type,State,Fix versions,Description
APP-1,App,,Leak,b,"Wednesday, October 7, 2026 8:41:00 PM MSK",,"Thursday, October 8, 2026 1:00:00 AM MSK",Bug,Verified,"1.0, 1.1",It leaks
APP-2,App,,Again,b,,,,Bug,Can't Reproduce,Unscheduled,
APP-3,App,,Later,b,,,,Bug,Submitted,Unscheduled,
`,
		"Azure Boards": `ID,Work Item Type,Title 1,Title 2,State,Reason,Created Date,Closed Date,Repro Steps,Description,Target Release
"1","Bug",,"Leak","Closed","Verified","10/7/2026 8:41:00 PM","10/18/2026 1:00:00 AM","<div>It leaks</div>",,"1.0; 1.1"
"2","Bug","Again",,"Closed","As Designed",,,,,
"3","Bug","Later",,"Committed","Commitment made by the team",,,,,
`,
		"Redmine": `#,Project,Tracker,Parent task,Status,Subject,Author,Target version,Spent time,Created,Closed,Description
1,App,Bug,"",Closed,Leak,B,1.0 / 1.1,0.00,10/07/2026 08:41 PM,10/18/2026 01:00 AM,It leaks
2,App,Bug,1,Rejected,Again,B,"",0.00,,,
3,App,Bug,"",New,Later,B,"",0.00,,10/18/2026 01:00 AM,
`,
		"Bugzilla": `"Bug ID","Product","Status","Resolution","Summary","Opened","Version","Target Milestone","Description"
1,"App","VERIFIED","FIXED","Leak","2026-10-07 20:41:00","0.9","1.0
1.1","It leaks"
2,"App","RESOLVED","WORKSFORME","Again",,"unspecified","---",
3,"App","UNCONFIRMED"," ---","Later",,"0.9","---",
`,
	} {
		wantThreeOutcomes(t, name, text)
	}
}

//nolint:misspell // other languages
func TestJirasLanguagesNeedNoFlag(t *testing.T) {
	for header, words := range map[string]string{
		"요약,이슈 키,상태,해결,만듦,설명,수정 버전,수정 버전":                                                                             "완료,완료,07/10월/26 8:41 오후,중복,해야 할 일,미해결",
		"要約,課題キー,ステータス,解決状況,作成日,説明,修正バージョン,修正バージョン":                                                                   "完了,修正済み,2026/10/07 20:41,対応しない,進行中,未解決",
		"概要,问题关键字,状态,解决结果,创建日期,描述,修复的版本,修复的版本":                                                                        "已关闭,完成,07/十月/26 8:41 下午,无法再次复现,待办,未解决",
		"Тема,Ключ проблемы,Статус,Решение,Создано,Описание,Исправить в версиях,Исправить в версиях":                  "Закрыт,Готово,07/окт/26 8:41 PM,Дубликат,В работе,",
		"Zusammenfassung,Vorgangsschlüssel,Status,Lösung,Erstellt,Beschreibung,Lösungsversion(en),Lösungsversion(en)": "Fertig,Fertig,07/Okt/26 8:41 PM,Wird nicht behoben,Zu erledigen,Nicht erledigt",
		"Résumé,Clé de ticket,État,Résolution,Création,Description,Version(s) corrigée(s),Version(s) corrigée(s)":     "Terminé(e),Terminé,07/oct./26 8:41 PM,Doublon,À faire,Non résolu",
		"Resumen,Clave de incidencia,Estado,Resolución,Creada,Descripción,Versiones corregidas,Versiones corregidas":  "Finalizada,Listo,07/oct/26 8:41 p. m.,No se hará,En curso,Sin resolver",
		"Resumo,Chave da item,Status,Resolução,Criado,Descrição,Versões corrigidas,Versões corrigidas":                "Concluído,,07/out/26 8:41 PM,Duplicado,A fazer,",
	} {
		w := strings.Split(words, ",")
		wantThreeOutcomes(t, header, fmt.Sprintf("%s\nLeak,APP-1,%s,%s,%s,It leaks,1.0,1.1\nAgain,APP-2,%[2]s,%[5]s,,,,\nLater,APP-3,%s,%s,,,,\n",
			header, w[0], w[1], w[2], w[3], w[4], w[5]))
	}
}

func wantThreeOutcomes(t *testing.T, name, text string) {
	t.Helper()
	result := read(t, text, inUTC)
	for at, want := range []issues.Outcome{issues.Fixed, issues.Declined, issues.Open} {
		if got := result.Issues[at]; got.Key.Number() != at+1 || got.Title == "" || got.Outcome() != want || at > 0 && len(got.FixVersions) > 0 {
			t.Errorf("%s: got %s", name, asJSON(got))
		}
	}
	if got := result.Issues[0]; fmt.Sprint(got.Created.Format(time.DateTime), got.FixVersions, got.Body) != "2026-10-07 20:41:00[1.0 1.1]It leaks" {
		t.Errorf("%s: got %s", name, asJSON(got))
	}
	if notes := strings.Join(result.Notes, "\n"); strings.Contains(notes, "were read") || strings.Contains(notes, "counts as open") {
		t.Errorf("%s: %s", name, notes)
	}
}

func TestColumnsThatWereNotPlacedAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"Key,Title,Owner,Lane\nA-1,A,b,Done\n":                          `no states were read, which an audit needs; if they are under "Lane", import it again with --column "status=Lane"`,
		"Key,Title,Owner,Lane\nA-1,A,b,Valmis\n":                        `no states were read, which an audit needs; if they are under "Owner" or "Lane"`,
		"Key,Title,Status,Verdict\nA-1,A,Closed,Won't fix\n":            `no resolutions were read, which an audit needs; if they are under "Verdict"`,
		"Key,Title,Status,Points,Train\nA-1,A,Done,3.0,1.2\n":           `no versions were read, which an audit needs; if they are under "Train",`,
		"Key,Title,Status,Fix versions,Release\nA-1,A,Done,,Autumn\n":   `no versions were read, which an audit needs; if they are under "Release"`,
		"Key,Title,Status,Milestone,Release\nA-1,A,Done,Sprint 4,1.2\n": `the versions were read from "Milestone"; if they are under "Release"`,
		"Key,Title,Status\nA-1,A,Valmis\nA-2,B,Open\n":                  `the state "Valmis" counts as open`,
	} {
		if notes := read(t, text, inUTC).Notes; !strings.HasPrefix(notes[0], want) {
			t.Errorf("%q: got %q", text, notes)
		}
	}
}

// Wherever a table is cut inside its last row, it is refused or that row has all that an audit goes by.
func TestACutNeverLosesAStateOrAVersion(t *testing.T) {
	for _, text := range []string{
		"Key,Title,Status,Fix versions\nAPP-1,A,Done,1.10\nAPP-22,B,Done,1.10\n",
		"Key,Title,Fix versions,Status\nAPP-1,A,1.10,Done\nAPP-22,B,1.10,Done\n",
		"Key,Title,Status,Fix versions,Notes\nAPP-1,A,Done,1.9,a\nAPP-22,B,Done,\"1.10, 2.0\",b\n",
	} {
		want := asJSON(read(t, text, inUTC).Issues)
		for end := strings.Index(text, "APP-22") + 1; end < len(text); end++ {
			if got, err := Read(strings.NewReader(text[:end]), inUTC); err == nil && asJSON(got.Issues) != want {
				t.Errorf("%q is read as %s", text[:end], asJSON(got.Issues))
			}
		}
		read(t, strings.TrimSpace(text), inUTC)
	}
	read(t, "Key,Title,Status,Fix versions\nAPP-1,A,Done,1.0\nAPP-2,B,Open\n", inUTC)
	read(t, "Key,Title,Status,Fix versions\nAPP-1,A,Done,1.0\nAPP-2,B,Open,", inUTC)
}

func TestVersionsAreKeptWholeOrRefused(t *testing.T) {
	table := func(count int) io.Reader {
		return strings.NewReader("Key,Title,Fix versions\nAPP-1,A," + strings.Repeat("1.0;", count-1) + "2.0\n")
	}
	if got := must(Read(table(211), inUTC)).Issues[0].FixVersions; len(got) != 211 || got[210] != "2.0" {
		t.Errorf("got %d versions", len(got))
	}
	if _, err := Read(table(limit.Names+1), inUTC); !errors.Is(err, limit.ErrExceeded) {
		t.Errorf("got %v", err)
	}
	for cell, want := range map[string]string{"1.0\r\nAutumn": "1.0|Autumn", "core 1.0, web 2.1": "core 1.0|web 2.1", "May, 2024": "May, 2024", "1.0 beta": "1.0 beta"} {
		got := read(t, "Summary,Issue key,Issue id,Fix versions\nA,APP-1,7,\""+cell+"\"\n", inUTC).Issues[0].FixVersions
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q", cell, got)
		}
	}
}

func TestATimeWithNoZoneIsKnownToTheDay(t *testing.T) {
	for date, want := range map[string][2]bool{ // without and with --timezone
		"2024-03-02 15:45": {true, false}, "2024-03-02 15:45 CST": {true, false}, "2024-03-02": {true, true},
		"2024-03-02 15:45 +0900": {}, "2024-03-02T15:45:00Z": {}, "1709337600": {},
	} {
		for at, options := range []Options{{}, inUTC} {
			store := must(issues.OpenStore(t.TempDir()))
			for _, text := range []string{"Key,Title,Resolved\nAPP-1,A," + date, `{"key":"APP-1","title":"B"}`} {
				must(store.Put(t.Context(), read(t, text, options).Issues))
				if got := must(store.Get("APP-1")).DayOnly; got != want[at] {
					t.Errorf("%q in %v: got %v", text, options.Zone, got)
				}
			}
			_ = store.Close()
		}
	}
}
