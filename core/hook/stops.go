package hook

import (
	"fmt"
	"slices"

	"github.com/kit/kit/core/internal/homefile"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

const (
	maxBlocks = manifest.MaxStopBlocks
	// maxRemembered bounds the list that is kept between runs.
	maxRemembered = 512
)

// streak counts the stops of one conversation that were blocked in a row.
type streak struct {
	Conversation string `json:"conversation"`
	Blocks       int    `json:"blocks"`
}

func (r *run) streakFile() homefile.File[[]streak] {
	return homefile.File[[]streak]{Home: r.Machine.Home, Name: "cache/stops.json", Format: 1, Cache: true}
}

// conversation tells the conversations and their subagents apart, in all workspaces.
func (r *run) conversation(call sdk.HookCall) string {
	return r.home.w.Abs(r.home.w.State) + " " + call.Session + " " + call.Agent
}

// blocksSoFar counts the stops in a row that kits have blocked before this one.
func (r *run) blocksSoFar(call sdk.HookCall) int {
	if !call.Event.IsStop() {
		return 0
	}
	streaks, _ := r.streakFile().Read() // A cache never fails.
	for _, s := range streaks {
		if s.Conversation == r.conversation(call) {
			return s.Blocks
		}
	}
	return 0
}

// capStops lets the agent stop once kits have kept it going too often.
func (r *run) capStops(call sdk.HookCall, verdict sdk.Verdict) sdk.Verdict {
	file := r.streakFile()
	mine := streak{Conversation: r.conversation(call)}
	isMine := func(s streak) bool { return s.Conversation == mine.Conversation }
	if streaks, _ := file.Read(); !verdict.Block && !slices.ContainsFunc(streaks, isMine) {
		return verdict
	}
	err := file.Update(func(streaks *[]streak) {
		if i := slices.IndexFunc(*streaks, isMine); i >= 0 {
			mine = (*streaks)[i]
			*streaks = slices.Delete(*streaks, i, i+1)
		}
		mine.Blocks++
		if verdict.Block && mine.Blocks <= maxBlocks {
			*streaks = append((*streaks)[max(0, len(*streaks)-maxRemembered):], mine)
		}
	})
	r.note(err)
	switch {
	case !verdict.Block:
	case mine.Blocks > maxBlocks:
		notice := fmt.Sprintf("kit: a stop hook has blocked %d times in a row, so the turn ends here.", maxBlocks)
		return sdk.Verdict{Notice: paragraphs(verdict.Notice, notice)}
	case err != nil && call.Continued:
		// The count cannot be stored, so a hook may block only once in a row.
		return sdk.Verdict{Notice: verdict.Notice}
	}
	return verdict
}
