package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/plugins/sdk"
)

// Machine is the computer that kit runs on. Tests put a memory filesystem behind it.
type Machine struct {
	// Dir is the current folder, Home is $KIT_HOME and UserHome is the user's home, which may be "".
	Dir, Home, UserHome string
	Getenv              func(string) string
	// Lstat looks at an absolute path. It does not follow a link.
	Lstat func(string) (fs.FileInfo, error)
	// Watch, if set, is told of files that another program reads for kit, as git does its ignore rules.
	Watch func(file string)
	// Open returns an absolute folder as a filesystem of its own.
	Open func(dir string) (afero.Fs, error)
	// Lock takes the lock on an existing file. If another process has it, Lock calls waiting, and waits.
	Lock func(ctx context.Context, file string, waiting func()) (unlock func(), err error)
	// Git means that git sees the folders that Open gives.
	Git bool
	// GitAnswers, if set, spares starting git for each of many folders.
	GitAnswers *git.Answers
}

// ThisMachine describes the real computer.
func ThisMachine() (Machine, error) {
	dir, err := os.Getwd()
	m := Machine{
		Dir: dir, Home: os.Getenv("KIT_HOME"), Getenv: os.Getenv,
		Lstat: os.Lstat, Open: diskfs.Open, Lock: diskfs.Lock, Git: true, GitAnswers: &git.Answers{},
	}
	m.UserHome, _ = os.UserHomeDir()
	if config, err := os.UserConfigDir(); m.Home == "" && err == nil {
		m.Home = filepath.Join(config, "kit")
	} else if m.Home != "" {
		m.Home = m.Abs(m.Home)
	}
	return m, err
}

// Abs returns the absolute form of a path that the user typed.
func (m Machine) Abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(m.Dir, name)
}

// RootFolder returns where a client's folder in the user's home is, which a variable may have moved.
func (m Machine) RootFolder(root sdk.Root) string {
	if root.Env != "" && m.Getenv(root.Env) != "" {
		return filepath.Join(m.Abs(m.Getenv(root.Env)), root.EnvDir)
	}
	return filepath.Join(m.UserHome, root.Home)
}
