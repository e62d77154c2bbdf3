package audit

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/internal/render"
	"github.com/kit/kit/core/kit/mention"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/plugins/sdk/markdown"
)

var (
	// link matches the target of a Markdown link to a file. A word without an extension is mostly a stand-in.
	link = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\]\(([\w.][\w./%-]*\.[A-Za-z]\w{0,4})(?:#[^)\s]*)?(?: "[^"\n]*")?\)`)
	})
	// rootedPath matches a file under a variable for the kit's folder.
	rootedPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:` + strings.Join(mention.RootVariables(), "|") + `)\}?(?:\\?")?/` +
			`([\w./-]+\.[A-Za-z]\w{0,4})(?:[\s"'\\)` + "`]|$)")
	})
)

// isModel reports whether a file of an item is a model for a file of the user's, whose links lead into their project.
func isModel(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "template") || strings.Contains(name, "example") || strings.Contains(name, "/assets/")
}

// deadLinksIn finds the links in an item's Markdown that lead to no file of the kit.
func deadLinksIn(c *kit.Content, item *kit.Item, name string, file text) (findings []Finding) {
	links := link().FindAllStringSubmatchIndex(file.content, -1)
	if links == nil {
		return nil
	}
	code := markdown.Code(file.content)
	for _, at := range links {
		written := file.content[at[2]:at[3]]
		target, err := url.PathUnescape(written)
		_, isCode := code.At(at[0])
		if isCode || err != nil || isStandIn(target) {
			continue
		}
		// People write a link from its file, from its skill's folder, or from the top.
		leadsThere := func(dir string) bool { return exists(c, path.Join(dir, target)) }
		if !slices.ContainsFunc([]string{path.Dir(name), item.Path, "."}, leadsThere) {
			findings = append(findings, file.finding(DeadLink, at[0], "the link to "+written+" leads nowhere", ""))
		}
	}
	return findings
}

// deadPathsIn finds the paths under the kit's folder at which there is no file.
// Prose may explain how to write a plugin, so there a path counts only if the plugin has its folder.
func deadPathsIn(c *kit.Content, name string, file text, isProse bool) (findings []Finding) {
	if isProse && (strings.Contains(file.content, "plugin.json") || strings.Contains(file.content, `"hooks":`)) {
		return nil
	}
	plugin := pluginFolder(name)
	for offset, line := range commandsWith(file.content, mention.RootVariables()...) {
		for _, at := range rootedPath().FindAllStringSubmatchIndex(line, -1) {
			target := path.Clean(line[at[2]:at[3]])
			hasFolder := path.Dir(target) != "." && exists(c, path.Join(plugin, path.Dir(target)))
			isMeant := !isProse || hasFolder && !isStandIn(target)
			if isMeant && !existsAbove(c, name, target) {
				findings = append(findings, file.finding(DeadLink, offset+at[0], "the kit has no file "+target, ""))
			}
		}
	}
	return findings
}

// pluginFolder returns the folder of the plugin that holds an item's file. A source may have plugins inside it.
func pluginFolder(name string) string {
	parts := strings.Split(name, "/")
	at := slices.IndexFunc(parts, packaging.IsUsualFolder)
	if at < 1 || strings.HasPrefix(name, ".") {
		return "."
	}
	return path.Join(parts[:at]...)
}

// existsAbove reports whether a path leads to a file from some folder above the file that has it.
func existsAbove(c *kit.Content, name, target string) bool {
	dir := path.Dir(name)
	return exists(c, path.Join(dir, target)) || dir != "." && existsAbove(c, dir, target)
}

func exists(c *kit.Content, name string) bool {
	return len(mention.Files(c.Source, name)) > 0 || c.Source.File(name+render.Suffix) != nil
}

func isStandIn(target string) bool {
	stem := strings.TrimSuffix(path.Base(target), path.Ext(target))
	return strings.Contains(target, "path/to") || strings.Contains(target, "...") ||
		strings.HasPrefix(target, "www.") || slices.Contains([]string{".com", ".org", ".io"}, path.Ext(target)) ||
		slices.Contains([]string{"file", "filename", "foo", "image", "link", "name", "path", "script", "url"}, stem)
}
