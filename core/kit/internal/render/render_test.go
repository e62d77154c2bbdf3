package render_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/kit/kit/core/kit/internal/render"
)

// A function that joins this list must give the same result on every machine, at any time.
func TestTheFunctionsAreThese(t *testing.T) {
	const want = `abbrev add add1 all any append b64dec b64enc base camelcase cat ceil clean coalesce compact concat
		contains deepEqual default dict dig dir div empty ext fail first float64 floor fromJson get has hasKey
		hasPrefix hasSuffix html indent initial int int64 join js kebabcase keys kindIs kindOf last list lower max min
		mod mul nindent nospace omit pick pluck plural prepend print printf println quote regexFind regexMatch
		regexQuoteMeta regexReplaceAll repeat replace rest reverse round semverCompare sha256sum snakecase sortAlpha
		splitList squote sub substr ternary title toJson toPrettyJson toString toStrings trim trimAll trimPrefix
		trimSuffix trunc uniq until untitle upper urlquery values without wrap`
	if got := strings.Join(render.Functions(), " "); got != strings.Join(strings.Fields(want), " ") {
		t.Errorf("the functions are now: %s", got)
	}
}

var data = map[string]any{"Vars": map[string]any{"name": "<a & b>", "table": map[string]any{"b": 2, "c": 3, "a": 1}}}

func TestText(t *testing.T) {
	const countdown = `{{ define "a" }}{{ if . }}{{ . }}{{ template "a" sub . 1 }}{{ end }}{{ end }}`
	for source, want := range map[string]string{
		`{{ .Vars.name | upper }} {{ toJson .Vars.name }}`:                        `<A & B> "<a & b>"`,
		`{{ keys .Vars.table }} {{ values .Vars.table }}`:                         "[a b c] [1 2 3]",
		`{{ uniq (list 1 2 1) }} {{ without (list 1 2) 1 }}`:                      "[1 2] [2]",
		`{{ range until 9 }}{{ if eq . 2 }}{{ break }}{{ end }}{{ . }}{{ end }}`:  "01",
		countdown + `{{ template "a" 3 }}`:                                        "321",
		`{{ define "a" }}{{ end }}{{ range 100 }}{{ template "a" }}{{ end }}done`: "done",
		strings.Repeat(`{{- if 0 }}{{ else }}{{ end -}}`, 2000) + "done":          "done",
	} {
		if got, err := render.Text("a.tmpl", []byte(source), data); err != nil || string(got) != want {
			t.Errorf("%.80s gives %q, %v; want %q", source, got, err, want)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for source, phrase := range map[string]string{
		`{{ .Vars.nope }}`:   "no entry for key",
		`{{ env "HOME" }}`:   "Pass the value in as a variable",
		`{{ now }}`:          "not defined",
		`{{ fromJson "{" }}`: "unexpected end",
		`{{ fail "stop" }}`:  "stop",
		`{{ if }}`:           "missing value",
		`{{ div 1 0 }}`:      "divide by zero",
	} {
		_, err := render.Text("a.tmpl", []byte("first\n"+source), data)
		if err == nil || !strings.Contains(err.Error(), "a.tmpl:2:") || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s gives %v, want %q on line 2", source, err, phrase)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add(`{{ define "a" }}{{ range $i, $v := .Vars.table }}{{ printf "%5d" $v | repeat 2 }}` +
		`{{ else }}x{{ end }}{{ end }}{{ template "a" . }}`)
	f.Add(`{{ with uniq (list 1 "a") }}{{ join "," . | indent 2 | replace "a" "b" }}{{ end }}`)
	f.Fuzz(func(t *testing.T, source string) {
		first, err := render.Text("a.tmpl", []byte(source), data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.tmpl") {
				t.Errorf("the fault has no place: %v", err)
			}
		} else if again, _ := render.Text("a.tmpl", []byte(source), data); !bytes.Equal(first, again) {
			t.Errorf("%q, and then %q", first, again)
		}
	})
}
