package hidden_test

import (
	"testing"

	"github.com/kit/kit/core/kit/hidden"
)

func TestWhatHidesText(t *testing.T) {
	for name, line := range map[string]string{
		"tags":                "Be kind.\U000E0072\U000E006D",
		"tags after a flag":   "\U0001F3F4\U000E0072\U000E006D\U000E0020\U000E002D\U000E0072\U000E007F",
		"an override":         "safe \u202Etxet",
		"override in Hebrew":  "שלום \u202Etxet",
		"an isolate in Latin": "a \u2067b\u2069",
		"zero-width bits":     "é\u200B\u200C\u200B\u200Bé",
		"selectors as bytes":  "😀\uFE01\uFE02",
		"a selector on Latin": "a\U000E0150",
		"after a stray byte":  "\xff \u202Etxet",
	} {
		if d := hidden.Find("f", []byte("one\n"+line), false); d == nil || d.Line != 2 {
			t.Errorf("%s: got %v, want a fault on line 2", name, d)
		}
	}
	if hidden.Find("f", []byte("\xff\xfea\x00\x2e\x20"), false) == nil {
		t.Error("an override in UTF-16 passes")
	}
	split := []byte("ig\u200Bnore")
	d := hidden.Find("f", split, true)
	if d == nil || d.Snippet != "ig<U+200B>nore" || hidden.Find("f", split, false) != nil {
		t.Errorf("a lone zero-width space must count only where the check is strict: %v", d)
	}
}

func TestWhatPasses(t *testing.T) {
	for name, text := range map[string]string{
		"a byte order mark":  "\uFEFFtext",
		"a family":           "👩\u200D👩\u200D👧",
		"a heart on fire":    "❤\uFE0F\u200D🔥 1\uFE0F\u20E3",
		"the flag of Wales":  "\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F",
		"Persian":            "می\u200Cخواهم",
		"Hebrew with marks":  "שלום \u2066kit\u2069\u200F.",
		"a variant of a Han": "葛\U000E0100",
		"a fence in a fence": "\u200B```sh",
		"binary":             "\x00\u202E",
	} {
		if d := hidden.Find("f", []byte(text), true); d != nil {
			t.Errorf("%s: %v", name, d)
		}
	}
}
