package patch

import "testing"

func FuzzARevertIsTheNegativeOfItsChange(f *testing.F) {
	f.Add("a\n}\n  b\n\nc", "a\nc\r\n}\nb\nb\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		var change, revert file
		change.setLines(hashLines([]byte(before)), hashLines([]byte(after)))
		revert.setLines(hashLines([]byte(after)), hashLines([]byte(before)))
		if size := change.lines.size(); change.lines.shared(revert.lines, -1) != size || revert.lines.size() != size || before == after && size > 0 {
			t.Errorf("the change is %v, and its revert %v", change.lines, revert.lines)
		}
	})
}
