package host

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
)

const idle = "#!/bin/sh\n"

func TestSearchOrder(t *testing.T) {
	h, bin := setup(t, "good", "both", "on-path", "Bad_Name")
	installed := write(t, fileOf(h.installDir(), "both"), idle)
	check(t, os.WriteFile(filepath.Join(bin, Prefix+"no-bit"), nil, 0o644))

	if got, want := h.Names(), append(slices.Clone(h.options.Builtins), "both", "on-path"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for name, want := range map[string]string{
		"good": self(t), "both": installed, "on-path": fileOf(bin, "on-path"),
	} {
		if got, err := h.Locate(name); got != want || err != nil {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
	_, err := h.Locate("on-pth")
	wantError(t, err, `unknown adapter "on-pth"`, `Did you mean "on-path"?`)
	_, err = h.Locate("x/../" + Prefix + "on-path")
	wantError(t, err, "unknown adapter")
	if len(h.processes) > 0 {
		t.Error("a search started a process")
	}
}

func TestNoAdapterComesFromTheWorkspace(t *testing.T) {
	for route, arrange := range map[string]func(t *testing.T, h *Host, inside, outside string){
		"PATH": func(t *testing.T, _ *Host, inside, _ string) { t.Setenv("PATH", inside) },
		"relative PATH": func(t *testing.T, _ *Host, inside, _ string) {
			t.Chdir(inside)
			t.Setenv("PATH", strings.Join([]string{".", "", "../adapters"}, string(os.PathListSeparator)))
		},
		"linked folder": func(t *testing.T, _ *Host, inside, outside string) {
			system.Symlink(t, inside, filepath.Join(outside, "link"))
			t.Setenv("PATH", filepath.Join(outside, "link"))
		},
		"linked file": func(t *testing.T, _ *Host, inside, outside string) {
			system.Symlink(t, fileOf(inside, "planted"), fileOf(outside, "planted"))
		},
		"link to a program outside": func(t *testing.T, _ *Host, inside, _ string) {
			check(t, os.Remove(fileOf(inside, "planted")))
			system.Symlink(t, self(t), fileOf(inside, "planted"))
			t.Setenv("PATH", inside)
		},
		"KIT_HOME": func(_ *testing.T, h *Host, _, _ string) { h.options.Home = h.options.Workspace },
	} {
		t.Run(route, func(t *testing.T) {
			h, outside := setup(t)
			inside := filepath.Dir(write(t, fileOf(filepath.Join(h.options.Workspace, "adapters"), "planted"), idle))
			arrange(t, h, inside, outside)
			if found, err := h.Locate("planted"); err == nil || slices.Contains(h.Names(), "planted") {
				t.Errorf("found %s", found)
			}
		})
	}
}

func TestScriptsGetOnlyTheirInterpreterOnPath(t *testing.T) {
	h, bin := setup(t)
	tools := filepath.Dir(script(t, t.TempDir(), "lang", "#!/bin/sh\necho \"path is $PATH.\"\n"))
	script(t, h.options.Workspace, "lang", idle)
	script(t, bin, Prefix+"scripted", "#!/usr/bin/env lang\n")
	t.Setenv("PATH", strings.Join([]string{h.options.Workspace, bin, tools}, ":"))
	_, err := h.Open(t.Context(), "scripted")
	wantError(t, err, "path is "+tools+".")
}

func TestInstallPinsTheChecksum(t *testing.T) {
	h, bin := setup(t, "third", "good")
	wrapper := func(name string) string {
		if runtime.GOOS == "windows" {
			return fileOf(bin, name)
		}
		return script(t, t.TempDir(), "build-output", "#!/bin/sh\nexec '"+filepath.Join(bin, Prefix+name)+"'\n")
	}
	done, err := Install(t.Context(), h.options, wrapper("third"))
	check(t, err)
	if adapter := open(t, h, "third"); adapter.Origin != Installed || adapter.Executable != done.Executable {
		t.Errorf("got %+v", adapter)
	}

	_, err = Install(t.Context(), h.options, wrapper("good"))
	wantError(t, err, `"good" belongs to a built-in adapter`)
	_, err = Install(t.Context(), h.options, write(t, fileOf(t.TempDir(), "third"), idle))
	wantError(t, err, "did not start")
	_, err = Install(t.Context(), h.options, bin)
	wantError(t, err, "not an executable file")
	open(t, h, "third")
	if entries, _ := os.ReadDir(h.installDir()); len(entries) != 2 {
		t.Errorf("failed installs left something: %v", entries)
	}

	// Windows lets a running program be renamed, but not be written.
	check(t, os.Rename(done.Executable, filepath.Join(h.installDir(), "running")))
	write(t, done.Executable, idle)
	_, err = h.Open(t.Context(), "third")
	wantError(t, err, `adapter "third" has changed since it was installed`, done.SHA256)
	check(t, os.WriteFile(h.pinFile("third"), []byte(`{"format":2}`), 0o644))
	_, err = h.Open(t.Context(), "third")
	wantError(t, err, "upgrade kit")
}
