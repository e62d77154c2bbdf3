package source

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/packaging"
)

// This file fetches a plugin that its marketplace offers as a zip file. The file's SHA-256 takes the place of a commit.

func (s *Sources) fetchArchive(o *Opened, plugin *packaging.Plugin, locked *Origin) (*tree.Tree, error) {
	address, err := url.Parse(plugin.Source.URL)
	if err != nil || address.Scheme != "https" {
		return nil, diag.Errorf("the archive of plugin %q has no address that starts with https://", plugin.Name).
			WithFix("Tell the marketplace's author.")
	}
	// The part after a question mark often grants access, so it is neither stored nor printed.
	shown := "https://" + address.Host + address.EscapedPath()
	wanted := strings.ToLower(plugin.Source.Sum)
	if locked != nil && locked.PluginSource == shown {
		wanted = locked.PluginCommit
	}
	data := s.cachedArchive(wanted)
	if data == nil {
		data, err = s.download(address, s.isOnThisMachine(o.Origin))
		if err != nil {
			return nil, diag.Errorf("cannot download plugin %q from %s: %v", plugin.Name, shown, err).
				WithFix("Try again, or download and unpack it yourself, and install that folder.")
		}
	}
	sum := digest.Exact(data)
	if wanted != "" && sum != wanted {
		return nil, diag.Errorf("%s has the SHA-256 %.12s, and %.12s was expected", shown, sum, wanted).
			WithFix("The file has changed. If you trust the change, run `kit update`, or have its entry corrected.")
	}
	s.keepArchive(sum, data)
	o.Origin.PluginSource, o.Origin.PluginCommit = shown, sum
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, diag.Errorf("%s is not a usable zip file: %v", shown, err).WithFix("Tell the marketplace's author.")
	}
	files, diags := git.ArchiveTree(archive, topOf(archive), plugin.Name)
	o.Diagnostics = diags
	if files == nil {
		return nil, diags
	}
	files.Name = plugin.Name
	return files, nil
}

// topOf returns the plugin's folder in an archive. Some authors pack that folder, and others what is in it.
func topOf(archive *zip.Reader) string {
	entries, _ := fs.ReadDir(archive, ".") // The scan reports a fault.
	var names []string
	for _, entry := range entries {
		if entry.Name() != "__MACOSX" {
			names = append(names, entry.Name())
		}
	}
	if len(names) != 1 || strings.HasPrefix(names[0], ".") || packaging.IsUsualFolder(names[0]) {
		return "."
	}
	if info, err := fs.Stat(archive, names[0]); err != nil || !info.IsDir() {
		return "."
	}
	return names[0]
}

func (s *Sources) archiveFile(sum string) string {
	return filepath.Join(s.Git.Cache, "plugin-"+sum+".zip")
}

// cachedArchive returns the archive that has a SHA-256, or nil.
func (s *Sources) cachedArchive(sum string) []byte {
	if !git.IsCommit(sum) {
		return nil
	}
	data, err := os.ReadFile(s.archiveFile(sum))
	if err != nil || digest.Exact(data) != sum {
		return nil
	}
	return data
}

// keepArchive saves a later download where it can. The install does not depend on that.
func (s *Sources) keepArchive(sum string, data []byte) {
	_ = os.MkdirAll(s.Git.Cache, 0o700)
	_ = diskfs.Replace(afero.NewOsFs(), s.archiveFile(sum), 0o600, func(file afero.File) error {
		_, err := file.Write(data)
		return err
	})
}

// download follows redirects only to addresses that the marketplace could have named itself.
func (s *Sources) download(address *url.URL, mayBeLocal bool) ([]byte, error) {
	const mostRedirects, longest = 10, 10 * time.Minute
	check := func(request *http.Request, earlier []*http.Request) error {
		switch {
		case len(earlier) > mostRedirects:
			return errors.New("it redirects too often")
		case request.URL.Scheme != "https":
			return errors.New("it redirects to an address without https")
		case !mayBeLocal && isLocalHost(request.URL.Hostname()):
			return errors.New("a marketplace from a server cannot name anything on your machine")
		}
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), longest)
	defer cancel()
	go func() {
		select {
		case <-s.Git.Interrupt:
			cancel()
		case <-ctx.Done():
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	if err := check(request, nil); err != nil {
		return nil, err
	}
	response, err := (&http.Client{CheckRedirect: check}).Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // The whole error has the address, with its secret.
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New("the server answers " + response.Status)
	}
	return limit.File.ReadAll("", response.Body)
}

func isLocalHost(host string) bool {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		ip = ip.Unmap()
		return ip.IsLoopback() || ip.IsLinkLocalUnicast() || ip.IsUnspecified()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}
