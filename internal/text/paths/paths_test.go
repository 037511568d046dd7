package paths

import (
	"strings"
	"testing"
)

func TestAPathsKindGoesByWholeWords(t *testing.T) {
	for want, files := range map[Kind]string{
		Source: "latest.go Inspector.java src/contest/attestation.c api/PodSpec.java spec.go docker/run.sh src/History.java news.go a",
		Test: "pool_test.go src/test/java/Pool.java PoolTest.java TestPool.java XMLTests.cs test_pool.py web/__tests__/a.js " +
			"a.spec.ts spec/a_spec.rb unit-tests/pom.xml testdata/README.md AMQ7118Test.java",
		Docs:      "README docs/conf.py guide.adoc src/site/index.xml",
		Build:     "pom.xml core/build.gradle .github/workflows/ci.yml CMakeLists.txt go.mod web/.eslintrc",
		Changelog: "CHANGES.txt docs/changelog.md NEWS RELEASE-NOTES.html",
		Generated: "vendor/a/b.go go.sum yarn.lock app.min.js api.pb.go logo.PNG test/node_modules/a.js",
	} {
		for file := range strings.FieldsSeq(files) {
			if got := KindOf(file); got != want {
				t.Errorf("%s is of kind %d, want %d", file, got, want)
			}
		}
	}
}
