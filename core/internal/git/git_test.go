package git_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/e2e/platforms/system"
)

type repository struct {
	t      *testing.T
	dir    string
	remote git.Remote
}

func newRepository(t *testing.T) (*repository, *git.Client) {
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config"))
	r := &repository{t: t, dir: t.TempDir()}
	r.remote, _ = git.ParseRemote("file://" + filepath.ToSlash(r.dir))
	r.git("", "init", "-q", "-b", "main")
	r.git("", "config", "--global", "user.name", "test")
	r.git("", "config", "--global", "user.email", "test@example.com")
	client := &git.Client{Cache: t.TempDir()}
	t.Cleanup(client.Close)
	return r, client
}

func (r *repository) git(stdin string, args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin = r.dir, strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %s", args, out)
	}
	return strings.TrimSpace(string(out))
}

// commit takes a mode, a path and a content for each file.
func (r *repository) commit(files ...string) string {
	for f := range slices.Chunk(files, 3) {
		r.git("", "update-index", "--add", "--cacheinfo", f[0]+","+r.git(f[2], "hash-object", "-w", "--stdin")+","+f[1])
	}
	r.git("", "commit", "-q", "--allow-empty", "-m", "change")
	return r.git("", "rev-parse", "HEAD")
}

func TestFilesComeFromObjects(t *testing.T) {
	r, client := newRepository(t)
	commit := r.commit("100644", ".gitattributes", "* text eol=crlf export-ignore\n", "100755", "kit/run.sh", "true\n",
		"100644", "kit/empty", "", "120000", "kit/link.sh", "run.sh")
	r.git("", "config", "--global", "core.autocrlf", "true")
	t.Setenv("GIT_DIR", t.TempDir()) // as in a hook of git
	var progress bytes.Buffer
	client.Progress = &progress
	for _, how := range []string{"fetched", "from the cache"} {
		files, diags := client.Tree(r.remote, commit, "kit", "label")
		if diags != nil || !slices.Equal(files.Paths(), []string{"empty", "link.sh", "run.sh"}) {
			t.Fatalf("%s: %v", how, diags)
		}
		for _, f := range files.Files[1:] {
			if data, err := f.Read(); string(data) != "true\n" || !f.Executable {
				t.Errorf("%s: %s is %q, executable %t, %v", how, f.Path, data, f.Executable, err)
			}
		}
		if err := os.RemoveAll(r.dir); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.Contains(progress.String(), "%") {
		t.Errorf("no progress was shown: %q", &progress)
	}
}

func TestRefs(t *testing.T) {
	r, client := newRepository(t)
	first := r.commit("100644", "a", "1")
	r.git("", "tag", "-a", "-m", "first", "v1.9.0")
	r.git("", "tag", "own/v3.0.0")
	untagged := r.commit()
	last := r.commit("120000", "out", "../secret")
	r.git("", "tag", "v1.10.0")
	for ref, want := range map[string]string{
		"": last, "main": last, "v1.9.0": first, untagged[:8]: untagged, untagged: untagged,
	} {
		if got, err := client.Resolve(r.remote, ref); got.Commit != want {
			t.Errorf("%q is %v, want %s: %v", ref, got, want, err)
		}
	}
	for ref, want := range map[string]string{
		"mian": `Did you mean "main"`, "--upload-pack=x": "not a valid ref", "abcdef012": "no tag, branch or commit",
	} {
		if _, err := client.Resolve(r.remote, ref); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", ref, err, want)
		}
	}
	for name, want := range map[string]string{"other": "v1.10.0", "own": "own/v3.0.0"} {
		if tags, err := client.Versions(r.remote, name); err != nil || tags[0].Ref != want {
			t.Errorf("the versions of %s are %v: %v", name, tags, err)
		}
	}
	// The first protocol gives no commit that is not a tip.
	r.git("", "config", "--global", "protocol.version", "0")
	for want, place := range map[string]struct{ commit, dir string }{
		"":               {untagged, "."},
		"leaves the kit": {last, "."},
		"no folder b":    {first, "b"},
		"has no commit":  {strings.Repeat("1", 40), "."},
	} {
		_, diags := client.Tree(r.remote, place.commit, place.dir, "label")
		if !strings.Contains(diags.Error(), want) || want == "" && diags != nil {
			t.Errorf("got %v, want %q", diags, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:secret@example.com/a/b.git":   "https://example.com/a/b.git",
		"git+https://secret@example.com/a/b":      "https://example.com/a/b",
		"https://example.com/a/b?token=secret":    "https://example.com/a/b",
		"ssh://git:secret@example.com:22/a/b.git": "ssh://git@example.com:22/a/b.git",
		"git@example.com:a/b.git":                 "git@example.com:a/b.git",
		"https://me:sec/ret@example.com/a/b":      "",
		"https://me:12/secret@example.com/a/b":    "",
		"me:secret@example.com/a/b":               "",
		"--upload-pack=x:y":                       "",
		"ssh://-oOption=x/a":                      "",
		"git@-oOption=x:a":                        "",
		"ext::sh -c true":                         "",
		"ftp://example.com/a":                     "",
	} {
		remote, err := git.ParseRemote(address)
		leaks := err != nil && strings.Contains(err.Error(), "ret")
		if remote.String() != want || (err == nil) != (want != "") || leaks {
			t.Errorf("%s is %q, want %q: %v", address, remote, want, err)
		}
	}
}

func TestCredentialsReachOnlyTheServer(t *testing.T) {
	system.SkipUnderWine(t, "git that speaks HTTP")
	_, client := newRepository(t)
	passwords := make(chan string, 16)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, ok := r.BasicAuth(); ok {
			passwords <- password
			http.Error(w, "no access for "+password, http.StatusForbidden)
			return
		}
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	t.Setenv("no_proxy", "*")
	remote, _ := git.ParseRemote(strings.Replace(server.URL, "//", "//me:hunter2@", 1) + "/a.git")
	_, err := client.Resolve(remote, "")
	if err == nil || strings.Contains(err.Error(), "hunter2") || len(passwords) == 0 || <-passwords != "hunter2" {
		t.Errorf("got %v", err)
	}
}
