package proc

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a command with all that it starts. It is a job, since that also holds a process whose parent has ended.
// Where no job can be made, the calls on it fail, and only the command itself can be ended.
type group struct {
	leader *os.Process
	job    windows.Handle
}

func groupOf(leader *os.Process) group {
	job, _ := windows.CreateJobObject(nil, nil)
	_ = leader.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return group{leader, job}
}

func (g group) close() { _ = windows.CloseHandle(g.job) }

// terminate kills, since Windows has no gentle way to end a tree of processes.
func (g group) terminate() { g.kill() }

func (g group) kill() {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = g.leader.Kill()
}

// tether has Windows end the job when kit's handle to it closes.
func (g group) tether() (release func()) {
	limit := func(flags uint32) {
		var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		info.BasicLimitInformation.LimitFlags = flags
		_, _ = windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
			uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	}
	limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	return func() { limit(0) }
}

// stopReading waits for the copying from a pipe, but not for a program that still holds the pipe.
func stopReading(_ *os.File, copied <-chan error) {
	select {
	case <-copied:
	case <-time.After(grace):
	}
}

func status(state *os.ProcessState) int { return state.ExitCode() }
