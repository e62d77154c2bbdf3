package trim

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/mention"
	"github.com/kit/kit/core/kit/packaging"
)

// This file tells from their names what files and folders are for.

// resourceFolders are where plugins and skills usually have the files that they use.
var resourceFolders = []string{"assets", "data", "reference", "references", "resources", "scripts", "templates"}

// isAlwaysKept picks the files at the top, the usual folders of resources, licences, and manifests in hidden folders.
func isAlwaysKept(name string) bool {
	top, rest, isNested := strings.Cut(name, "/")
	isManifest := path.Ext(name) == ".json" && !strings.Contains(rest, "/") || name == packaging.EntryFile ||
		path.Base(name) == "plugin.json" || path.Base(name) == "marketplace.json"
	isLicence := strings.HasPrefix(strings.ToLower(top), "licen")
	return !isNested || top[0] == '.' && isManifest || isLicence || slices.Contains(resourceFolders, top)
}

// applicationsIn picks the folders at the top that hold code and are large, or that are packages of their own.
func applicationsIn(files *tree.Tree) map[string]bool {
	const few = 50
	manifests := []string{"package.json", "pyproject.toml", "Cargo.toml", "go.mod"}
	applications := map[string]bool{}
	for _, f := range files.Files {
		top, rest, _ := strings.Cut(f.Path, "/")
		if applications[top] {
			continue
		}
		isProgramOrManual := mention.IsCode(f) || top == "docs"
		applications[top] = slices.Contains(manifests, rest) || isProgramOrManual && len(files.Under(top)) > few
	}
	return applications
}

// isByproduct picks the unit tests, source maps and built declarations of types that lie among a program's files.
func isByproduct(name string) bool {
	isSourceMap := strings.HasSuffix(name, "js.map") || strings.HasSuffix(name, "ts.map")
	isUnitTest := containsAny(name, "/__tests__/", ".test.js", ".test.mjs", ".test.ts", ".test.d.ts")
	isBuiltType := topOf(name) == "dist" && strings.HasSuffix(name, ".d.ts")
	return (isSourceMap || isUnitTest || isBuiltType) && !strings.Contains(name, packagesFolder+"/")
}

// isShowcase picks the folders at the top that show a project off. A program loads them only by their path.
func isShowcase(top string) bool {
	return slices.Contains([]string{"benchmark", "demo", "evals", "example", "examples", "website"}, top)
}

// isForPeople picks the documentation, which names much that nothing needs.
func isForPeople(f *tree.File) bool {
	return path.Ext(f.Path) == ".md" && (topOf(f.Path) == "docs" || topOf(f.Path) == f.Path)
}

// isLikeReadme picks a README.md at the top, and the other files that are named in that way.
func isLikeReadme(name string) bool {
	stem, isMarkdown := strings.CutSuffix(name, ".md")
	return isMarkdown && topOf(name) == name && stem == strings.ToUpper(stem)
}

func topOf(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

func isInMostProjects(name string) bool {
	usual := []string{"app", "apps", "build", "dist", "docs", "lib", packagesFolder, "packages", "public", "src"}
	return slices.Contains(usual, topOf(name)) || mention.IsForDevelopers(name)
}
