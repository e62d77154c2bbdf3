package git_test

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/e2e/platforms/system"
)

// serve offers the repository over HTTP to the user "ann" with the password "opens".
func (r *repository) serve() string {
	system.SkipUnderWine(r.t, "git that speaks HTTP")
	r.t.Setenv("no_proxy", "*")
	backend := &cgi.Handler{
		Path: filepath.Join(r.git("", "--exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + r.dir, "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if user, password, _ := request.BasicAuth(); user != "ann" || password != "opens" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	r.t.Cleanup(server.Close)
	return server.URL + "/.git"
}

// fetches reports whether a new client gets the repository's files.
func fetches(cache, project, address string) bool {
	client := &git.Client{Cache: cache, Project: project}
	defer client.Close()
	remote, _ := git.ParseRemote(address)
	revision, err := client.Resolve(remote, "")
	if err != nil {
		return false
	}
	client.Forget(revision.Commit, ".")
	_, diags := client.Tree(remote, revision.Commit, ".", "label")
	return diags == nil
}

func TestSettingsForTheProjectApply(t *testing.T) {
	r, client := newRepository(t)
	r.commit("100644", "a", "1")
	address := r.serve()
	work := t.TempDir()
	project, included := filepath.Join(work, "project"), filepath.Join(work, "settings")
	if err := os.Mkdir(project, 0o755); err != nil {
		t.Fatal(err)
	}
	r.git("", "config", "--file", included, "credential.helper", "!echo username=ann; echo password=opens; true")
	r.git("", "config", "--global", "includeIf.gitdir:"+filepath.ToSlash(work)+"/.path", included)
	if !fetches(client.Cache, project, address) {
		t.Error("the project's credential helper was not used")
	}
	if fetches(client.Cache, t.TempDir(), address) {
		t.Error("another project got the credentials")
	}
	if entries, _ := os.ReadDir(project); len(entries) > 0 {
		t.Errorf("the project now has %v", entries)
	}
}

func TestAUsersNameIsRemembered(t *testing.T) {
	r, client := newRepository(t)
	r.commit("100644", "a", "1")
	address := r.serve()
	r.git("", "config", "--global", "credential.helper", "!grep -q username=ann && echo password=opens; true")
	if fetches(client.Cache, "", address) {
		t.Fatal("the helper answered without a name")
	}
	if !fetches(client.Cache, "", strings.Replace(address, "//", "//ann@", 1)) || !fetches(client.Cache, "", address) {
		t.Error("the name did not reach the helper both times")
	}
	token, _ := git.ParseRemote("https://" + strings.Repeat("t", 20) + "@example.com/a/b")
	if !token.HasCredentials() {
		t.Error("a token was taken for a name")
	}
}

func TestBothKindsOfHash(t *testing.T) {
	for format, usersDefault := range map[string]string{"sha1": "sha256", "sha256": "sha1"} {
		t.Setenv("GIT_DEFAULT_HASH", format)
		r, client := newRepository(t)
		first := r.commit("100644", "a", "1")
		r.commit()
		t.Setenv("GIT_DEFAULT_HASH", usersDefault)
		revision, err := client.Resolve(r.remote, first[:8])
		if _, diags := client.Tree(r.remote, revision.Commit, ".", "label"); revision.Commit != first || diags != nil {
			t.Errorf("%s: got %v, want %s: %v, %v", format, revision, first, err, diags)
		}
	}
}
