package mention

import (
	"bytes"
	"path"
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

// IsForDevelopers reports whether a path lies among a repository's tests, or among the settings of its tools.
func IsForDevelopers(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	switch top {
	case "test", "tests", "__tests__", "testdata", "e2e", "evals", "benchmarks", "coverage":
		return true
	}
	return strings.HasPrefix(top, ".")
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
