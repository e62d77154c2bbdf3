package main

import (
	"bytes"
	_ "embed"
	"errors"
	"io"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/interp"
)

// No registry has commands such as sed for Windows, so those of the Linux machine do the work, on the same files.

//go:embed commands.txt
var commands string

// address is free, since the tests have a network of their own.
const address = "127.0.0.1:7001"

// Call is a command to run, and Answer how it has ended.
type (
	Call struct {
		Args  []string
		Dir   string
		Input []byte
		// Drive is the folder that is the caller's drive C.
		Drive string
	}
	Answer struct {
		Output, Errors []byte
		Status         int
	}
)

func runOnLinux(args []string, dir string, stdin io.Reader, stdout, stderr io.Writer) error {
	drive, err := os.ReadFile(`C:\place`)
	if err != nil {
		return err
	}
	call := Call{Dir: dir, Drive: string(drive)}
	for _, arg := range args {
		call.Args = append(call.Args, asLinuxKnowsIt(arg, dir))
	}
	// Any other command must leave the input to those after it.
	filters := strings.Fields("awk cat cut fold grep head sed sort tail tee tr wc")
	readsInput := slices.Contains(filters, args[0]) && !namesFile(args, dir) || slices.Contains(args, "-")
	if readsInput && stdin != nil {
		call.Input, _ = io.ReadAll(stdin) // An input that is closed is an empty one.
	}
	client, err := rpc.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer client.Close()
	var answer Answer
	if err := client.Call("Linux.Run", call, &answer); err != nil {
		return err
	}
	_, _ = stdout.Write(answer.Output)
	_, _ = stderr.Write(answer.Errors)
	if answer.Status != 0 {
		return interp.ExitStatus(answer.Status)
	}
	return nil
}

// asLinuxKnowsIt spells the path of a file with forward slashes, and without the short names of Windows.
func asLinuxKnowsIt(arg, dir string) string {
	if _, err := os.Stat(in(dir, arg)); err != nil || !regexp.MustCompile(`\w[\\~]`).MatchString(arg) {
		return arg
	}
	if long, err := filepath.EvalSymlinks(arg); err == nil && filepath.IsAbs(arg) {
		arg = long
	}
	return filepath.ToSlash(arg)
}

func namesFile(args []string, dir string) bool {
	info, err := os.Stat(in(dir, args[len(args)-1]))
	return len(args) > 1 && args[0] != "tee" && err == nil && !info.IsDir()
}

func in(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Linux runs commands.
type Linux struct{}

var onDrive = regexp.MustCompile(`^[CZ]:[/\\]`)

// Run runs one command.
func (Linux) Run(call Call, answer *Answer) error {
	pathOf := func(arg string) string {
		if !onDrive.MatchString(arg) {
			return arg
		}
		return map[byte]string{'C': call.Drive}[arg[0]] + strings.ReplaceAll(arg[2:], `\`, "/")
	}
	var output, errs bytes.Buffer
	cmd := exec.Command(call.Args[0])
	for _, arg := range call.Args[1:] {
		cmd.Args = append(cmd.Args, pathOf(arg))
	}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = pathOf(call.Dir), bytes.NewReader(call.Input), &output, &errs
	err := cmd.Run()
	*answer = Answer{bytes.ReplaceAll(output.Bytes(), []byte(call.Drive), []byte("C:")),
		errs.Bytes(), cmd.ProcessState.ExitCode()}
	if _, hasRun := errors.AsType[*exec.ExitError](err); hasRun {
		return nil
	}
	return err
}

func serve() error {
	listener, err := net.Listen("tcp", address)
	if err == nil {
		err = rpc.Register(Linux{})
	}
	if err == nil {
		rpc.Accept(listener)
	}
	return err
}
