package versions

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

func (v Version) spell() string {
	text := strings.ReplaceAll(strings.Trim(fmt.Sprint(v.Numbers), "[]"), " ", ".")
	for _, part := range [][2]string{{" pre=", v.Pre}, {" post=", v.Post}, {" of=", v.Product}, {" label=", v.Label}} {
		if part[1] != "" {
			text += part[0] + part[1]
		}
	}
	return text
}

func TestParse(t *testing.T) {
	for name, want := range map[string]string{
		"v2.4.0": "2.4", "2.4": "2.4", "Release 2.4.0.Final": "2.4", "v7": "7", "0.9.0-incubating": "0.9", "r2024": "2024",
		"GROOVY_2_4_8": "2.4.8 of=groovy", "GROOVY_2_5_0_BETA_1": "2.5 pre=beta1 of=groovy", "rel/app-3.5.1": "3.5.1 of=app",
		"release-3.6.2-0": "3.6.2 pre=0", "log4j-2.17.1": "2.17.1 of=log-4-j", "app-1-2-3": "1.2.3 of=app", "“1.4.0-rc3”": "1.4 pre=rc3",
		"2.8.2 - Bugfix": "2.8.2 label=bugfix", "2.8.2 - Hotfix": "2.8.2 label=hotfix", "2.0 beta 2": "2 pre=beta2", "Alloy 1.4.0": "1.4 of=alloy",
		"1.2.0-hotfix1": "1.2 post=hotfix1", "1.2.0 Hotfix 1": "1.2 post=hotfix1", "1.2.0.post1": "1.2 post=post1", "1.2.0+2": "1.2 post=2",
		"OpenSSL_1_1_1m": "1.1.1 post=m of=openssl", "1.0b1": "1 pre=b1", "9.3p2": "9.3 post=p2", "v2.4.0+build.7": "2.4 post=build7",
		"@acme/api@1.2.0": "1.2 of=acme-api", "sdk/s3/v1.2.0": "1.2 of=sdk-s-3", "oauth2@3": "3 of=oauth-2",
		"v20240201": "2024.2.1", "2024-02-01": "2024.2.1", "2024.02.01": "2024.2.1", "20240201.2": "2024.2.1.2", "2024-02-01.2": "2024.2.1.2",
		"202402": "2024.2", "February 2024": "2024.2", "Release 1 Feb 2024": "2024.2.1", "app-20240201": "2024.2.1 of=app", "2024-rc1": "2024 pre=rc1",
		"sprint-42": "42 of=sprint", "Sprint 42 - Checkout": "42 of=sprint label=checkout", "2013 Sprint 12": "2013.12 of=sprint", "Q1 2024": "2024.1 of=q",
		"4.1.x": "", "5.x": "", "Backlog": "", "": "", "3rd party": "", "1.12345678901": "",
	} {
		if v, _ := parse(name); v.spell() != want {
			t.Errorf("%q: got %q, want %q", name, v.spell(), want)
		}
	}
	if _, ok := Parse("Sprint 12"); ok {
		t.Error("a sprint's count cannot be compared with a version")
	}
}

func TestVersionOrder(t *testing.T) {
	ordered := strings.Fields("1.1.1 1.1.1a 1.1.1b 1.1.1za 1.9 1.10-alpha 1.10-alpha2 1.10-beta-1 1.10-rc2 1.10-RC10 1.10 1.10+2 1.10+10 " +
		"1.10-hotfix1 1.10-hotfix2 1.10.1-0 1.10.1 2 20240131 2024-02-01")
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
	f.Add("@a/b@20240201+7", "2024 sprint 3")
	f.Fuzz(func(t *testing.T, a, b string) {
		first, _ := parse(a)
		second, _ := parse(b)
		if first.Compare(second) != -second.Compare(first) || first.Compare(first.Release()) > 0 {
			t.Errorf("%v and %v are in no order", first, second)
		}
		tags := selectFrom(a + " " + b)
		tags.LineOfBranch(a)
		tags.ProductOf([]string{b})
		match := tags.Match([]string{a, b})
		match.TagOf(match.Read(a))
	})
}
