package launch

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// limits keeps some of a server's tools from a client that cannot do so itself. It stands between the two,
// which send each other one JSON-RPC message a line.
type limits struct{ allowed, denied []string }

func (l limits) allows(tool string) bool {
	return (l.allowed == nil || slices.Contains(l.allowed, tool)) && !slices.Contains(l.denied, tool)
}

// serve runs a server on kit's streams, and exits with its status. It returns only if the server cannot start.
func (l limits) serve(command proc.Command) error {
	command.Stderr, command.Tether = os.Stderr, true
	result, err := l.run(command, os.Stdin, os.Stdout)
	if err == nil {
		os.Exit(result.Status)
	}
	return err
}

func (l limits) run(command proc.Command, fromClient io.Reader, toClient io.Writer) (proc.Result, error) {
	// With a real pipe as its input, the end of the server is seen at once, and not at the client's next message.
	serverInput, toServer, err := os.Pipe()
	if err != nil {
		return proc.Result{}, err
	}
	defer serverInput.Close()
	fromServer, serverOutput := io.Pipe()
	var sending sync.Mutex
	send := func(line []byte) {
		sending.Lock()
		defer sending.Unlock()
		_, _ = toClient.Write(line) // A client that is gone also closes the server's input.
	}
	go func() {
		defer toServer.Close()
		eachLine(fromClient, func(line []byte) {
			if refusal := l.refusal(line); refusal != nil {
				send(refusal)
			} else {
				_, _ = toServer.Write(line) // The end of the server ends the run.
			}
		})
	}()
	var forwarding sync.WaitGroup
	forwarding.Go(func() { eachLine(fromServer, func(line []byte) { send(l.withoutOtherTools(line)) }) })
	command.Stdin, command.Stdout = serverInput, serverOutput
	result, err := proc.Run(context.Background(), command)
	_ = serverOutput.Close() // It never fails.
	forwarding.Wait()
	return result, err
}

func eachLine(stream io.Reader, visit func(line []byte)) {
	lines := bufio.NewReader(stream)
	for {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 {
			visit(line)
		}
		if err != nil {
			return
		}
	}
}

// refusal returns the reply to a call of a tool that is kept from the client, and nil for any other message.
func (l limits) refusal(line []byte) []byte {
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct{ Name string }
	}
	_ = json.Unmarshal(line, &request) // Other methods have parameters of other shapes.
	var problem string
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(line), []byte("[")):
		problem = "A batch of messages is not supported."
	case request.Method == "tools/call" && !l.allows(request.Params.Name):
		problem = "The kit does not offer the tool " + request.Params.Name + "."
	default:
		return nil
	}
	const invalidParams = -32602
	type fault struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	}
	reply := struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   fault           `json:"error"`
	}{"2.0", request.ID, fault{invalidParams, problem}}
	return append(textcodec.PlainJSON(reply), '\n')
}

// withoutOtherTools takes the tools that are kept from the client out of a list of tools.
// Other messages stay as they are.
func (l limits) withoutOtherTools(line []byte) []byte {
	if !bytes.Contains(line, []byte(`"tools"`)) {
		return line
	}
	message, _ := textcodec.As[map[string]json.RawMessage](line)
	result, _ := textcodec.As[map[string]json.RawMessage](message["result"])
	tools, isList := textcodec.As[[]json.RawMessage](result["tools"])
	if !isList {
		return line
	}
	result["tools"] = textcodec.PlainJSON(slices.DeleteFunc(tools, func(described json.RawMessage) bool {
		tool, isTool := textcodec.As[struct{ Name string }](described)
		return !isTool || !l.allows(tool.Name)
	}))
	message["result"] = textcodec.PlainJSON(result)
	return append(textcodec.PlainJSON(message), '\n')
}
