//go:build unix

package ops_test

import (
	"io/fs"
	"syscall"
	"testing"
)

func TestPipeForAStoredFileIsRefused(t *testing.T) {
	w := diskWorld(t)
	if err := syscall.Mkfifo(w.Abs(".kit/activation.json"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := w.Activate(); err == nil {
		t.Error("a pipe passes for the record")
	}
}

func TestModesAreKept(t *testing.T) {
	w := diskWorld(t)
	wantMode := func(name string, mask, want fs.FileMode) {
		t.Helper()
		if got := w.Tree("..")["project/"+name].Mode & mask; got != want {
			t.Errorf("%s has the mode %v, want %v", name, got, want)
		}
	}
	const settings, script = ".one/settings.json", "skills/plan/run.sh"
	w.Write(settings, `{"token": "secret", "commands": {"ship": "mine"}}`)
	w.Write("NOTES.md", "Mine.\n", "../demo/"+script, "#!/bin/sh\n")
	w.Chmod(settings, 0o600)
	w.Chmod("NOTES.md", 0o666)
	w.Chmod("../demo/"+script, 0o755)
	w.Must(w.Install("../demo"))
	report := w.Must(w.Kit().Activate(t.Context(), nil, "one", forced))
	wantMode(settings, fs.ModePerm, 0o600)
	wantMode(report.Backup+"/"+settings, fs.ModePerm, 0o600)
	wantMode("NOTES.md", fs.ModePerm, 0o666)
	wantMode(script, 0o100, 0o100)

	w.Write(script, "#!/bin/sh\r\n")
	w.Chmod(script, 0o644)
	w.Must(w.Activate())
	wantMode(script, 0o100, 0o100)
	wantFile(t, w, script, "#!/bin/sh\n")

	w.Must(w.Deactivate())
	wantMode(settings, fs.ModePerm, 0o600)
}
