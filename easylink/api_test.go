package easylink_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/easylink"
)

// A type of an internal package could not be named by another module, and its methods would become promises.
func TestEveryTypeInTheAPIIsPublic(t *testing.T) {
	seen := map[reflect.Type]bool{reflect.TypeFor[easylink.FindingKind](): true} // an alias names it
	var visit func(path string, at reflect.Type)
	visit = func(path string, at reflect.Type) {
		if seen[at] {
			return
		}
		seen[at] = true
		if strings.Contains(at.PkgPath(), "/internal/") {
			t.Errorf("%s is %s", path, at)
			return
		}
		switch at.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(path, at.Elem())
		case reflect.Func:
			for _, part := range slices.AppendSeq(slices.Collect(at.Ins()), at.Outs()) {
				visit(path, part)
			}
		case reflect.Struct:
			for field := range at.Fields() {
				if field.IsExported() {
					visit(path+"."+field.Name, field.Type)
				}
			}
		}
		if strings.Contains(at.String(), "easylink.") {
			for method := range at.Methods() {
				visit(path+"."+method.Name, method.Type)
			}
		}
	}
	for name, function := range map[string]any{"Open": easylink.Open, "Bench": easylink.Bench, "Train": easylink.Train} {
		visit(name, reflect.TypeOf(function))
	}
}
