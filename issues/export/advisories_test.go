package export

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
	"github.com/git-easylink/git-easylink/issues/osv"
)

const (
	advisoryJSON = `{"id": "PYSEC-2024-7", "modified": "2024-03-02T10:00:00Z", "aliases": ["CVE-2024-1001"], "details": "Shop is a store. Sessions leak. Upgrade.",
 "affected": [{"package": {"ecosystem": "PyPI", "name": "shop"}, "ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "1.10"}]}]}]}`
	advisoryYAML = `# A comment.
id: PYSEC-2024-7
modified: 2024-03-02T10:00:00Z
aliases: [CVE-2024-1001]
details: Shop is a store. Sessions leak. Upgrade.
affected:
- package: {ecosystem: PyPI, name: shop}
  ranges:
  - type: ECOSYSTEM
    events:
    - introduced: 0
    - fixed: 1.10
`
)

var inShop = Options{Project: osv.Project{Remotes: []forge.Remote{forge.Parse("git@github.com:acme/shop.git")}, Repository: "acme/shop"}}

func zipped(files map[string]string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(must(w.Create(name)).Write([]byte(files[name])))
	}
	must(0, w.Close())
	return out.String()
}

func TestEachFormOfAnAdvisory(t *testing.T) {
	const want = `[{"key":"PYSEC-2024-7","title":"Sessions leak","body":"Shop is a store. Sessions leak. Upgrade.","updated":"2024-03-02T10:00:00Z","status":"Fixed",` +
		`"type":"Advisory","components":["shop"],"fix_versions":["1.10"],"url":"https://osv.dev/vulnerability/PYSEC-2024-7","old_keys":["CVE-2024-1001"]}]`
	for form, text := range map[string]string{
		"JSON": advisoryJSON, "a list": "[" + advisoryJSON + "]", "a query's answer": `{"vulns": [` + advisoryJSON + `]}`, "gzip": gzipped(advisoryJSON),
		"YAML": advisoryYAML, "YAML from Windows": "\ufeff---\r\n" + strings.ReplaceAll(advisoryYAML, "\n", "\r\n"), "YAML in gzip": gzipped(advisoryYAML),
		"zip":         zipped(map[string]string{"a/PYSEC-2024-7.json": advisoryJSON, "README.md": "Hello", "package.json": `{"name": "db"}`, "ci.yml": "on: push"}),
		"zip in gzip": gzipped(zipped(map[string]string{"PYSEC-2024-7.yaml.gz": gzipped(advisoryYAML), "__MACOSX/._PYSEC-2024-7.json": "\x00"})),
	} {
		if result := read(t, text, inShop); asJSON(result.Advisories) != want || result.Issues != nil || result.Notes != nil {
			t.Errorf("%s gives %s and %q", form, asJSON(result.Advisories), result.Notes)
		}
	}
}

func ecosystem() map[string]string {
	files := map[string]string{"GO-2024-0009.json": `{"id": "GO-2024-0009", "modified": `}
	for i, r := range [][2]string{
		{"acme.io/store", ""}, // only the next ties it to the remote
		{"acme.io/store", `{"type": "FIX", "url": "https://github.com/acme/shop/commit/3f9c2ab"}`},
		{"github.com/acme/shop/v2", ""},
		{"github.com/acme/shop-plugins", ""},
		{"shop", `{"type": "PACKAGE", "url": "https://github.com/rival/shop"}`},
		{"other.io/tool", `{"type": "WEB", "url": "https://github.com/acme/shop/issues/4"}`},
	} {
		id := fmt.Sprintf("GO-2024-%04d", i+1)
		files[id+".json"] = fmt.Sprintf(`{"id": %q, "affected": [{"package": {"ecosystem": "Go", "name": %q}}], "references": [%s]}`, id, r[0], r[1])
	}
	return files
}

func TestAnArchiveGivesOnlyOurAdvisories(t *testing.T) {
	folder := t.TempDir()
	for name, text := range ecosystem() {
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	byPackage := Options{Project: osv.Project{Packages: []string{"Other.io/tool"}, Remotes: inShop.Project.Remotes}}
	for want, options := range map[string]Options{"[GO-2024-0001 GO-2024-0002 GO-2024-0003] left out 3": inShop, "[GO-2024-0006] left out 5": byPackage} {
		for _, file := range []File{{Name: folder}, {Name: "all.zip", Reader: strings.NewReader(zipped(ecosystem()))}} {
			var result Result
			must(0, result.ReadFile(t.Context(), file, options))
			var keys []issues.Key
			for _, advisory := range result.Advisories {
				keys = append(keys, advisory.Key)
			}
			slices.Sort(keys)
			if len(result.Notes) != 2 || !strings.Contains(result.Notes[0], "GO-2024-0009.json") ||
				!strings.HasPrefix(fmt.Sprint(slices.Compact(keys), " ", result.Notes[1]), want) {
				t.Errorf("%s gives %v and %q, want %s", file.Name, keys, result.Notes, want)
			}
		}
	}
}

func TestBadAdvisoriesAreNamed(t *testing.T) {
	laughs := "id: GO-2024-1\naffected: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 20 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for text, want := range map[string]string{
		advisoryJSON + "\n" + `{"id": "GO-2024-2", "modified": "soon"}`:            `line 3: "GO-2024-2": "modified" is "soon"`,
		`{"id": "GO-2024-2", "aliases": "CVE-2024-1"}`:                             `"GO-2024-2": the field`,
		`{"modified": "2024-03-02T10:00:00Z", "affected": []}`:                     `has no "id"`,
		`{"id": "APP-12", "modified": "2024-03-02T10:00:00Z"}`:                     `"APP-12": that is no advisory's id`,
		advisoryYAML + "  - [":                                                     "broken YAML: line",
		advisoryYAML + "x: " + strings.Repeat("[", 500) + strings.Repeat("]", 500): "nested past the limit",
		advisoryYAML + strings.Repeat("# more\n", osv.MaxYAML/7):                   "YAML is past the limit of 2 MB",
		laughs + "aliases: *a20":                                                   "broken YAML",
		zipped(ecosystem()):                                                        "give --package NAME",
		zipped(ecosystem())[:300]:                                                  "cut off or damaged",
		zipped(map[string]string{"xl/workbook.xml": "<workbook/>"}):                "save the sheet as CSV",
		zipped(map[string]string{"a.json": zipped(ecosystem())}):                   "a.json: it is a workbook",
	} {
		if _, err := Read(strings.NewReader(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %s", text, err, want)
		}
	}
}
