package results

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
	Skipped *junitFault `xml:"skipped"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (r *Results) readJUnit(data []byte) error {
	// Runners copy a test's output into the file, with control characters that XML does not allow.
	clean := bytes.Map(func(c rune) rune {
		if c < ' ' && c != '\n' && c != '\t' {
			return -1
		}
		return c
	}, textcodec.Decode(data))
	decoder := xml.NewDecoder(bytes.NewReader(clean))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	suite := ""
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			r.open()
			return nil
		}
		start, _ := token.(xml.StartElement)
		switch {
		case err != nil:
			return err
		case start.Name.Local == "testsuite":
			for _, attribute := range start.Attr {
				if attribute.Name.Local == "name" {
					suite = attribute.Value
				}
			}
		case start.Name.Local == "testcase":
			var c junitCase
			if err := decoder.DecodeElement(&c, &start); err != nil {
				return err
			}
			outcome, message := c.outcome()
			r.add(cmp.Or(c.Class, suite)+separator+c.Name, outcome, message)
		}
	}
}

func (c junitCase) outcome() (Outcome, string) {
	fault := cmp.Or(c.Failure, c.Error)
	switch {
	case fault == nil && c.Skipped != nil:
		return Skipped, ""
	case fault == nil:
		return Passed, ""
	// pytest says so where a test did not start, and Vitest names a file that it could not load as if it were a test.
	case fault.Message == "collection failure" || strings.HasPrefix(fault.Message, "failed on setup") ||
		c.Name == c.Class && isScript(c.Name):
		return Broken, fault.Message + "\n" + lastLines(fault.Text)
	}
	return Failed, cmp.Or(fault.Message, fault.Text)
}

func isScript(name string) bool {
	return slices.Contains(strings.Fields(".js .jsx .cjs .mjs .ts .tsx .cts .mts"), path.Ext(name))
}

func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-5):], "\n")
}
