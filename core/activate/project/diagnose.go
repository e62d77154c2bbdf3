package project

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Diagnose asks an adapter that has answered what would stop its client from loading the output on this machine.
func Diagnose(ctx context.Context, adapters Adapters, w *workspace.Workspace, answer *Answer) ([]sdk.Finding, error) {
	if answer.Failure != nil {
		return nil, answer.Failure
	}
	exam := &sdk.Exam{
		Request: answer.Request,
		Roots:   map[string]string{}, Project: map[string]string{}, User: map[string]string{},
	}
	if w.Scope == sdk.ScopeProject {
		exam.Workspace, exam.StartDir = w.Top, w.Top
		exam.Checkout, exam.Repository = git.Checkouts(w.Top)
		dir, err := filepath.EvalSymlinks(w.Machine.Dir)
		if err == nil && strings.HasPrefix(dir, w.Top+string(filepath.Separator)) {
			exam.StartDir = dir
		}
	}
	for _, root := range answer.Description.Roots {
		exam.Roots[root.Name] = w.Machine.RootFolder(root)
	}
	queries, err := adapters.Examines(ctx, answer.Name)
	if err != nil {
		return nil, err
	}
	for _, query := range queries {
		if query.Scope == sdk.ScopeUser {
			root, rest, _ := strings.Cut(query.Path, "/")
			collect(exam.User, afero.NewOsFs(), filepath.Join(exam.Roots[root], rest), query)
		} else if w.Scope == sdk.ScopeProject {
			collect(exam.Project, w.FS, query.Path, query)
		}
	}
	return adapters.Diagnose(ctx, answer.Name, exam)
}

// collect adds what a query asks for. What cannot be read counts as absent, as it does for the client.
func collect(texts map[string]string, fsys afero.Fs, name string, query sdk.FactQuery) {
	add := func(file, key string) (isDir bool) {
		info, err := fsys.Stat(file)
		switch {
		case err != nil:
		case info.IsDir():
			texts[key+"/"] = ""
		case query.Text && info.Mode().IsRegular() && info.Size() <= limit.RuntimeFile.Bytes:
			data, _ := afero.ReadFile(fsys, file)
			texts[key] = strings.ToValidUTF8(string(data), "?")
		default:
			texts[key] = ""
		}
		return err == nil && info.IsDir()
	}
	if add(name, query.Path) {
		entries, _ := afero.ReadDir(fsys, name)
		for _, entry := range entries {
			add(path.Join(name, entry.Name()), query.Path+"/"+entry.Name())
		}
	}
}
