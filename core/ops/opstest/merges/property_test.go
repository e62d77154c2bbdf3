package merges

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/builtin"
)

var (
	firstSeed = flag.Int("first", 1, "the seed of the first random merge")
	merges    = flag.Int("merges", 20, "how many random merges to try")
)

const workspaceFile = ".kit/workspace.hcl"

func TestAnyMergeEndsAsAFreshActivation(t *testing.T) {
	// These lead to rare cases: files that git moves, mixes with others, or leaves in conflict outside the record.
	seeds := []int{184, 273, 478, 517, 587, 624, 889, 980}
	for i := range *merges {
		seeds = append(seeds, *firstSeed+i)
	}
	for _, seed := range system.Sample(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			base := newBase(t, random)
			s := &scene{project: base.project, theirs: base.fork("theirs").wishes}
			s.ours = base.fork("ours").wishes
			s.want, s.disputed = merged(base.wishes, s.ours, s.theirs)
			s.merge(random)
			s.settle()
			s.check()
		})
	}
}

// newBase commits a project with files of its own, and most often with kits and adapters.
func newBase(t *testing.T, random *rand.Rand) *branch {
	b := &branch{project: newProject(t), wishes: wishes{}, name: "base", random: random}
	for _, file := range slices.Sorted(maps.Keys(usersFiles)) {
		if random.IntN(2) == 0 {
			b.wishes["text "+file+" 0"], b.wishes["text "+file+" 1"] = "base-word0", "base-word1"
		}
	}
	b.writeUsersFiles(b.World)
	if random.IntN(8) > 0 {
		for range oneOf(random, 1, 1, 2) {
			b.run("install")
		}
		for range oneOf(random, 0, 1, 1, 1, 2, 2, 3) {
			b.run("activate")
		}
	}
	b.commit()
	return b
}

// scene is a project in which two branches meet.
type scene struct {
	project
	ours, theirs, want wishes
	disputed           []string
}

// merge brings the branches together in one of git's ways, and goes on for a random number of steps without kit.
func (s *scene) merge(random *rand.Rand) {
	way := oneOf(random, "merge", "merge", "rebase", "rebase", "cherry-pick", "merge --squash")
	style := oneOf(random, "merge", "merge", "diff3", "zdiff3")
	then := oneOf(random, "nothing", "nothing", "add", "commit")
	if random.IntN(8) == 0 {
		s.Write(".git/info/attributes", "* conflict-marker-size=12\n")
	}
	args := slices.Concat([]string{"-c", "merge.conflictStyle=" + style}, strings.Fields(way), []string{"theirs"})
	if way == "rebase" {
		args = append(args[:len(args)-1], "ours", "theirs")
	}
	out, clean := s.tryGit(args...)
	s.t.Logf("git %s, then %s; disputed: %q\n%s", args, then, s.disputed, out)
	if clean || then == "nothing" {
		return
	}
	s.git("add", "-A")
	if then == "add" || s.wouldHideMerge() {
		return
	}
	if way == "rebase" {
		s.git("rebase", "--continue")
	} else {
		s.commit()
	}
}

// wouldHideMerge reports whether a commit would leave markers only in files that kit has no reason to open.
func (s *scene) wouldHideMerge() bool {
	hides := false
	for name, entry := range s.Tree(".") {
		if !conflict.Marked([]byte(entry.Text)) {
			continue
		}
		if path.Dir(name) == ".kit" || strings.Contains(s.Read(".kit/activation.json"), `"`+name+`","format"`) {
			return false
		}
		hides = hides || usersFiles[name] != ""
	}
	return hides
}

func (s *scene) isDisputed(prefix string) bool {
	return slices.ContainsFunc(s.disputed, func(subject string) bool { return strings.HasPrefix(subject, prefix) })
}

// settle runs `kit activate`, and does what each refusal says.
func (s *scene) settle() {
	if s.Read(workspaceFile) == opstest.Absent {
		s.decideTexts()
		return
	}
	// The sources are where the last person who updated a kit left them.
	for _, id := range s.want.named("kit") {
		writeKit(s.World, id, s.want["kit "+id])
	}
	command := func() (*ops.Report, error) { return s.activate(ops.Options{}) }
	// In a workspace that has no adapter and nothing to settle, `kit activate` would add one.
	status, err := s.kit().Status(s.t.Context(), "")
	if len(s.want.named("adapter")) == 0 && err == nil && !status.Conflicted {
		command = s.restore
	}
	update := regexp.MustCompile("If the change is meant, run `kit update (.)`")
	next := command
	for range 8 {
		report, err := next()
		next = s.restore
		if err == nil {
			decided := s.decideTexts()
			if decided {
				continue
			}
			if report.Refused() {
				s.t.Fatalf("something is held back: %v", report.Diagnostics)
			}
			return
		}
		s.t.Logf("refused: %v", err)
		fault := diag.From(err).Only(diag.Error)[0]
		if fault.File == workspaceFile && (s.isDisputed("var ") || s.installedDifferently(fault)) {
			s.decideWorkspace()
			continue
		}
		if fault.File != "" && s.isDisputed("text "+fault.File) {
			decided := s.decideTexts()
			if decided {
				continue
			}
		}
		switch match := update.FindStringSubmatch(fault.Fix); {
		case match != nil && s.isDisputed("kit "+match[1]):
			next = func() (*ops.Report, error) { return s.kit().Update(s.t.Context(), nil, ops.Options{}) }
		case !strings.HasPrefix(fault.Fix, "Run `kit install`"):
			s.t.Fatalf("nobody disagrees about this: %v\n%s", err, s.Read(fault.File))
		}
	}
	s.t.Fatal("the advice leads nowhere")
}

// installedDifferently reports whether a fault is about a kit that both sides added, each with other settings.
func (s *scene) installedDifferently(fault diag.Diagnostic) bool {
	return slices.ContainsFunc(s.want.named("kit"), func(id string) bool {
		twice := strings.Contains(fault.Error(), fmt.Sprintf("kit %q is declared twice", id))
		return twice && !maps.Equal(s.ours.vars(id), s.theirs.vars(id))
	})
}

func (s *scene) restore() (*ops.Report, error) {
	return s.kit().Restore(s.t.Context(), ops.Options{})
}

// decideWorkspace writes the workspace file anew, as a person would who settles a disagreement.
func (s *scene) decideWorkspace() {
	s.Write(workspaceFile, s.fresh().Read(workspaceFile))
}

// decideTexts takes our side in each file whose own text is in dispute, and reports whether there was any.
func (s *scene) decideTexts() (decided bool) {
	for file := range usersFiles {
		sides := conflict.Split([]byte(s.Read(file)))
		if sides == nil || !s.isDisputed("text "+file) {
			continue
		}
		text := string(sides.Ours)
		for _, n := range []string{"0", "1"} {
			text = regexp.MustCompile(`\w+-word`+n).ReplaceAllString(text, s.want["text "+file+" "+n])
		}
		if file == "CLAUDE.md" && !strings.Contains(text, "kit:") {
			text = s.want.text(file) // Git ends the last line before a marker.
		}
		s.Write(file, text)
		decided = true
	}
	return decided
}

// fresh returns a project in which one person has asked for all that is wanted.
func (s *scene) fresh() *opstest.World {
	w := opstest.OnDisk(s.t, s.t.TempDir(), builtin.All()...)
	s.want.writeUsersFiles(w)
	fresh := &branch{project: project{w, s.t}, wishes: s.want}
	for _, id := range s.want.named("kit") {
		fresh.install(id)
	}
	if len(s.want.named("kit")) == 0 {
		w.Must(w.Install(writeKit(w, "gone", "0")))
		w.Must(w.Uninstall("gone"))
	}
	if adapters := s.want.named("adapter"); len(adapters) > 0 {
		w.Must(w.Activate(adapters...))
	}
	return w
}

func (s *scene) check() {
	if s.Read(workspaceFile) != opstest.Absent {
		s.checkActivation()
		s.Must(s.kit().Deactivate(s.t.Context(), nil, ops.Options{}))
	}
	own := opstest.OnDisk(s.t, s.t.TempDir())
	s.want.writeUsersFiles(own)
	if diff := own.Tree(".").Diff(s.Tree(".", ".kit")); diff != "" {
		s.t.Fatalf("deactivation does not give back the user's files:\n%s", diff)
	}
}

// snapshot lists a project, with the lines of the workspace file sorted, since their order is for people to choose.
func snapshot(w *opstest.World) opstest.Tree {
	tree := w.Tree(".")
	lines := slices.Sorted(slices.Values(conflict.Lines([]byte(tree[workspaceFile].Text))))
	tree[workspaceFile] = opstest.Entry{Text: strings.Join(lines, "\n")}
	return tree
}

func (s *scene) checkActivation() {
	got := snapshot(s.World)
	diff := snapshot(s.fresh()).Diff(got)
	// Where both sides changed a kit's version, git's merge of the copies may be either side's.
	for _, id := range s.want.named("kit") {
		theirCopy := s.Tree(writeKit(s.World, id, s.theirs["kit "+id]))
		if s.isDisputed("kit "+id) && maps.Equal(s.Tree(".kit/kits/"+id), theirCopy) {
			s.want["kit "+id] = s.theirs["kit "+id]
			diff = snapshot(s.fresh()).Diff(got)
		}
	}
	if diff != "" {
		s.t.Fatalf("it differs from a fresh activation:\n%s", diff)
	}
	if status, err := s.kit().Status(s.t.Context(), ""); err != nil || status.Refused() {
		s.t.Fatalf("the status is %+v, %v", status, err)
	}
	if len(s.want.named("adapter")) > 0 && s.Must(s.activate(ops.Options{Check: true})).Refused() {
		s.t.Fatal("--check finds drift")
	}
}
