package results

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Collector gathers the results of one run of a command, from what it prints and from the files that it writes.
type Collector struct {
	// Log gets what the command prints, less the lines by which Go only names a test.
	Log io.Writer
	// Dir is an empty folder, into which the reporters write.
	Dir string

	line []byte
	// passedOn is how much of the line the log has.
	passedOn int
	goTests  goReader
	tap      tapReader
	// named has the files of results that the output names.
	named []string
	// pytestHasStopped means that pytest has said that it leaves the other tests out.
	pytestHasStopped bool
}

// Write takes what the command prints.
func (c *Collector) Write(data []byte) (int, error) {
	const longest = 64 << 10
	var out []byte
	for piece := range bytes.Lines(data) {
		c.line = append(c.line, piece...)
		isWhole := piece[len(piece)-1] == '\n' || len(c.line) > longest
		start := bytes.TrimLeft(c.line, " ")
		mayBeRoutine := len(start) == 0 || start[0] == '=' || start[0] == '-'
		isRoutine := isWhole && c.read(strings.TrimRight(string(c.line), "\r\n")) && c.passedOn == 0
		if !isRoutine && (isWhole || !mayBeRoutine) {
			out = append(out, c.line[c.passedOn:]...)
			c.passedOn = len(c.line)
		}
		if isWhole {
			c.line, c.passedOn = c.line[:0], 0
		}
	}
	_, err := c.Log.Write(out)
	return len(data), err
}

func (c *Collector) read(line string) (isRoutine bool) {
	if _, file, isNamed := strings.Cut(line, " generated xml file: "); isNamed {
		c.named = append(c.named, strings.TrimRight(file, "- "))
	}
	line = Uncoloured(line)
	if strings.HasPrefix(line, "!") && strings.Contains(line, "! stopping after ") {
		c.pytestHasStopped = true
	}
	c.tap.line(line)
	return c.goTests.line(line)
}

// Finish returns the results of the command that has ended. files are further files of results that it has written.
func (c *Collector) Finish(status int, files []string) (*Results, error) {
	if len(c.line) > 0 {
		_, _ = c.Write([]byte("\n")) // The log reports its own failures.
	}
	written, _ := os.ReadDir(c.Dir) // A command may have cleaned up.
	for _, entry := range written {
		if filepath.Ext(entry.Name()) != ".ignore" {
			files = append(files, filepath.Join(c.Dir, entry.Name()))
		}
	}
	// Only where the command has taken pytest's option for itself is there no file of kit's.
	if !slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, ".xml") }) {
		files = append(files, slices.DeleteFunc(c.named, func(file string) bool {
			_, err := os.Stat(file)
			return err != nil
		})...)
	}
	all := &Results{Status: status, HasStoppedEarly: c.pytestHasStopped || c.goTests.hasCrashed}
	all.join(c.goTests.results())
	// Node's own runner prints TAP too, with the paths of this machine in it.
	if !slices.ContainsFunc(written, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), "node-") }) {
		all.join(c.tap.results())
	}
	for _, file := range files {
		if err := all.readFile(file); err != nil {
			return nil, fmt.Errorf("cannot read the test results in %s: %w", file, err)
		}
	}
	return all, nil
}

func (r *Results) join(other *Results) {
	switch {
	case other.Tests == nil:
	case r.Tests == nil:
		r.Tests, r.messages, r.repeats = other.Tests, other.messages, other.repeats
	default:
		for _, name := range slices.Sorted(maps.Keys(other.Tests)) {
			r.add(name, other.Tests[name], other.messages[name])
		}
	}
}

// reported is a line that one of kit's own reporters has written.
type reported struct{ File, Name, Outcome, Message string }

func (r *Results) readFile(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	text := textcodec.Decode(data)
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		return r.readJUnit(data)
	}
	if filepath.Ext(file) == ".kit" {
		r.open()
		for line := range bytes.Lines(text) {
			if test, isTest := textcodec.As[reported](line); isTest && test.Outcome != "" {
				r.add(strings.TrimSuffix(test.File+separator+test.Name, separator),
					Outcome(test.Outcome[0]), test.Message)
			}
		}
		return nil
	}
	printed := &Collector{}
	for line := range strings.Lines(string(text)) {
		printed.read(strings.TrimRight(line, "\r\n"))
	}
	goTests, tap := printed.goTests.results(), printed.tap.results()
	if goTests.Tests == nil && tap.Tests == nil {
		return errUnknownFormat
	}
	r.join(goTests)
	r.join(tap)
	return nil
}

var errUnknownFormat = errors.New("it is not JUnit XML, the output of go test -json, or TAP")

// Uncoloured drops the colour codes that some test runners print even into a file.
func Uncoloured(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	pieces := strings.Split(text, "\x1b[")
	for i := 1; i < len(pieces); i++ {
		if rest := strings.TrimLeft(pieces[i], "0123456789;?"); rest != "" {
			pieces[i] = rest[1:]
		}
	}
	return strings.Join(pieces, "")
}
