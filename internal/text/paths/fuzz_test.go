package paths

import "testing"

func FuzzEveryPathHasAKind(f *testing.F) {
	f.Add("src/test/java/InspectorTest.java")
	f.Add("./vendor//.é")
	f.Fuzz(func(t *testing.T, path string) {
		if kind := KindOf(path); kind < Source || kind > Generated {
			t.Errorf("got %v", kind)
		}
	})
}
