package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

// HTML prints one page that needs nothing else. Its policy lets it load nothing, and run only its own script.
func (d Audit) HTML(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"line": term.Line, "chance": term.Chance, "short": short, "byline": byline, "command": linkCommand,
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Audit
		Policy string
		Style  template.CSS
		Script template.JS
	}{
		d, fmt.Sprintf("default-src 'none'; base-uri 'none'; style-src %s; script-src %s", policyHash(pageCSS), policyHash(pageJS)),
		template.CSS(pageCSS), template.JS(pageJS),
	})
}

func policyHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
