package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

// edit is "/PATTERN/d", or "s/PATTERN/TEXT/" with the flags g and p.
type edit struct {
	pattern     *regexp.Regexp
	text, flags string
}

// sed has what the tests use of that program: the options -n, -e and -i.
func sed(args []string) error {
	var edits []edit
	var files []string
	isQuiet, inPlace := false, false
	for i, arg := range args {
		switch {
		case arg == "-n":
			isQuiet = true
		case strings.HasPrefix(arg, "-i"):
			inPlace = true
		case arg == "-e":
		case edits == nil || args[i-1] == "-e":
			e, err := parseEdit(arg)
			if err != nil {
				return err
			}
			edits = append(edits, e)
		default:
			files = append(files, arg)
		}
	}
	if files == nil {
		input, err := io.ReadAll(os.Stdin)
		fmt.Print(apply(edits, string(input), isQuiet))
		return err
	}
	for _, name := range files {
		input, err := os.ReadFile(name)
		if err == nil && inPlace {
			err = os.WriteFile(name, []byte(apply(edits, string(input), isQuiet)), 0o666)
		} else if err == nil {
			fmt.Print(apply(edits, string(input), isQuiet))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var (
	// In sed's patterns these signs are plain, and a backslash gives them their meaning.
	toPattern = strings.NewReplacer(`\(`, `(`, `\)`, `)`, `(`, `\(`, `)`, `\)`, `{`, `\{`, `}`, `\}`, `+`, `\+`,
		`?`, `\?`, `|`, `\|`)
	toText = strings.NewReplacer(`$`, `$$`, `&`, `${0}`, `\1`, `${1}`, `\n`, "\n", `\"`, `"`)
)

func parseEdit(script string) (e edit, err error) {
	script, substitutes := strings.CutPrefix(script, "s")
	parts := strings.Split(script[1:], script[:1])
	switch {
	case substitutes && len(parts) == 3:
		e.text, e.flags = toText.Replace(parts[1]), parts[2]
	case len(parts) == 2 && parts[1] == "d":
		e.flags = "d"
	default:
		return e, errors.New("this sed cannot do " + script)
	}
	e.pattern, err = regexp.Compile(toPattern.Replace(parts[0]))
	return e, err
}

func apply(edits []edit, input string, isQuiet bool) string {
	var output strings.Builder
	for line := range strings.Lines(input) {
		line = strings.TrimSuffix(line, "\n")
		isShown := !isQuiet
		for _, e := range edits {
			match := e.pattern.FindStringSubmatchIndex(line)
			switch {
			case match == nil:
				continue
			case e.flags == "d":
				isShown = false
			case strings.Contains(e.flags, "g"):
				line = e.pattern.ReplaceAllString(line, e.text)
			default:
				line = line[:match[0]] + string(e.pattern.ExpandString(nil, e.text, line, match)) + line[match[1]:]
			}
			isShown = isShown || strings.Contains(e.flags, "p")
		}
		if isShown {
			output.WriteString(line + "\n")
		}
	}
	return output.String()
}
