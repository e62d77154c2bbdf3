package sdk

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/kit/kit/plugins/wire"
)

// Serve answers kit's calls for the adapters until kit is done, and then ends
// the process. It is all that an adapter's main function needs.
//
// Calls may run at the same time. A panic fails only the call that it occurs in.
// What an adapter prints is shown to the user if a call fails.
func Serve(adapters ...Adapter) {
	if os.Getenv(wire.CookieKey) != wire.CookieValue {
		fmt.Fprintf(os.Stderr,
			"%s is an adapter, which kit starts when it needs it.\nTo try it, run: kit adapter test %s\n",
			filepath.Base(os.Args[0]), os.Args[0])
		os.Exit(2)
	}
	go exitWithHost(os.Stdin)
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake(),
		Plugins:         wire.Plugins(newServer(adapters)),
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: os.Stderr, DisableTime: true}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(wire.MaxMessage),
				grpc.StaticStreamWindowSize(wire.Window),
				grpc.StaticConnWindowSize(wire.Window),
				grpc.UnaryInterceptor(recovering))...)
		},
	})
	os.Exit(0)
}

// exitWithHost waits for the end of a pipe that only kit holds open, so the
// process also ends when kit is killed.
func exitWithHost(pipe io.Reader) {
	_, _ = io.Copy(io.Discard, pipe)
	if dir := os.Getenv(plugin.EnvUnixSocketDir); dir != "" {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Type() == os.ModeSocket {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
		_ = os.Remove(dir)
	}
	os.Exit(0)
}
