package host

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Pin is the file that holds an installed adapter's checksum.
type Pin struct {
	Format int    `json:"format"`
	SHA256 string `json:"sha256"`
}

const pinFormat = 1

// Installation is an adapter that was copied to $KIT_HOME/adapters.
type Installation struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	Executable string `json:"executable"`
	SHA256     string `json:"sha256"`
}

// Install copies an executable to $KIT_HOME/adapters, under the name that it
// describes, and pins its checksum. It runs the copy first, so an adapter that
// works is never replaced by one that does not start.
func Install(ctx context.Context, options Options, path string) (*Installation, error) {
	source, err := programAt(path)
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(options.Home) {
		return nil, diag.Errorf("cannot find a folder for kit's own files").WithFix("Set HOME or KIT_HOME.")
	}
	h := New(options)
	defer h.Close()
	if err := os.MkdirAll(h.installDir(), 0o755); err != nil {
		return nil, err
	}
	staging, err := os.MkdirTemp(h.installDir(), ".new-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)

	staged := filepath.Join(staging, filepath.Base(source.executable))
	data, err := os.ReadFile(source.executable)
	if err == nil {
		err = os.WriteFile(staged, data, 0o755)
	}
	if err != nil {
		return nil, err
	}
	adapter, err := h.OpenFile(ctx, staged)
	h.Close()
	switch {
	case errors.Is(err, ErrSandboxed):
		return nil, err
	case err != nil:
		return nil, diag.From(err)[0].In(path).
			WithFix("Only this one file is copied. " +
				"If the adapter needs others beside it, put its folder on PATH instead.")
	case slices.Contains(options.Builtins, adapter.Description.Name):
		return nil, diag.Errorf("the name %q belongs to a built-in adapter", adapter.Description.Name).In(path).
			WithFix("Give the adapter another name in its description.")
	}

	described := adapter.Description
	done := &Installation{Name: described.Name, Version: described.Version, SHA256: digest.Exact(data)}
	done.Executable = filepath.Join(h.installDir(), Prefix+done.Name)
	if runtime.GOOS == "windows" {
		done.Executable += filepath.Ext(staged)
	}
	if err := h.store(done, data); err != nil {
		return nil, err
	}
	return done, nil
}

// store writes an adapter and its pin. The pin is replaced once the program is written in full, but before the
// program takes its name. An interrupted install can therefore leave a mismatch, but never an unpinned program.
func (h *Host) store(adapter *Installation, program []byte) error {
	disk := afero.NewOsFs()
	return diskfs.Replace(disk, adapter.Executable, 0o755, func(executable afero.File) error {
		if _, err := executable.Write(program); err != nil {
			return err
		}
		return diskfs.Replace(disk, h.pinFile(adapter.Name), 0o644, func(pin afero.File) error {
			return textcodec.NewJSONEncoder(pin).Encode(Pin{Format: pinFormat, SHA256: adapter.SHA256})
		})
	})
}

func (h *Host) pinFile(name string) string { return filepath.Join(h.installDir(), name+".pin.json") }

// checkPin refuses an adapter that has changed since it was installed. One that was put there by hand has no pin.
func (h *Host) checkPin(found program) error {
	const fix = "Install it again with `kit adapter install PATH`."
	file := h.pinFile(found.name)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var pinned Pin
	if err == nil {
		err = json.Unmarshal(data, &pinned)
	}
	if err == nil {
		data, err = os.ReadFile(found.executable)
	}
	if err != nil {
		return diag.Errorf("the checksum of adapter %q cannot be checked: %v", found.name, err).In(file).WithFix(fix)
	}
	if err := version.CheckFormat(file, pinned.Format, pinFormat); err != nil {
		return err
	}
	if sum := digest.Exact(data); sum != pinned.SHA256 {
		return diag.Errorf("adapter %q has changed since it was installed", found.name).In(found.executable).
			WithDetail("Its SHA-256 is %s, and %s was pinned.", sum, pinned.SHA256).WithFix(fix)
	}
	return nil
}
