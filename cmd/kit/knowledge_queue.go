package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/knowledge/markdown"
	"github.com/kit/kit/core/knowledge/queue"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/shell"
)

func (a *app) knowledgeQueueCommand(flags *storeFlags) *cobra.Command {
	return parent(&cobra.Command{
		Use:     "queue",
		Short:   "Keep track of the records that are still to be sent to a team's MCP store",
		Example: "  kit knowledge queue list",
	}, a.queueListCommand(flags), a.queueTakeCommand(flags), a.queueDoneCommand(flags), a.queueRetryCommand(flags))
}

// queueWork is what a command does with the queue.
type queueWork[R any] func(ctx context.Context, sender queue.Sender, args []string) (*R, error)

// inQueue adapts a command's work on the queue. Ctrl-C ends its context.
func inQueue[R any](a *app, flags *storeFlags, do queueWork[R]) work[R] {
	return inWorkspace(a, func(w *workspace.Workspace, args []string) (*R, error) {
		isRepository := *flags == storeFlags{} || *flags == storeFlags{provider: markdown.RepositoryName}
		if a.global || !isRepository {
			return nil, usageError{diag.Errorf("the queue holds only the records of a project's repository").
				WithFix("Leave out --global, --provider, --vault and --repo.")}
		}
		ctx, stop := interruptible(context.Background())
		defer stop()
		result, err := do(ctx, queue.Sender{Workspace: w, Notify: term.New(a.stderr).Text}, args)
		if delivery, isDelivery := any(result).(*queue.Delivery); isDelivery && err == nil {
			a.report(delivery.Warnings)
		}
		return result, err
	})
}

func queueLine(verb, record string) string {
	return shell.Join([]string{"kit", "knowledge", "queue", verb, record})
}

func (a *app) queueListCommand(flags *storeFlags) *cobra.Command {
	return define(a, &cobra.Command{
		Use:     "list",
		Short:   "List the records that the team's store may lack, each with what to do next",
		Example: "  kit knowledge queue list",
		Args:    cobra.NoArgs,
	}, inQueue(a, flags, func(_ context.Context, sender queue.Sender, _ []string) (*queue.Waiting, error) {
		return queue.List(sender.Workspace)
	}), showWaiting)
}

func showWaiting(p *term.Printer, waiting *queue.Waiting) {
	if waiting.Store == "" {
		p.Linef("This project has no team store, so nothing waits.")
	} else if len(waiting.Entries) == 0 {
		p.Linef("Nothing waits for %s.", waiting.Store)
	}
	for _, e := range waiting.Entries {
		p.Linef("%s [%s]", e.Record, e.State)
		switch e.State {
		case queue.Held:
			p.Linef("  Correct it first: %s.", e.Reason)
		case queue.Unconfirmed:
			p.Linef("  It may have arrived. Look in %s for the key %s with the version %s.",
				waiting.Store, e.Key, e.Version)
			p.Linef("  If it is there: %s --ref ID", queueLine("done", e.Record))
			p.Linef("  If it is not: %s", queueLine("retry", e.Record))
		default:
			p.Linef("  If %s can be reached: %s", waiting.Store, queueLine("take", e.Record))
		}
	}
}

func (a *app) queueTakeCommand(flags *storeFlags) *cobra.Command {
	return define(a, &cobra.Command{
		Use:     "take RECORD",
		Short:   "Print the text to send for a record, and note that it is on its way",
		Example: "  kit knowledge queue take docs/decisions/storage.md",
		Args:    cobra.ExactArgs(1),
	}, inQueue(a, flags, func(ctx context.Context, sender queue.Sender, args []string) (*queue.Delivery, error) {
		return sender.Take(ctx, args[0])
	}), func(p *term.Printer, d *queue.Delivery) {
		p.Text(d.Text)
		notice := term.New(a.stderr)
		if d.Ref == "" {
			notice.Linef("Look in %s for this key. Replace that entry with this text, or add one if there is none.",
				d.Store)
		} else {
			notice.Linef("In %s, replace the entry %q with this text.", d.Store, d.Ref)
		}
		notice.Linef("Then run: %s --ref ID", queueLine("done", d.Record))
	})
}

func (a *app) queueDoneCommand(flags *storeFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "done RECORD --ref ID",
		Short:   "Note that the store has the text that was taken",
		Example: "  kit knowledge queue done docs/decisions/storage.md --ref note-41",
		Args:    cobra.ExactArgs(1),
	}
	ref := cmd.Flags().String("ref", "", "the store's own `ID` for the entry")
	done := func(ctx context.Context, sender queue.Sender, args []string) (*queue.Delivery, error) {
		return sender.Done(ctx, args[0], *ref)
	}
	return define(a, cmd, inQueue(a, flags, done), func(p *term.Printer, d *queue.Delivery) {
		p.Linef("Noted that %s has %s. Commit its receipt, which is under .knowledge.", d.Store, d.Record)
		if d.State != queue.Sent {
			p.Linef("The record has changed since it was taken, so it waits again.")
		}
	})
}

func (a *app) queueRetryCommand(flags *storeFlags) *cobra.Command {
	return define(a, &cobra.Command{
		Use:     "retry RECORD",
		Short:   "Note that the text that was taken did not arrive, so that it can be taken again",
		Example: "  kit knowledge queue retry docs/decisions/storage.md",
		Args:    cobra.ExactArgs(1),
	}, inQueue(a, flags, func(ctx context.Context, sender queue.Sender, args []string) (*queue.Delivery, error) {
		return sender.Retry(ctx, args[0])
	}), func(p *term.Printer, d *queue.Delivery) {
		p.Linef("Noted that %s did not arrive in %s.", d.Record, d.Store)
	})
}
