package flow

// Kind is a kind of evidence. Each has a file kind_NAME.go, which implements [evidenceKind].
type Kind string

// kinds is in the order in which a gate gathers evidence. Commands come first, since one may change files.
var kinds = []evidenceKind{
	commandKind{}, artifactKind{}, changesKind{}, safeguardsKind{}, approvalKind{}, claimKind{},
}

// evidenceKind is all that differs between the kinds of evidence.
// The methods that take an [evaluation] may use its [World]. The others go by their arguments alone.
type evidenceKind interface {
	traits() traits
	// wellFormed reports whether an expectation that was read from a log has the fields that this kind needs.
	wellFormed(e *Expectation) bool

	// gather finds and records this kind's evidence for the current step.
	// It returns an outcome only if it has sent the run back or blocked it.
	gather(v *evaluation) (*Outcome, error)
	// accept applies an event that brings evidence. If the event does not fit, it changes nothing and returns false.
	accept(s *State, step *Step, e *Expectation, event Event) bool

	// recheck looks again at this kind's lasting evidence of all steps, just before the run completes.
	// It returns what is stale though it was met, or an outcome if it has sent the run back or blocked it.
	recheck(v *evaluation) (unmet []Check, sentBack *Outcome, err error)
	// markIfStale corrects a verified check for a report, if the files have changed since. It records nothing.
	markIfStale(v *evaluation, step *Step, e *Expectation, c *Check) error

	// assess returns the standing and the findings that follow from the evidence, which may be nil.
	assess(e *Expectation, evidence *Evidence) Check
	// summary says in a phrase what the expectation asks for in the run with this id.
	summary(e *Expectation, run string) string
	// advice tells the agent how to meet the expectation, which stands as c says.
	advice(s *State, step *Step, e *Expectation, c Check) string
}

// traits are the fixed facts about a kind of evidence.
type traits struct {
	name Kind
	// needs ends the sentence "it cannot be claimed: it needs ...".
	needs string
	// mustBeRevised means that, once a run has come back to a step, the evidence counts only after a revision.
	mustBeRevised bool
	// startedByNext means that "kit flow next" takes the first step, so a step's instructions need give no advice.
	startedByNext bool
	// detailIsMarkdown means that kit words the check's detail in Markdown, and that it also says what was wanted.
	detailIsMarkdown bool
}

// Kinds lists the kinds of evidence that a flow can ask for.
func Kinds() []Kind { return []Kind{Command, Artifact, ChangedFiles, Approval, Claim} }

// rules returns the implementation of a kind, or nil if it is unknown. No run starts with an unknown kind.
func (k Kind) rules() evidenceKind {
	for _, kind := range kinds {
		if kind.traits().name == k {
			return kind
		}
	}
	return nil
}

// traits is zero for an unknown kind, so that a status which was read from a file can always be shown.
func (k Kind) traits() traits {
	if kind := k.rules(); kind != nil {
		return kind.traits()
	}
	return traits{}
}

// statement is what approvals and claims share: someone's word about a text, which kit cannot check again.
type statement struct{}

func (statement) wellFormed(e *Expectation) bool { return e.Run == nil }

// gather has nothing to do, since a person or the agent brings a statement.
func (statement) gather(*evaluation) (*Outcome, error) { return nil, nil }

func (statement) recheck(*evaluation) ([]Check, *Outcome, error) { return nil, nil, nil }

func (statement) markIfStale(*evaluation, *Step, *Expectation, *Check) error { return nil }

func (statement) summary(e *Expectation, _ string) string { return e.Text }
