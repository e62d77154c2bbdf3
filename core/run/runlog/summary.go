package runlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Status returns where a run stands. It reads the summary beside the log, and replays the log only if the
// summary was made from other bytes. So a damaged log is still noticed.
func Status(w *workspace.Workspace, id string) (*flow.Status, error) {
	status := readSummary(w, id)
	if status == nil {
		l, err := Load(w, id)
		if err != nil {
			return nil, err
		}
		status = l.Status()
	}
	if status.Running != nil && !IsLocked(w, id, verbLock) {
		status.Running = nil
	}
	return status, nil
}

// summaryHeader is the summary's first line. Its checksum covers the log and then the summary itself.
func summaryHeader(id string, logSum uint32, body []byte) string {
	sum := crc32.Update(logSum, crc32.IEEETable, body)
	return fmt.Sprintf("format %d kit %s run %s %08x", format, version.Current(), id, sum)
}

func (l *Log) writeSummary() error {
	body, err := textcodec.JSON(l.Status())
	if err != nil {
		return err
	}
	file, err := l.w.FS.OpenFile(Dir(l.w, l.id, summaryFile), os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	size, err := fmt.Fprintf(file, "%s\n%s", summaryHeader(l.id, l.sum, body), body)
	return errors.Join(err, file.Truncate(int64(size)), file.Close())
}

// readSummary returns nil if there is no summary that matches the log.
func readSummary(w *workspace.Workspace, id string) *flow.Status {
	if CheckID(id) != nil {
		return nil
	}
	text, err := afero.ReadFile(w.FS, Dir(w, id, summaryFile))
	if err != nil {
		return nil
	}
	log, err := w.FS.Open(Dir(w, id, logFile))
	if err != nil {
		return nil
	}
	defer log.Close()
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, log); err != nil {
		return nil
	}
	header, body, _ := bytes.Cut(text, []byte("\n"))
	if string(header) != summaryHeader(id, sum.Sum32(), body) {
		return nil
	}
	var status flow.Status
	if err := json.Unmarshal(body, &status); err != nil {
		return nil
	}
	return &status
}
