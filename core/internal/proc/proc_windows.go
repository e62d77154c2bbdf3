package proc

import (
	"os"
	"os/exec"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func terminate(leader *os.Process) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

// kill has nothing left to do: Windows has no gentle way to end a tree of processes.
func kill(*os.Process) {}

// tether puts the command in a job, which Windows ends when kit's handle to it closes.
func tether(leader *os.Process) (release func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() {}
	}
	limit := func(flags uint32) {
		var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		info.BasicLimitInformation.LimitFlags = flags
		_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
			uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	}
	limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	_ = leader.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return func() {
		limit(0)
		_ = windows.CloseHandle(job)
	}
}

// stopReading waits for the copying from a pipe, but not for a program that still holds the pipe.
func stopReading(_ *os.File, copied <-chan error) {
	select {
	case <-copied:
	case <-time.After(grace):
	}
}

func status(state *os.ProcessState) int { return state.ExitCode() }
