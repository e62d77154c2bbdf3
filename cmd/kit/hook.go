package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/hook"
	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/profile/projector"
	"github.com/kit/kit/plugins/sdk"
)

// exitHookRefused is the status with which a hook refuses a call.
const exitHookRefused = 2

// hookCommand exits with status 0, and prints only the verdict on standard output, since clients take many other
// statuses and outputs for a refusal. Only an entry that cannot make a status in its shell gets one from kit.
func (a *app) hookCommand() *cobra.Command {
	var adapter string
	var fromSubfolder bool
	printFaults := func(faults diag.List) { term.New(a.stderr).Diagnostics(faults) }
	cmd := &cobra.Command{
		Use:     "hook EVENT",
		Short:   "Answer a client's event, read from standard input",
		Example: "  kit hook pre_tool --adapter claude-code < event.json",
		Args:    cobra.ArbitraryArgs,
		// A newer kit may have written the client's entry.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		PersistentPreRun:   func(*cobra.Command, []string) {},
		Run: func(_ *cobra.Command, args []string) {
			defer func() {
				if cause := recover(); cause != nil {
					printFaults(diag.List{diag.Errorf("the hook crashed: %v", cause)})
				}
			}()
			event, needsStatus := strings.CutSuffix(strings.Join(args, " "), " "+hooks.PowerShellsMark)
			reply, faults := a.hook(event, adapter, fromSubfolder)
			out := a.stdout
			if needsStatus && hooks.IsRefusal(reply) {
				out, a.status = a.stderr, exitHookRefused
			}
			_, err := out.Write(reply)
			printFaults(append(faults, diag.From(err)...))
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		printFaults(diag.From(err))
		return nil
	})
	cmd.Flags().StringVar(&adapter, "adapter", "", "the `NAME` of the calling client's adapter")
	cmd.Flags().BoolVar(&fromSubfolder, hooks.FromSubfolder, false,
		"act only if the client was started where it reads no other entry of kit's")
	return cmd
}

// withoutShellsPart drops the "; exit 0" that ends a hook's entry. cmd, in which some clients run hooks on Windows,
// knows no semicolon, and passes all of it on as arguments.
func withoutShellsPart(args []string) []string {
	last := len(args) - 3
	if last < 1 || args[0] != "hook" || args[last+1] != "exit" || args[last+2] != "0" {
		return args
	}
	return append(slices.Clone(args[:last]), strings.TrimSuffix(args[last], ";"))
}

func (a *app) hook(event, adapter string, fromSubfolder bool) (reply []byte, faults diag.List) {
	if term.IsTerminal(a.stdin) {
		return nil, diag.List{diag.Errorf("this command is for clients to run").
			WithFix("To try a hook, pipe an event's JSON into it.")}
	}
	payload, unread := hook.ReadPayload(a.stdin)
	if unread != nil {
		payload, unread = nil, diag.From(unread)[0].WithFix("No hook ran for this event.")
	}
	if !slices.Contains(sdk.Events(), sdk.Event(event)) {
		return nil, diag.List{diag.Errorf("there is no event %q", event).
			WithFix("Use one of %v, or upgrade kit.", sdk.Events())}
	}
	if adapter == "" {
		return nil, diag.List{diag.Errorf("the client is not named").WithFix("Add --adapter NAME.")}
	}
	request := hook.Request{
		Dest: a.dest, Scope: a.scope(), Event: sdk.Event(event), Payload: payload, Unread: unread,
		Adapter: adapter, FromSubfolder: fromSubfolder,
	}
	var err error
	request.Machine, err = workspace.ThisMachine()
	if err != nil {
		return nil, diag.From(err)
	}
	for _, entry := range os.Environ() {
		// Windows keeps each drive's current folder in an entry without a name.
		if name, _, _ := strings.Cut(entry, "="); name != "" {
			request.EnvNames = append(request.EnvNames, strings.ToValidUTF8(name, "?"))
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// Watching for signals starts a thread, so it begins only when the hook starts another program.
	request.OnStart = sync.OnceFunc(func() {
		interrupted, stop := interruptible(ctx)
		context.AfterFunc(interrupted, func() {
			cancel()
			stop()
		})
	})
	var adapters *host.Host
	request.Open = func(project *workspace.Workspace, inKit *profile.Profile) (hook.Translator, error) {
		if inKit != nil {
			return ownAdapter{&projector.Adapter{Profile: inKit}}, nil
		}
		if own := builtin.ForHooks(adapter); own != nil {
			return ownAdapter{own}, nil
		}
		request.OnStart()
		adapters = host.New(hostOptions(project))
		return adapters.Open(ctx, adapter)
	}
	reply, faults = hook.Run(ctx, request)
	if adapters != nil {
		adapters.Close()
	}
	return reply, faults
}

// ownAdapter translates for a hook in kit's own process. To start another one would take longer than all else that
// a hook does, and is not possible in every sandbox.
type ownAdapter struct{ adapter *projector.Adapter }

func (o ownAdapter) DecodeHook(_ context.Context, input sdk.HookInput) (sdk.HookCall, error) {
	return o.adapter.DecodeHook(input)
}

func (o ownAdapter) EncodeVerdict(_ context.Context, call sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	return o.adapter.EncodeVerdict(call, verdict)
}
