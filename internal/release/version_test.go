package release

import (
	"cmp"
	"fmt"
	"testing"
)

func TestParse(t *testing.T) {
	for name, want := range map[string]string{
		"v2.4.0": "{[2 4]  }", "2.4": "{[2 4]  }", "Release 2.4.0.Final": "{[2 4]  }", "v2.4.0+build.7": "{[2 4]  }", "v7": "{[7]  }",
		"GROOVY_2_4_8": "{[2 4 8]  groovy}", "GROOVY_2_5_0_BETA_1": "{[2 5] beta1 groovy}", "rel/app-3.5.1": "{[3 5 1]  app}",
		"release-3.6.2-0": "{[3 6 2] 0 }", "log4j-2.17.1": "{[2 17 1]  log-4-j}", "app-1-2-3": "{[1 2 3]  app}", "“1.4.0-rc3”": "{[1 4] rc3 }",
		"2.8.2 - Bugfix": "{[2 8 2]  }", "2.0 beta 2": "{[2] beta2 }", "Alloy 1.4.0": "{[1 4]  alloy}", "0.9.0-incubating": "{[0 9]  }",
		"4.1.x": "", "5.x": "", "Backlog": "", "Sprint 12": "", "": "",
	} {
		if v, ok := Parse(name); ok != (want != "") || ok && fmt.Sprint(v) != want {
			t.Errorf("%q: got %v %v, want %s", name, v, ok, want)
		}
	}
}

func TestVersionOrder(t *testing.T) {
	ordered := []string{"1.9", "1.10-alpha", "1.10-alpha2", "1.10-beta-1", "1.10-rc2", "1.10-RC10", "1.10", "1.10.1-0", "1.10.1", "2"}
	for i, a := range ordered {
		for j, b := range ordered {
			first, _ := Parse(a)
			second, _ := Parse(b)
			if got := first.Compare(second); got != cmp.Compare(i, j) {
				t.Errorf("%s against %s is %d", a, b, got)
			}
		}
	}
}

func FuzzOrder(f *testing.F) {
	f.Add("v1.2.0-rc1", "APP_1_2")
	f.Fuzz(func(t *testing.T, a, b string) {
		first, _ := Parse(a)
		second, _ := Parse(b)
		if first.Compare(second) != -second.Compare(first) || first.Compare(first.Release()) > 0 {
			t.Errorf("%v and %v are in no order", first, second)
		}
	})
}
