package cli

import (
	"os"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"git-easylink": Main})
}

// downloadSetting matches the variables that the model's download may depend on.
var downloadSetting = regexp.MustCompile(`^(HF_\w+|SSL_CERT_\w+|(?i:https_proxy|no_proxy))=`)

// TestScripts runs testdata/script against real git, with a private home and a fixed author and clock.
func TestScripts(t *testing.T) {
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("XDG_CACHE_HOME", cache) // the real model, downloaded once
			for _, variable := range os.Environ() {
				if downloadSetting.MatchString(variable) {
					env.Vars = append(env.Vars, variable)
				}
			}
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", env.WorkDir)
			setAuthor(env.Setenv, "A Dev")
			setClock(env.Setenv, "2024-03-01T09:00:00Z")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"as": func(ts *testscript.TestScript, _ bool, args []string) { setAuthor(ts.Setenv, args[0]) },
			"at": func(ts *testscript.TestScript, _ bool, args []string) { setClock(ts.Setenv, args[0]) },

			"llm":  serveLLM,
			"sent": checkSent,
		},
	})
}

func setAuthor(setenv func(key, value string), name string) {
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		setenv(role+"_NAME", name)
		setenv(role+"_EMAIL", "dev@example.org")
	}
}

func setClock(setenv func(key, value string), date string) {
	setenv("GIT_AUTHOR_DATE", date)
	setenv("GIT_COMMITTER_DATE", date)
}
