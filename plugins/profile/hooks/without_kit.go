package hooks

import (
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// This file tells a person who does not have kit that the project's guards are off.

// WithoutKit is what a client is to say then. It has no character that a shell or printf would act on.
func WithoutKit() sdk.Verdict {
	const notice = "The guards of this project are off, because the program kit is not on PATH. " +
		"Install it, and run kit trust."
	return sdk.Verdict{Notice: notice, Context: "Tell the user this: " + notice}
}

// unlessKit returns a command that prints a reply unless kit is there. sh, PowerShell and cmd have no condition in
// common, so it has git run one: git brings a shell on every system. They have only double quotes in common, so those
// of the reply are written in octal. The last "#" hides the "; exit 0", which cmd passes on as arguments.
func unlessKit(reply []byte) string {
	format := strings.ReplaceAll(strings.TrimSpace(string(reply)), `"`, `\042`)
	return `git -c "alias.unless-kit=!command -v kit >/dev/null || printf '` + format + `' #" unless-kit ; exit 0`
}

// WithoutKitUse returns the entry that prints a reply at the start of a conversation where kit is missing.
func WithoutKitUse(start Use, reply []byte) Use {
	start.Command, start.Reply = unlessKit(reply), reply
	return start
}
