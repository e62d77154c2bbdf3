package packaging

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
)

func (r *reader) convertCommand(it *item) error {
	client := r.writtenFor(it)
	isOwn := client != nil && client.Commands != nil && (it.isNative() || kindBySuffix(it.file) == sdk.KindCommand)
	if it.isTOML() && (!isOwn || client.Commands.Form != profile.TOML) {
		client, isOwn = extensionClient(), true
	}
	isUndescribed := !it.isTOML() && it.doc.String("description") == "" && !it.doc.Bool(profile.Manual)
	if isUndescribed && r.client == clients.Reference() {
		it.notef("it has no description, so the model would not be told of it in a plugin, and under kit it is")
	}
	if !isOwn {
		it.convertUsualPlaceholders()
		return nil
	}
	b := client.Commands
	if own, differ := b.Placeholders(); differ {
		it.convertPlaceholders(own)
	} else {
		it.convertUsualPlaceholders()
	}
	if !b.OffersToModel {
		it.doc.SetBool(profile.Manual, true) // Its own client lets only a person start it.
	}
	if b.Form == profile.Skill && !it.isNative() || kindBySuffix(it.file) == sdk.KindCommand {
		it.dropKeysOfOtherForm()
	}
	if b.Settings != nil {
		var keys []string
		for _, field := range *b.Settings {
			keys = append(keys, field.Key)
		}
		it.keepFor(client.Name, slices.DeleteFunc(keys, func(key string) bool { return key == "model" })...)
	}
	if it.isTOML() && (!r.copying || strings.TrimSpace(it.doc.Body) == "") {
		return it.describe()
	}
	return nil
}

// dropKeysOfOtherForm leaves out the keys that its client honours only in the form that the command no longer has.
func (it *item) dropKeysOfOtherForm() {
	for _, f := range slices.Clone(it.doc.Fields) {
		if manifest.KindOf(it.kind).Models(f.Key) || Describes(f.Key) || clients.Named(f.Key) != nil {
			continue
		}
		switch {
		case f.Key == "tools":
			it.skipf("the command is not limited to its tools: a kit can limit only agents")
		case it.doc.String(f.Key) != "agent": // That is the mode in which a command runs anyway.
			it.skipf("skipped the key %q: kit writes the command as a skill, which has no such key", f.Key)
		}
		it.doc.Delete(f.Key)
	}
}

func (it *item) convertUsualPlaceholders() {
	it.convertArguments()
	if strings.Contains(it.doc.Body, "```!") {
		it.setBody(inlineShellFences(it.doc.Body))
	}
}

// inlineShellFences turns each block that runs one line into inline shell.
// Such a block inside another code block is only an example, and stays as it is.
func inlineShellFences(body string) string {
	var out strings.Builder
	done := 0
	for _, code := range markdown.Code(body) {
		if match := shellFence().FindStringSubmatch(body[code.Start:code.End]); match != nil {
			out.WriteString(body[done:code.Start] + "!`" + match[1] + "`" + match[2])
			done = code.End
		}
	}
	return out.String() + body[done:]
}

var (
	shellFence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^```!\n([^\n`]+)\n```(\n?)$") })
	dollarWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\\?\$(?:ARGUMENTS\[\d\]|\w+(?:[.,]\d)?)`)
	})
)

// dollar is a "$N" in a command, which may be an argument, a price or part of a script.
type dollar struct {
	start, end, number int
	// certain means that it is spelled as only an argument is. Its number then counts from zero.
	certain bool
	// fenced means that it is in a code block that does not run, and inAwk that "awk" comes before it on its line.
	fenced, inAwk bool
}

func findDollars(body string, named []string) []dollar {
	var found []dollar
	var scanner markdown.Scanner
	offset := 0
	runs := false
	for line := range strings.Lines(body) {
		kind := scanner.Read(line)
		if kind == markdown.Opening {
			runs = strings.Contains(line, "```!")
		}
		fenced := kind.Fenced() && !runs
		if strings.Contains(line, "$") {
			awk := strings.Index(line, "awk ")
			for _, span := range dollarWord().FindAllStringIndex(line, -1) {
				d := dollar{start: offset + span[0], end: offset + span[1], fenced: fenced}
				d.inAwk = awk >= 0 && awk < span[0]
				switch word := line[span[0]+1 : span[1]]; {
				case len(word) == 1 && word[0] <= '9':
					d.number = int(word[0] - '0')
				case strings.HasPrefix(word, "ARGUMENTS["):
					d.number = int(word[len("ARGUMENTS[")] - '0')
					d.certain = true
				case slices.Contains(named, word):
					d.number = slices.Index(named, word)
					d.certain = true
				default:
					continue
				}
				found = append(found, d)
			}
		}
		offset += len(line)
	}
	return found
}

// convertArguments decides which "$N" are arguments. Claude Code counts from $0
// and once counted from $1, so a command that never says $0 counts from one.
func (it *item) convertArguments() {
	body := it.doc.Body
	dollars := findDollars(body, toolList(it.doc, "arguments"))
	hinted := len(content.Split(it.doc.String("argument-hint"), " "))
	// In a script, $N is an argument only if the prose or a hint says that there are any.
	var used [10]bool
	for _, d := range dollars {
		if d.certain || d.inAwk {
			continue
		}
		if !d.fenced || hinted > 0 && d.number > 0 {
			used[d.number] = true
		}
	}
	base := 1
	if used[0] {
		base = 0
	}
	// $5 is a price unless the numbers before it are in use.
	count := 0
	for n := base; n <= 9 && (used[n] || count < hinted); n++ {
		count++
	}
	var out strings.Builder
	done := 0
	literal := false
	for _, d := range dollars {
		out.WriteString(body[done:d.start])
		done = d.end
		switch position := d.number - base + 1; {
		case d.certain && d.number < 9:
			out.WriteString("$" + strconv.Itoa(d.number+1))
		case !d.certain && !d.inAwk && used[d.number] && position <= min(count, 9):
			out.WriteString("$" + strconv.Itoa(position))
		case d.certain || d.number == 0:
			out.WriteString(body[d.start:d.end])
		default:
			out.WriteString(`\` + body[d.start:d.end])
			literal = true
		}
	}
	it.setBody(out.String() + body[done:])
	if literal {
		it.notef("a $ with a digit is read as text here, not as an argument")
	}
}

// defuseShell keeps code such as `#REF!` in a skill from running. Claude Code runs "!`" only
// at the start of a word, but other clients run it anywhere.
func (it *item) defuseShell() {
	if body := markdown.BreakShellInsideWords(it.doc.Body); body != it.doc.Body {
		it.setBody(body)
		it.notef("a space is put between ! and a backtick, so that no client runs the text after it")
	}
}

// fromTOML reads a command whose file is TOML.
func (it *item) fromTOML(file string, data []byte) error {
	var command struct{ Description, Prompt string }
	if err := decodeTOML(file, data, &command); err != nil {
		return err
	}
	if strings.TrimSpace(command.Prompt) == "" {
		return diag.Errorf("it has no prompt")
	}
	it.doc = &content.Document{File: file, Body: command.Prompt}
	// There is always a header, so that a prompt that starts with --- is not taken for one.
	it.doc.Set("description", command.Description)
	var keys map[string]any
	_ = decodeTOML(file, data, &keys) // It was just decoded.
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if key != "description" && key != "prompt" && key != "name" && !Describes(key) {
			it.skipf("skipped the key %q: kit does not know it", key)
		}
	}
	return nil
}
