package knowledge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func notes(titles ...string) (nodes []*Node) {
	for i, title := range titles {
		nodes = append(nodes, &Node{ID: fmt.Sprintf("%05d", i), Type: Note, Title: title})
	}
	return nodes
}

func TestSimilarTitles(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Session storage", "storage: SESSION"}:              true,
		{"Retry the failed uploads", "Retry failed uploads"}: true,
		{"Хранение сессий", "хранение  СЕССИЙ"}:              true,
		{"ΟΔΟΣ", "οδος"}:                                     true,
		{"تخزين الجلسات", "تخزين الجلسات؟"}:                  true,
		{"सत्र भंडारण", "भंडारण सत्र"}:                       true,
		{"会话存储的设计方案", "会话存储的设计方案书"}:                          true,
		{"การจัดเก็บเซสชัน", "การจัดเก็บเซสชันนี้"}:          true,
		{"Caf\u00e9 ＡＰＩ", "Cafe\u0301 api"}:                  true,
		{"🚀", "🚀"}:       true,
		{"🚀", "🐛"}:       false,
		{"会话存储", "日志格式"}: false,
		{"Хранение сессий", "Хранение журналов"}:                       false,
		{"किताब", "कुतुब"}:                                             false,
		{"Use C++", "Use C#"}:                                          false,
		{"2026-01-02", "2026-02-01"}:                                   false,
		{"Notes of the weekly call 12", "Notes of the weekly call 13"}: false,
		{"", "?"}: false,
	} {
		if got := similar(notes(pair[:]...)) != nil; got != want {
			t.Errorf("%q: got %t", pair, got)
		}
	}
}

func TestSettledAndOtherTypesAreNoDuplicates(t *testing.T) {
	g := &Graph{
		Nodes: []Node{
			{ID: "a", Type: Note, Title: "x"}, {ID: "b", Type: Note, Title: "x"}, {ID: "c", Type: Note, Title: "x"},
			{ID: "d", Type: Note, Title: "x", Status: "closed"}, {ID: "e", Type: Person, Title: "x"},
		},
		Edges: []Edge{{Type: Supersedes, From: "a", To: "b"}, {Type: MergedInto, From: "c", To: "a"}},
	}
	if found := g.Health().Findings; len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestIndexFindsWhatAllPairsWould(t *testing.T) {
	random, groups := rand.New(rand.NewPCG(1, 1)), 0
	for range 200 {
		titles, sets := make([]string, 40), make([][]int, 40)
		for i := range titles {
			sets[i] = slices.Sorted(slices.Values(random.Perm(16)[:1+random.IntN(11)]))
			for _, word := range sets[i] {
				titles[i] += string(rune('a'+word)) + " "
			}
		}
		want := make([]int, len(titles)) // each title's group, by its first member
		for i := range want {
			want[i] = i
			for j := range i {
				if low, high := min(want[i], want[j]), max(want[i], want[j]); alike(sets[i], sets[j]) {
					for k := range i + 1 {
						if want[k] == high {
							want[k] = low
						}
					}
				}
			}
		}
		nodes := notes(titles...)
		got := make([]int, len(titles))
		for i := range got {
			got[i] = i
		}
		for _, group := range similar(nodes) {
			groups++
			for _, n := range group {
				got[slices.Index(nodes, n)] = slices.Index(nodes, group[0])
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q:\ngot  %v\nwant %v", titles, got, want)
		}
	}
	if groups < 200 {
		t.Errorf("only %d groups were tried", groups)
	}
}

// BenchmarkSimilar takes titles that defeat a simple index: few different words, or one form with one word changed.
func BenchmarkSimilar(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	word := func(n int) string {
		return strings.Map(func(r rune) rune { return r - '0' + 'a' }, fmt.Sprint(n)) + " "
	}
	for name, title := range map[string]func(int) string{
		"few words": func(int) (title string) {
			for range 3 + random.IntN(8) {
				title += word(random.IntN(200))
			}
			return title
		},
		"one form":  func(i int) string { return "Update the pinned version of the package " + word(i) },
		"all equal": func(int) string { return "Untitled" },
	} {
		titles := make([]string, 50_000)
		for i := range titles {
			titles[i] = title(i)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				similar(notes(titles...))
			}
		})
	}
}
