package flowrun

import (
	"io"
	"strings"

	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/workspace"
)

// The end of a command's output is shown up to these sizes, which an agent can read.
const (
	tailBytes = 3000
	tailLines = 25
)

// tail returns the end of a command's log, or "" if that is gone.
func tail(w *workspace.Workspace, output string) string {
	file, err := w.FS.Open(output)
	if err != nil {
		return ""
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, size-tailBytes), tailBytes))
	return lastLines(string(data))
}

func lastLines(output string) string {
	end := output[max(0, len(output)-tailBytes):]
	lines := strings.Split(strings.TrimRight(results.Uncoloured(strings.ToValidUTF8(end, "")), "\r\n"), "\n")
	lines = lines[max(0, len(lines)-tailLines):]
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar's last state
	}
	return strings.Join(lines, "\n")
}
