package ops

import (
	"context"
	"slices"

	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/activate/review"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Person is the user at a terminal.
type Person interface {
	// Pick returns the names of the plugins or the skills to install.
	Pick(ctx context.Context, noun string, offers []resolve.Option) ([]string, error)
	// Consent asks whether the kits may execute these things.
	Consent(ctx context.Context, kits []consent.Kit) bool
}

// interview puts each question to the person once, though a command may be planned several times.
type interview struct {
	// person is nil if there is nobody to ask.
	person  Person
	picked  []string
	answers map[string]bool
}

func newInterview(person Person) *interview {
	return &interview{person: person, answers: map[string]bool{}}
}

// picker returns the function that asks for plugins or skills, or nil if there is nobody to ask.
func (i *interview) picker(ctx context.Context) func(string, []resolve.Option) ([]string, error) {
	if i.person == nil {
		return nil
	}
	return func(noun string, offers []resolve.Option) ([]string, error) {
		var err error
		if i.picked == nil {
			i.picked, err = i.person.Pick(ctx, noun, offers)
		}
		return i.picked, err
	}
}

func (i *interview) consents(ctx context.Context, kits []consent.Kit) bool {
	question := string(textcodec.PlainJSON(kits))
	if _, asked := i.answers[question]; !asked && i.person != nil {
		i.answers[question] = i.person.Consent(ctx, kits)
	}
	return i.answers[question]
}

// seekConsent returns all that the user consents to with this command.
// It fails if the user declines a kit that may not be installed without consent.
func (c *command) seekConsent(reviewed *review.Result, report *Report) ([]consent.Kit, error) {
	question := reviewed.Question()
	switch {
	case len(question) == 0 || c.options.AllowExec:
	case c.options.readOnly():
		report.Diagnostics.Add(reviewed.Preview()...)
		return nil, nil
	case !c.person.consents(c.ctx, question):
		declined := reviewed.Declined()
		report.Diagnostics.Add(declined.Only(diag.Warning)...)
		return reviewed.Given, declined.Only(diag.Error).Err()
	}
	return slices.Concat(reviewed.Given, question), nil
}

// recordConsent only warns of a failure, since the kits are installed by then.
func (c *command) recordConsent(kits []consent.Kit) diag.List {
	defer consent.Follow(c.Workspace)
	if len(kits) == 0 {
		return nil
	}
	if err := consent.Give(c.Workspace, kits...); err != nil {
		return diag.List{diag.Warnf("your consent was not recorded: %v", err).
			WithFix("Run `kit trust`.")}
	}
	return nil
}
