package packaging

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hookform"
)

// This file turns a handler's command into one that kit can run.

// hookCommand returns the HCL for what a handler runs, unless the system is Windows and it has a line for that.
func (r *reader) hookCommand(site hookSite, h handlerJSON) (string, error) {
	if program := cmp.Or(h.Exec, h.Command); h.Exec != "" || h.Args != nil && strings.TrimSpace(program) != "" {
		words := append([]string{program}, h.Args...)
		for i, word := range words {
			if place := r.scriptOf(site, word); place != "" {
				words[i] = referenceRoot() + "/" + place
			}
		}
		return r.expressions(words), r.missingFile(words)
	}
	line := posixLine(h)
	if strings.Contains(line, "${"+optionPrefix) {
		return "", diag.Errorf("an option cannot stand in a line for the shell, which would run its value")
	}
	line = r.withScripts(site, handlerLine(site, line))
	switch {
	case strings.TrimSpace(line) == "" && windowsLine(h) != "":
		return quoteList([]string{"pwsh", "-NoProfile", "-Command", windowsLine(h)}), nil
	case strings.TrimSpace(line) == "":
		return "", diag.Errorf("it has no command")
	case h.Shell == "powershell":
		return quoteList([]string{"pwsh", "-NoProfile", "-Command", line}), nil
	case h.Shell == "bash" || site.form != nil && site.form.Bash:
		return quoteList([]string{"bash", "-c", line}), nil
	}
	return quote(line), nil
}

// posixLine returns a handler's line for Linux and macOS.
func posixLine(h handlerJSON) string {
	onLinux, onMac := cmp.Or(h.Linux, h.Bash, h.Command), cmp.Or(h.OSX, h.Bash, h.Command)
	if onLinux == onMac {
		return onLinux
	}
	return "case $(uname) in\nDarwin)\n" + onMac + "\n;;\n*)\n" + onLinux + "\n;;\nesac"
}

// windowsLine returns a handler's own line for Windows, or "". To PowerShell, ${NAME} is none of the environment's.
func windowsLine(h handlerJSON) string {
	line := cmp.Or(h.PowerShell, h.Windows, h.CommandWindows, h.CommandWindowsInTOML)
	for _, variable := range slices.Concat(rootVariables(), dataVariables()) {
		own := "${env:" + variable + "}"
		line = strings.NewReplacer(braced(variable), own, "%"+variable+"%", own).Replace(line)
	}
	return line
}

// handlerLine replaces the variables that kit does not give a handler. The shell fills in the others.
func handlerLine(site hookSite, line string) string {
	reference := clients.Reference()
	pairs := []string{"${/}", "/", braced(extensionClient().Plugin.RootVariable), rootVariable}
	for _, variable := range slices.Concat(projectVariables(extensionClient()), projectVariables(site.client)) {
		if variable != reference.Hooks.ProjectVariable {
			pairs = append(pairs, braced(variable), ".", "$"+variable, ".")
		}
	}
	given := map[string]string{reference.Plugin.RootVariable: "", reference.Plugin.DataVariable: ""}
	if site.form != nil {
		maps.Copy(given, site.form.Variables(hookform.Setting{}))
	}
	// Only a path is replaced. A line may also set such a variable itself, or test it to learn which client runs it.
	replaceInPaths := func(variables []string, kits string) {
		for _, variable := range variables {
			_, isGiven := given[variable]
			if isGiven || strings.Contains(line, variable+"=") {
				continue
			}
			for _, after := range []string{"/", `"/`} {
				pairs = append(pairs, braced(variable)+after, kits+after, "$"+variable+after, kits+after)
			}
		}
	}
	replaceInPaths(rootVariables(), rootVariable)
	replaceInPaths(dataVariables(), dataVariable)
	if site.form != nil {
		line = withRootInSingleQuotes(line)
	}
	return strings.NewReplacer(pairs...).Replace(line)
}

// quotedOrEscaped matches each part of a line for the shell in which a quote does not start a text.
var quotedOrEscaped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\\.|"(?:\\.|[^"\\])*"|'[^']*'`)
})

// withRootInSingleQuotes is for a client that fills in the plugin's folder itself, also where the shell would not.
func withRootInSingleQuotes(line string) string {
	return quotedOrEscaped().ReplaceAllStringFunc(line, func(part string) string {
		if part[0] != '\'' {
			return part
		}
		for _, variable := range rootVariables() {
			part = strings.ReplaceAll(part, braced(variable), `'"`+rootVariable+`"'`)
		}
		return part
	})
}

// relativePath matches what comes before a word, an opening quote, and a word that may be a relative path.
var relativePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s;&|(])(["']?)([\w.][\w./-]*)`)
})

// withScripts has a line find the content's own scripts, in whichever folder it starts.
func (r *reader) withScripts(site hookSite, line string) string {
	return relativePath().ReplaceAllStringFunc(line, func(found string) string {
		parts := relativePath().FindStringSubmatch(found)
		before, opening, word := parts[1], parts[2], parts[3]
		if place := r.scriptOf(site, word); place != "" {
			return before + `"` + rootVariable + `"/` + opening + place
		}
		return found
	})
}

// scriptOf returns the script of the content that a relative path names, or "".
func (r *reader) scriptOf(site hookSite, word string) string {
	if r.project || site.form == nil || !site.form.FindsScripts || !strings.ContainsAny(word, "./") {
		return ""
	}
	for _, place := range []string{
		path.Clean(word), path.Join(path.Dir(site.file), word), copiedFrom(site.client, site.file, word),
	} {
		if r.isScript(place) && !path.IsAbs(word) && relativePath().FindString(place) == place {
			return place
		}
	}
	return ""
}

// copiedFrom is for hooks that people are meant to copy into the client's folder of hooks.
// It returns where a path in that folder lies before it is copied, or "".
func copiedFrom(client *profile.Profile, file, word string) string {
	for _, folder := range importOf(client).Hooks {
		if strings.HasPrefix(path.Clean(word), folder+"/") {
			return path.Join(path.Dir(file), path.Base(word))
		}
	}
	return ""
}

// isScript tells a program from a file such as README.md, by which a command may well mean the project's.
func (r *reader) isScript(name string) bool {
	scripts := []string{".bash", ".cjs", ".cmd", ".js", ".mjs", ".ps1", ".py", ".rb", ".sh", ".ts"}
	f := r.source.File(name)
	return f != nil && (f.Executable || slices.Contains(scripts, path.Ext(name)))
}
