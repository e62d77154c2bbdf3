package linejson_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/linejson"
)

type entry struct {
	Name string `json:"name"`
}

type file struct {
	Format  int     `json:"format"`
	Folders []entry `json:"folders"`
	Files   []entry `json:"files"`
}

func decode(text string) (f file, conflicted bool, err error) {
	conflicted, err = linejson.Decode("a.json", []byte(text), &f, &f.Format, 1)
	return f, conflicted, err
}

// Git joins two conflicts that lie close together, so one can run from a list into the next.
const acrossLists = `{
  "format": 1,
  "folders": [
<<<<<<< ours
    {"name":"our folder"}
  ],
  "files": [
    {"name":"our file"},
=======
    {"name":"their folder"}
  ],
  "files": [
    {"name":"their file"}
>>>>>>> theirs
    {"name":"common"}
  ]
}
`

func TestConflictGivesTheEntriesOfBothSides(t *testing.T) {
	f, conflicted, err := decode(strings.ReplaceAll(acrossLists, "\n", "\r\n"))
	folders := []entry{{"our folder"}, {"their folder"}}
	files := []entry{{"our file"}, {"common"}, {"their file"}}
	if err != nil || !conflicted || !slices.Equal(f.Folders, folders) || !slices.Equal(f.Files, files) {
		t.Errorf("got %+v, %t, %v", f, conflicted, err)
	}
}

func TestWhatAMergeLeavesIsRead(t *testing.T) {
	const start, a, b, end = "{\n\"format\": 1,\n\"files\": [\n", "{\"name\":\"a\"}\n", "{\"name\":\"b\"}\n", "]\n}\n"
	for name, entries := range map[string]string{
		"a comma too few":   a + b,
		"a comma too many":  a + "," + b + ",",
		"longer markers":    "<<<<<<<<< x\n" + a + "=========\n" + b + ">>>>>>>>> y\n",
		"nested markers":    "<<<<<<< x\n<<<<<<< x\n" + a + "=======\n>>>>>>> y\n=======\n" + b + ">>>>>>> z\n",
		"a formatted entry": "{\n<<<<<<< x\n\"name\": \"a\"\n=======\n\"name\": \"b\"\n>>>>>>> y\n}\n",
	} {
		f, conflicted, err := decode(start + entries + end)
		if err != nil || !conflicted || !slices.Equal(f.Files, []entry{{"a"}, {"b"}}) {
			t.Errorf("%s: got %+v, %t, %v", name, f, conflicted, err)
		}
	}
	if _, _, err := decode(start + a); err == nil {
		t.Error("a file that is cut off after an entry was read")
	}
}

func TestRefusals(t *testing.T) {
	for text, phrase := range map[string]string{
		"": "damaged", "{}": "no format version", "{\n\"format\": 1,\nx}": "a.json:3",
		`{"format": 2, "files": 3}`:                                            "upgrade kit",
		strings.Replace(acrossLists, `"common"}`, `"common`, 1):                "damaged",
		"{\n<<<<<<< a\n\"format\": 1\n=======\n\"format\": 10\n>>>>>>> b\n}\n": "upgrade kit",
	} {
		if _, _, err := decode(text); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q gives %v, want %q", text, err, phrase)
		}
	}
}

// FuzzDecode checks that whatever is read can be written, and read again from a conflict with itself.
func FuzzDecode(f *testing.F) {
	f.Add(acrossLists)
	f.Add(`{"format": 1, "files": [{"name": "\n=======\n"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		read, _, err := decode(text)
		if err != nil {
			t.Skip("the property is about valid input")
		}
		w := linejson.NewWriter(1)
		linejson.List(w, "files", read.Files)
		written, _ := w.Bytes()
		again, _, err := decode("<<<<<<< a\n" + string(written) + "=======\n>>>>>>> b\n")
		isLost := func(e entry) bool { return !slices.Contains(again.Files, e) }
		if err != nil || slices.ContainsFunc(read.Files, isLost) {
			t.Errorf("%s gives %+v, %v", written, again, err)
		}
	})
}
