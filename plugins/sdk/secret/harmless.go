package secret

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

var (
	smallNumber = pattern(`^\d{1,5}(?:\.\d{1,3}){0,3}$`)
	// plainText is lower-case words with a digit or two in each, as people name hosts, packages and files.
	plainText = pattern(`^(?:[a-z]{0,20}\d{0,2}[a-z]{0,8}(?:[-_./@:^~=]+|$))+$`)
	plainFlag = pattern(`^(?:-[a-zA-Z]{1,3}|--[a-z][a-z-]{0,40})$`)
)

func among(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// isCommonValue reports whether a value is one that countless configurations share.
func isCommonValue(value string) bool {
	const common = `true false yes no on off none auto all trace debug info warn warning error production development
		test local stdio http https sse streamable-http json text utf-8 utf8 application/json text/event-stream
		read-only readonly localhost . * mcp serve server start run exec stable latest
		chrome chromium firefox webkit msedge headless src dist build docs tools scripts app`
	return value == "" || among(common, strings.ToLower(value)) || smallNumber().MatchString(value)
}

// onlyReferences reports whether all that a value says comes from variables, as in "Bearer ${TOKEN}".
func onlyReferences(value string) bool {
	rest := strings.ToLower(strings.Trim(reference().ReplaceAllString(value, ""), " :"))
	return reference().MatchString(value) && (rest == "" || among("bearer basic token", rest))
}

func isPlain(text string) bool {
	return len(text) <= 120 && plainText().MatchString(text) && !Suspect(text)
}

// isPlainPath reports whether a value names a file or folder of the project, or one under a variable.
func isPlainPath(value string) bool {
	if span := reference().FindStringIndex(value); span != nil && span[0] == 0 {
		value = "." + value[span[1]:]
	}
	isProgram := among(".js .mjs .cjs .ts .py .sh .rb .php .jar", path.Ext(value)) && !path.IsAbs(value)
	return (isProgram || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../")) && isPlain(value)
}

// isPlainAddress reports whether a URL holds no more than a host and a usual path.
// Services put keys in the user name, the query, the path and even the host.
func isPlainAddress(value string) bool {
	address, err := url.Parse(reference().ReplaceAllString(value, "mcp"))
	if err != nil || !among("http https", address.Scheme) || address.User != nil || address.Fragment != "" {
		return false
	}
	for key, values := range address.Query() {
		if !isPlain(strings.ToLower(key)) || !slices.Equal(values, []string{"mcp"}) {
			return false
		}
	}
	for segment := range strings.SplitSeq(address.Path, "/") {
		if !among("mcp sse api http stream messages v1 v2 v3", segment) && segment != "" {
			return false
		}
	}
	host := address.Hostname()
	return !strings.Contains(address.RawQuery, ";") && (isPlain(host) || isCommonValue(host))
}

// isLauncher reports whether a program takes the name of a package, an image or a script to run.
func isLauncher(program string) bool {
	name := strings.TrimSuffix(path.Base(program), path.Ext(program))
	return among("npx bunx bun pnpm yarn npm node deno uvx uv pipx python python3", name) ||
		among("docker podman go cargo dotnet php ruby bundle java", name)
}

// takesNoSecret reports whether the word after a launcher's flag can still be what it runs.
func takesNoSecret(flag string) bool {
	return flag == "" || among("-y --yes -q -i -it --rm --init -m -u --from --package", flag)
}

// isServerCommand reports whether a word is a subcommand that starts a server, such as "boost:mcp".
func isServerCommand(word string) bool {
	parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("-_:", r) })
	isServerWord := func(part string) bool { return among("mcp serve server stdio", part) }
	return isPlain(word) && !strings.ContainsAny(word, "0123456789@") && slices.ContainsFunc(parts, isServerWord)
}

// isPublicRepository reports whether a word names a repository on a well-known host, and no more.
func isPublicRepository(word string) bool {
	for _, host := range []string{"github.com", "gitlab.com"} {
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(word, "git+"), "https://"+host+"/"); ok {
			return strings.Count(rest, "/") == 1 && isPlain(strings.ToLower(rest))
		}
	}
	return false
}
