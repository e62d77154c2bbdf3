package trim

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/mention"
)

// This file knows what a program loads without naming it.

const packagesFolder = "node_modules"

// projectFiles are those that say how a folder of code is built and run.
var projectFiles = []string{"package.json", "deno.json", "tsconfig.json", "pyproject.toml", "Cargo.toml", "go.mod"}

// useSurroundings takes a script's siblings, and the files of the packages that it lies in.
func (n *needs) useSurroundings(script *tree.File) {
	if dir := path.Dir(script.Path); dir != "." {
		n.use(dir)
	}
	extension := path.Ext(script.Path)
	isJavaScript := slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}, extension)
	for _, dir := range foldersAbove(script.Path) {
		n.keepOwnFiles(dir)
		switch {
		case isJavaScript:
			n.use(path.Join(dir, packagesFolder))
			n.use(path.Join(dir, "package.json"))
			n.use(path.Join(dir, "deno.json"))
		case extension == ".py":
			n.use(path.Join(dir, "__init__.py"))
		}
	}
	switch extension {
	case ".go":
		n.useProject(script, "go.mod")
	case ".rs":
		n.useProject(script, "Cargo.toml")
	}
}

// keepOwnFiles keeps what lies in a folder itself, such as the list of a script's requirements.
func (n *needs) keepOwnFiles(dir string) {
	key := dir + "/*"
	if n.done[key] {
		return
	}
	n.done[key] = true
	for _, f := range n.source.Under(dir) {
		if path.Dir(f.Path) == dir {
			n.kept[f.Path] = true
		}
	}
}

// useProject keeps the project around a file, which is the nearest folder with a file of that name.
func (n *needs) useProject(f *tree.File, name string) {
	for _, dir := range foldersAbove(f.Path) {
		key := path.Join(dir, name) + "/**"
		if n.source.File(path.Join(dir, name)) == nil {
			continue
		}
		if n.done[key] {
			return
		}
		n.done[key] = true
		n.use(path.Join(dir, name))
		for _, part := range n.source.Under(dir) {
			if dir != "." || !mention.IsForDevelopers(part.Path) {
				n.kept[part.Path] = true
			}
		}
		return
	}
}

// foldersAbove lists the folders that a file lies in, the nearest first.
func foldersAbove(name string) (folders []string) {
	for name != "." {
		name = path.Dir(name)
		folders = append(folders, name)
	}
	return folders
}

// builders has, for the file of each kind of project, the commands that run or build all of that project.
var builders = []struct {
	file     string
	commands []string
}{
	{"package.json", []string{"npm run", "npm start", "npm link", "pnpm ", "yarn ", "bun run", "bun start"}},
	{"deno.json", []string{"deno task"}},
	{"pyproject.toml", []string{"uv run", "uv sync", "poetry ", "install -e", "install ."}},
	{"setup.py", []string{"install -e", "install ."}},
	{"Cargo.toml", []string{"cargo run", "cargo build", "cargo install --path"}},
	{"go.mod", []string{"go run", "go build", "go install ."}},
	{"Makefile", []string{"`make", "\nmake", "&& make", "make -C", "exec make"}},
	{"Dockerfile", []string{"docker build", "docker compose"}},
}

// builtBy lists the files of the kinds of project that a text runs or builds.
func builtBy(text string) (files []string) {
	for _, b := range builders {
		if slices.ContainsFunc(b.commands, func(command string) bool { return strings.Contains(text, command) }) {
			files = append(files, b.file)
		}
	}
	return files
}

// namesRoot reports whether a text uses the kit's folder as a whole, as a server does that starts in it.
func namesRoot(text string) bool {
	for _, root := range []string{"kit.root", "KIT_ROOT", "PLUGIN_ROOT", "extensionPath"} {
		pieces := strings.Split(text, root)
		for i := 1; i < len(pieces); i++ {
			if isUsed(pieces[i-1], pieces[i]) && !goesOn(pieces[i]) {
				return true
			}
		}
	}
	return false
}

// isUsed tells the value of a variable from talk about it, given the text on both sides of its name.
func isUsed(before, after string) bool {
	before = strings.TrimRight(before, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")
	isValue := strings.HasSuffix(before, "$") || strings.HasSuffix(before, "${") || strings.HasSuffix(before, "= ")
	standsAlone := strings.HasSuffix(strings.TrimRight(before, "${"), "`") &&
		strings.HasPrefix(strings.TrimPrefix(after, "}"), "`")
	return isValue && !standsAlone
}

// goesOn reports whether the name of a file or a folder follows a variable.
func goesOn(after string) bool {
	after = strings.TrimLeft(strings.ReplaceAll(after[:min(len(after), 16)], "${/}", "/"), `}\"`)
	name, isPath := strings.CutPrefix(after, "/")
	name = strings.TrimPrefix(name, "./")
	return isPath && name != "" && !strings.ContainsAny(name[:1], "$*\"' \n")
}
