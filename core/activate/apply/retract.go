package apply

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
)

// placed is a file that kit has put in its place and must take back, while someone may be saving it.
// Whatever its methods leave in the slot is for the caller to check, since it may be a save.
type placed struct {
	fsys afero.Fs
	name string
	// sum is the digest of kit's version.
	sum string
	// text is kit's version of a user's file, and old is the one before. Text is nil after a crash.
	text, old []byte
}

// match reports whether a file is kit's version, and returns what someone has appended to that.
func (p placed) match(file found) (appended []byte, ok bool) {
	if file.sum == p.sum {
		return nil, true
	}
	appended, ok = bytes.CutPrefix(file.data, p.text)
	if !ok || len(p.text) == 0 {
		return nil, false
	}
	// An editor that still shows the old version saves again the lines that kit took from its end.
	// That only looks like an append.
	takenOut, _ := bytes.CutPrefix(p.old, p.text)
	if len(takenOut) < len(p.old) {
		firstLine, _, _ := bytes.Cut(bytes.TrimSpace(takenOut), []byte("\n"))
		if len(firstLine) > 0 && bytes.Contains(appended, firstLine) {
			return nil, false
		}
	}
	return appended, true
}

// swapBack puts the earlier version, which is in slot, in the place of kit's.
func (p placed) swapBack(slot string) error {
	err := diskfs.Exchange(p.fsys, slot, p.name)
	if errors.Is(err, errors.ErrUnsupported) {
		return p.renameBack(slot)
	}
	if err != nil {
		return err
	}
	if done, err := p.carryOver(slot); done || err != nil {
		return err
	}
	// Someone saved over kit's version in the last instant, and the later save wins.
	return diskfs.Exchange(p.fsys, slot, p.name)
}

func (p placed) renameBack(slot string) error {
	now, err := look(p.fsys, p.name)
	appended, isKits := p.match(now)
	if err != nil || !isKits {
		return err
	}
	if err := appendTo(p.fsys, slot, appended); err != nil {
		return err
	}
	return p.fsys.Rename(slot, p.name)
}

// withdraw takes away a file that had no earlier version, by way of an empty slot.
func (p placed) withdraw(slot string) error {
	if err := p.fsys.Rename(p.name, slot); err != nil {
		return err
	}
	if done, err := p.carryOver(slot); done || err != nil {
		return err
	}
	if err := diskfs.RenameNew(p.fsys, slot, p.name); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// carryOver deletes kit's version from the slot, once what was appended to it is in the file that stays.
// It reports false if the slot holds something else.
func (p placed) carryOver(slot string) (done bool, err error) {
	if p.text != nil {
		diskfs.AwaitWriters(p.fsys, slot)
	}
	file, err := look(p.fsys, slot)
	if err != nil || file.info == nil {
		return true, err
	}
	appended, isKits := p.match(file)
	if !isKits {
		return false, nil
	}
	if err := appendTo(p.fsys, p.name, appended); err != nil {
		return false, err
	}
	return true, p.fsys.Remove(slot)
}

func appendTo(fsys afero.Fs, name string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	file, err := fsys.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
