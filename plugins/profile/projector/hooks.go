package projector

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/checkup"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
)

func (j *Job) hooks() error {
	// The losses of permissions say what a client lacks of kit's own hooks.
	isKits := func(hook sdk.Hook) bool { return hook.WatchesGuards || hook.Kind == sdk.KindPermissions }
	if j.Profile.Hooks == nil {
		j.loseAll(sdk.ItemsOf(slices.DeleteFunc(slices.Clone(j.Hooks), isKits)))
		return nil
	}
	uses := j.uses()
	switch {
	case len(uses) == 0:
		return nil
	case j.adapter.Hooks != nil:
		return j.adapter.Hooks(j, uses)
	}
	return j.WriteHooks(uses)
}

// uses adds, to the events of the kits' hooks, those that kit needs in this client.
func (j *Job) uses() []hooks.Use {
	req := *j.Request
	req.Hooks = hooks.Needed(j.Profile, j.Bundle)
	uses := hooks.InUse(j.Profile, &req, j.Out)
	if j.Layout.Personal {
		// One call of kit runs the handlers of both layers.
		return slices.DeleteFunc(uses, func(use hooks.Use) bool {
			return slices.Contains(j.Layout.ServedEvents, use.Event)
		})
	}
	if !j.IsUser() && slices.ContainsFunc(req.Hooks, watchesGuards) {
		reply, _ := j.adapter.EncodeVerdict(sdk.HookCall{Event: sdk.SessionStart}, hooks.WithoutKit())
		uses = append(uses, hooks.WithoutKitUse(uses[0], reply))
	}
	return uses
}

func watchesGuards(hook sdk.Hook) bool { return hook.WatchesGuards }

// HookFile is the path of the client's file for hooks.
func (j *Job) HookFile() string { return j.hookPlace().File }

// hookPlace is where the user has hooks already, if the client would stop reading those once its usual file exists.
func (j *Job) hookPlace() profile.Config {
	b := j.Profile.Hooks
	usual := profile.Config{File: j.SettingsFile(b.File), Key: b.Key}
	if b.Fallback == nil || j.Exists(usual.File) {
		return usual
	}
	fallback := profile.Config{File: j.Profile.RootPath(b.Fallback.File), Key: b.Fallback.Key}
	if len(userfile.ObjectAt(j.Facts[fallback.File].Text, fallback.Key)) > 0 {
		return fallback
	}
	return usual
}

// WriteHooks gives the client an entry for each event, as its profile says.
func (j *Job) WriteHooks(uses []hooks.Use) error {
	if b := j.Profile.Hooks; b.Fallback != nil && j.Facts[b.Fallback.File].Ignored && !j.Exists(b.File) {
		j.Out.Lose(uses[0].Items[0], "any hooks of your own in "+b.Fallback.File, j.Profile.ShortName+" reads "+b.File+
			" instead, and kit looks into nothing that git ignores; move them to the client's file in your home")
	}
	j.Require(j.HookFile(), j.Profile.Hooks.Requires)
	for _, use := range uses {
		j.WriteHook(use, j.Profile.Hooks.EntryFor(use.Event))
	}
	return nil
}

// WriteHook fills the template of an entry for one event, and puts it into the client's file.
func (j *Job) WriteHook(use hooks.Use, template profile.Object) {
	place := j.hookPlace()
	key := place.Key
	if !slices.Contains(profile.Texts(template), profile.SlotEvent) {
		key = append(slices.Clip(key), use.Name)
	}
	entry := template.Fill(profile.Slots{profile.SlotCommand: use.Command, profile.SlotEvent: use.Name})
	j.Entry(sdk.Entry{Path: place.File, Key: key, Element: use.Command}, entry, use.Items...)
}

// WriteScript returns a value for [Adapter.Hooks] that writes a script in place of entries. See [hooks.Script].
func WriteScript(source string) func(*Job, []hooks.Use) error {
	return func(j *Job, uses []hooks.Use) error {
		file := j.HookFile()
		if hooks.IsForSubfolders(j.Hooks) {
			file = hooks.SubfolderScript(file)
		}
		j.Out.Write(file, hooks.Script(source, uses), hooks.Items(uses)...)
		return nil
	}
}

// checkGuards tells the doctor of guards that the client does not enforce, since activation says so only once.
func (a *Adapter) checkGuards(report *checkup.Report) {
	isGuard := func(hook sdk.Hook) bool { return hook.Event == sdk.PreTool }
	enforces := func(scope sdk.Scope) bool { return a.Profile.In(scope).RunsGuards() }
	switch {
	case !slices.ContainsFunc(report.Hooks, isGuard) || enforces(report.Scope):
	case enforces(sdk.ScopeUser):
		report.Warn("Install the kits that have guards with --global.", "runs no guard of a project's kits.")
	default:
		report.Warn("Use the client's own permissions for what must not happen.", "lets no guard refuse a tool call.")
	}
}

// HasHooks implements [sdk.OptionalHooks].
func (a *Adapter) HasHooks() bool { return a.Profile.Hooks != nil }

var errNoHooks = errors.New("the profile has no hooks block")

// DecodeHook implements [sdk.HookAdapter]. A guest's call is skipped if the guest
// has an entry of its own, and is otherwise handled in the guest's protocol.
func (a *Adapter) DecodeHook(in sdk.HookInput) (sdk.HookCall, error) {
	if !a.HasHooks() {
		return sdk.HookCall{}, errNoHooks
	}
	if guest := a.guestThatSent(in); guest != nil {
		call, err := guest.DecodeHook(in)
		call.Dialect = guest.Profile.Name
		call.Skip = call.Skip || slices.Contains(in.Others, guest.Profile.Name)
		return call, err
	}
	call, err := hooks.Decode(a.Profile, in)
	if err == nil && a.Decode != nil {
		err = a.Decode(in, &call)
	}
	return call, err
}

// guestThatSent trusts a field of the input over a variable, which a client inherits from another one's shell.
func (a *Adapter) guestThatSent(in sdk.HookInput) *Adapter {
	var fields map[string]json.RawMessage
	if len(a.Guests) == 0 || hooks.Read(in, &fields) != nil {
		return nil
	}
	for _, guest := range a.Guests {
		if sign := guest.Profile.Hooks.SignField; sign != "" && fields[sign] != nil {
			return guest
		}
	}
	for _, guest := range a.Guests {
		if fields["transcript_path"] == nil && slices.Contains(in.EnvNames, guest.Profile.Hooks.SignVariable) {
			return guest
		}
	}
	return nil
}

// EncodeVerdict implements [sdk.HookAdapter].
func (a *Adapter) EncodeVerdict(call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	if !a.HasHooks() {
		return nil, errNoHooks
	}
	for _, guest := range a.Guests {
		if guest.Profile.Name == call.Dialect {
			return guest.EncodeVerdict(call, verdict)
		}
	}
	verdict = hooks.Fit(a.Profile.Hooks, call.Event, hooks.WithOwnKeys(a.Profile, call, verdict))
	if a.Encode != nil {
		return a.Encode(call, verdict), nil
	}
	return hooks.Encode(hooks.ReplyTo(a.Profile.Hooks, call.Event, verdict)), nil
}
