package mention

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// IsCode reports whether a file is a script or a program's source.
func IsCode(f *tree.File) bool {
	switch strings.ToLower(path.Ext(f.Path)) {
	case ".sh", ".bash", ".zsh", ".fish", ".ps1", ".psm1", ".cmd", ".bat", ".py", ".rb", ".pl", ".pm", ".php", ".lua",
		".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".go", ".rs", ".java", ".kt", ".kts", ".swift",
		".c", ".h", ".cc", ".cpp", ".cs", ".r", ".jl", ".ex", ".exs", ".dart", ".awk", ".jq", ".vue", ".svelte":
		return true
	case "":
		return f.Executable || path.Base(path.Dir(f.Path)) == "bin"
	}
	return false
}

// IsTest reports whether a file is a test, or lies among tests.
func IsTest(name string) bool {
	base := path.Base(name)
	if strings.Contains(base, ".test.") || strings.Contains(base, ".spec.") || strings.Contains(base, "_test.") {
		return true
	}
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isTestFolder)
}

func isTestFolder(name string) bool {
	return slices.Contains([]string{"test", "tests", "__tests__", "testdata", "e2e", "benchmarks", "coverage"}, name)
}

// IsForDevelopers reports whether a path starts in a repository's folder of tests, or in a hidden one.
func IsForDevelopers(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return isTestFolder(top) || strings.HasPrefix(top, ".")
}

// IsAboutRepository picks the files that lie in a skill's folder for people, and that a model opens only if told to.
func IsAboutRepository(name string) bool {
	name = strings.ToLower(path.Base(name))
	starts := []string{"changelog", "changes.", "release-notes", "licen", "contributing", "code_of_conduct", "."}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
}

// IsComment reports whether a line of a script is plainly a comment.
func IsComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "// ") || strings.HasPrefix(line, "* ")
}

// Text returns a file's text. It is empty for a binary file, and for one that cannot be read.
func Text(f *tree.File) string {
	data, _ := f.Read() // Copying the file reports that.
	data = textcodec.Decode(data)
	const start = 8000
	if bytes.IndexByte(data[:min(len(data), start)], 0) >= 0 {
		return ""
	}
	return string(data)
}

// Files returns the file at a place, or those in the folder there.
func Files(files *tree.Tree, place string) []*tree.File {
	if f := files.File(place); f != nil {
		return []*tree.File{f}
	}
	return files.Under(place)
}
