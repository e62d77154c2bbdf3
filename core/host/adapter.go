package host

import (
	"context"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/wire"
	pb "github.com/kit/kit/plugins/wire/adapterv1"
)

// Capability names optional calls that an adapter has declared.
type Capability string

// The capabilities that this kit makes use of.
const (
	Hooks  Capability = wire.Hooks
	Doctor Capability = wire.Doctor
	Relay  Capability = wire.Relay
)

// Adapter is a running adapter. Its methods are safe for concurrent use.
type Adapter struct {
	Description sdk.Description
	// Profile is nil for an adapter that has none.
	Profile      *profile.Profile
	Origin       Origin
	Executable   string
	Capabilities []Capability
	// Examines lists the files that Diagnose needs.
	Examines []sdk.FactQuery

	process *process
}

// adapter returns one of the adapters that a process has described.
func (p *process) adapter(found program) (*Adapter, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if a := p.opened[found]; a != nil {
		return a, nil
	}
	a, err := newAdapter(found, p)
	if err == nil {
		p.opened[found] = a
	}
	return a, err
}

func newAdapter(found program, p *process) (*Adapter, error) {
	var served []string
	for _, described := range p.adapters {
		served = append(served, described.GetDescription().GetName())
	}
	at := slices.Index(served, found.name)
	if at < 0 && found.origin == File && len(served) == 1 {
		at = 0
	}
	if at < 0 {
		err := fmt.Errorf("%s describes %q, and no adapter of this name", found.executable, served)
		return nil, p.failure(found.name, "did not start", err)
	}
	a := &Adapter{
		Description:  wire.To[sdk.Description](p.adapters[at].GetDescription()),
		Origin:       found.origin,
		Executable:   found.executable,
		Capabilities: wire.To[[]Capability](p.adapters[at].GetCapabilities()),
		Examines:     wire.To[[]sdk.FactQuery](p.adapters[at].GetExamines()),
		process:      p,
	}
	if err := checkDescription(a.Description, a.Examines); err != nil {
		return nil, a.refuse("has an invalid description", err)
	}
	if err := a.readProfile(); err != nil {
		return nil, a.refuse("has an invalid profile", err)
	}
	return a, nil
}

func (a *Adapter) readProfile() (err error) {
	if a.Description.Profile == "" {
		if a.Origin == BuiltIn {
			a.Profile = clients.Named(a.Description.Name)
		}
		return nil
	}
	a.Profile, err = profile.Parse("profile", a.Description.Profile)
	if err != nil {
		return err
	}
	if a.Profile.Name != a.Description.Name {
		return fmt.Errorf("it is that of the adapter %q", a.Profile.Name)
	}
	// The layout gives the adapter paths under its profile's roots.
	for _, root := range a.Profile.Roots() {
		if !slices.Contains(a.Description.Roots, root) {
			return fmt.Errorf("the description lacks its root %+v", root)
		}
	}
	return nil
}

// Can reports whether the adapter has declared the capability.
func (a *Adapter) Can(capability Capability) bool { return slices.Contains(a.Capabilities, capability) }

// Project returns what the adapter wants for the request. All its paths are safe to join to their root.
func (a *Adapter) Project(ctx context.Context, request *sdk.Request) (*sdk.Result, error) {
	request, unknown := withKnownEvents(a.Description, request)
	in := &pb.ProjectRequest{Adapter: a.Description.Name, Request: wire.To[*pb.Request](request)}
	if !a.Description.SkillText {
		for _, skill := range in.GetRequest().GetBundle().GetSkills() {
			skill.Body = ""
		}
	}
	// Large requests take turns, since the process needs several times the size of each in memory.
	weight := min(int64(proto.Size(in)), inFlight/2)
	if err := a.process.room.Acquire(ctx, weight); err != nil {
		return nil, a.refuse("failed", err)
	}
	defer a.process.room.Release(weight)
	reply, err := call(ctx, a, "failed", a.process.deadlines.project, a.process.service.Project, in)
	if err != nil {
		return nil, err
	}
	result := wire.To[sdk.Result](reply.GetResult())
	if err := checkResult(&result, request.Scope, a.Description.Roots); err != nil {
		return nil, a.refuse("asked for output that kit refuses", err)
	}
	result.Losses = append(result.Losses, unknown...)
	return &result, nil
}

// DecodeHook translates what a client sent to a hook.
func (a *Adapter) DecodeHook(ctx context.Context, input sdk.HookInput) (sdk.HookCall, error) {
	if err := a.needs(Hooks); err != nil {
		return sdk.HookCall{}, err
	}
	in := &pb.DecodeHookRequest{Adapter: a.Description.Name, Input: wire.To[*pb.HookInput](input)}
	p := a.process
	reply, err := call(ctx, a, "could not read the hook's input", p.deadlines.call, p.service.DecodeHook, in)
	return wire.To[sdk.HookCall](reply.GetCall()), err
}

// EncodeVerdict returns what a hook prints for the client.
func (a *Adapter) EncodeVerdict(ctx context.Context, hook sdk.HookCall, verdict sdk.Verdict) ([]byte, error) {
	if err := a.needs(Hooks); err != nil {
		return nil, err
	}
	in := &pb.EncodeVerdictRequest{
		Adapter: a.Description.Name, Call: wire.To[*pb.HookCall](hook), Verdict: wire.To[*pb.Verdict](verdict),
	}
	p := a.process
	reply, err := call(ctx, a, "could not word the hook's verdict", p.deadlines.call, p.service.EncodeVerdict, in)
	return reply.GetOutput(), err
}

// Diagnose returns what would stop the client from loading the output. An adapter that is no [Doctor] finds nothing.
func (a *Adapter) Diagnose(ctx context.Context, exam *sdk.Exam) ([]sdk.Finding, error) {
	if !a.Can(Doctor) {
		return nil, nil
	}
	in := &pb.DiagnoseRequest{Adapter: a.Description.Name, Exam: wire.To[*pb.Exam](exam)}
	p := a.process
	reply, err := call(ctx, a, "could not examine the client", p.deadlines.project, p.service.Diagnose, in)
	return wire.To[[]sdk.Finding](reply.GetFindings()), err
}

// PlanRelay says how to run the client's headless program for one turn.
func (a *Adapter) PlanRelay(ctx context.Context, turn sdk.RelayTurn) (sdk.RelayPlan, error) {
	if err := a.needs(Relay); err != nil {
		return sdk.RelayPlan{}, err
	}
	in := &pb.PlanRelayRequest{Adapter: a.Description.Name, Turn: wire.To[*pb.RelayTurn](turn)}
	reply, err := call(ctx, a, "could not plan the relay", a.process.deadlines.call, a.process.service.PlanRelay, in)
	return wire.To[sdk.RelayPlan](reply.GetPlan()), err
}

// ReadRelay translates a line that the client's headless program printed.
func (a *Adapter) ReadRelay(ctx context.Context, line sdk.RelayLine) (sdk.RelayEvent, error) {
	in := &pb.ReadRelayRequest{Adapter: a.Description.Name, Line: wire.To[*pb.RelayLine](line)}
	p := a.process
	reply, err := call(ctx, a, "could not read the client's output", p.deadlines.call, p.service.ReadRelay, in)
	return wire.To[sdk.RelayEvent](reply.GetEvent()), err
}

func (a *Adapter) needs(capability Capability) error {
	if a.Can(capability) {
		return nil
	}
	return diag.Errorf("adapter %q does not support %s", a.Description.Name, capability).
		WithFix("`kit adapter list` shows what each adapter supports.")
}

func (a *Adapter) refuse(what string, cause error) error {
	return a.process.failure(a.Description.Name, what, cause)
}

// call makes one call under a deadline. what completes "adapter NAME …" if it fails.
func call[In, Out any](ctx context.Context, a *Adapter, what string, limit time.Duration,
	method func(context.Context, In, ...grpc.CallOption) (*Out, error), in In,
) (*Out, error) {
	started := time.Now()
	limited, cancel := context.WithDeadline(ctx, started.Add(limit))
	defer cancel()
	reply, err := method(limited, in)
	if err == nil {
		return reply, nil
	}
	if deadline, _ := limited.Deadline(); status.Code(err) == codes.DeadlineExceeded || time.Now().After(deadline) {
		err = fmt.Errorf("%w: the limit is %s", errTimeout, deadline.Sub(started).Round(10*time.Millisecond))
	}
	return nil, a.refuse(what, err)
}
