package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"reflect"
	"strings"
	"text/template"
	"time"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

// Template is a user's Go template for release notes.
type Template struct{ parsed *template.Template }

const templateHelp = "a template sees the fields that notes --json prints"

// ParseTemplate reads a template. The name is for errors.
func ParseTemplate(name, text string) (Template, error) {
	parsed, err := template.New(name).Option("missingkey=error").Funcs(template.FuncMap{
		"markdown": markdownTitle, "short": short, "upper": strings.ToUpper, "lower": strings.ToLower,
		"join": func(separator string, list []any) string {
			return strings.Join(each(list, func(item any) string { return fmt.Sprint(item) }), separator)
		},
	}).Parse(text)
	if err != nil {
		return Template{}, fmt.Errorf("%w; the syntax is that of Go's text/template, with the functions markdown, short, join, upper and lower", err)
	}
	return Template{parsed}, nil
}

// Execute prints nothing if the template fails.
func (t Template) Execute(w io.Writer, notes Notes) error {
	var out bytes.Buffer
	if err := t.parsed.Execute(&out, templateData(reflect.ValueOf(notes.Notes))); err != nil {
		return fmt.Errorf("%w; %s", err, templateHelp)
	}
	_, err := out.WriteTo(w)
	return err
}

// templateData makes a value's fields known by their names in JSON and in Go, and its texts single lines that drive no terminal.
func templateData(v reflect.Value) any {
	if date, ok := v.Interface().(time.Time); ok {
		return date
	}
	fields := map[string]any{}
	switch v.Kind() {
	case reflect.String:
		return term.Line(v.String())
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return templateData(v.Elem())
	case reflect.Slice:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = templateData(v.Index(i))
		}
		return list
	case reflect.Map:
		for key, value := range v.Seq2() {
			fields[key.String()] = templateData(value)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" {
				data := templateData(value)
				fields[field.Name], fields[cmp.Or(name, field.Name)] = data, data
			}
		}
	default:
		return v.Interface()
	}
	return fields
}

func each[A, B any](list []A, convert func(A) B) (converted []B) {
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}
