package faketracker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// giteaProcess is the real Gitea that the tests of one package share.
type giteaProcess struct {
	site             *url.URL
	dir              string
	token, readToken string
	web              *exec.Cmd
	repositories     atomic.Int32
}

var gitea struct {
	once    sync.Once
	process giteaProcess
	err     error
}

// It listens on loopback alone, and calls nobody.
const giteaSettings = `RUN_USER = %s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

// runningGitea starts the server at its first call, or skips the test.
func runningGitea(t testing.TB) *giteaProcess {
	program, err := exec.LookPath(cmp.Or(os.Getenv("EASYLINK_GITEA"), "gitea"))
	if err != nil {
		t.Skip("Gitea is not installed; put it on the path, or name it in EASYLINK_GITEA")
	}
	if gitea.once.Do(func() { gitea.err = gitea.process.start(program) }); gitea.err != nil {
		t.Fatal(gitea.err)
	}
	return &gitea.process
}

// StopGitea ends the real Gitea, if a test has started it.
func StopGitea() {
	if g := &gitea.process; g.dir != "" {
		if g.web != nil && g.web.Process != nil {
			_, _ = g.web.Process.Kill(), g.web.Wait()
		}
		_ = os.RemoveAll(g.dir)
		gitea.once, gitea.process = sync.Once{}, giteaProcess{}
	}
}

func (g *giteaProcess) start(installed string) (err error) {
	if g.dir, err = os.MkdirTemp("", "gitea-"); err != nil {
		return err
	}
	free := httptest.NewServer(nil)
	free.Close()
	g.site, _ = url.Parse(free.URL)
	runAs, attributes, err := unprivileged()
	if err != nil {
		return err
	}
	// That user may not reach the folder where it is installed.
	program, settings := filepath.Join(g.dir, "gitea"), filepath.Join(g.dir, "app.ini")
	if os.Link(installed, program) != nil {
		data, err := os.ReadFile(installed)
		if err := cmp.Or(err, os.WriteFile(program, data, 0o755)); err != nil {
			return err
		}
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, append([]string{"--work-path", g.dir, "--config", settings}, args...)...)
		cmd.Dir, cmd.SysProcAttr, cmd.Env = g.dir, attributes, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.dir, "USER=" + runAs}
		return cmd
	}
	run := func(cmd *exec.Cmd) (token string) {
		out, failure := cmd.CombinedOutput()
		if failure != nil && err == nil {
			err = fmt.Errorf("%s: %w: %s", cmd, failure, out)
		}
		return regexp.MustCompile(`[0-9a-f]{40}`).FindString(string(out))
	}
	err = os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, runAs, g.site.Port(), g.site), 0o600)
	err = cmp.Or(err, handOver(attributes, g.dir, settings))
	run(command("migrate"))
	g.token = run(command("admin", "user", "create", "--username", account, "--random-password", "--email", User, "--must-change-password=false", "--access-token"))
	g.readToken = run(command("admin", "user", "generate-access-token", "--username", account, "--token-name", "read", "--scopes", "read:issue,read:repository"))
	if g.web = command("web"); err == nil {
		err = g.web.Start()
	}
	for deadline := time.Now().Add(2 * time.Minute); err == nil && g.call("GET", "/version", nil, nil) != nil; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("the real Gitea did not start")
		}
	}
	return err
}

// call makes a request as the account.
func (g *giteaProcess) call(method, path string, body, out any) error {
	payload, _ := json.Marshal(body)
	request, err := http.NewRequest(method, g.site.String()+"/api/v1"+path, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"token " + g.token}, "Content-Type": {"application/json"}}
	resp, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode >= http.StatusMultipleChoices {
		return errors.Join(fmt.Errorf("%s %s: %s: %s", method, path, resp.Status, answer), err)
	}
	if out == nil {
		return nil
	}
	return json.Unmarshal(answer, out)
}
