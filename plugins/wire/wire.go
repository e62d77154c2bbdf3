// Package wire is what both ends of the adapter protocol share: the handshake,
// the capabilities' names, and the passage between the SDK's types and the
// generated messages. The SDK imports it, so it cannot import the SDK.
package wire

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/kit/kit/plugins/wire/adapterv1"
)

// Version is the protocol's major version, which is agreed on at the handshake.
// Adding a field or a capability leaves it as it is. Any other change needs a
// new package beside adapter.v1, and a new number.
const Version = 1

// The variable that tells an adapter that kit started it. It is no secret.
const (
	CookieKey   = "KIT_ADAPTER"
	CookieValue = "serve"
)

// MaxMessage bounds a request and a reply, in bytes.
const MaxMessage = 256 << 20

// Window lets a large bundle cross in one go, without waiting for gRPC's flow control to open up.
const Window = 8 << 20

// The capabilities. Each stands for optional calls that an adapter answers.
const (
	Hooks  = "hooks"
	Doctor = "doctor"
	Relay  = "relay"
)

// PluginName is the name of the one go-plugin plugin in a process.
const PluginName = "adapter"

// Handshake returns go-plugin's handshake, which is the same at both ends.
func Handshake() plugin.HandshakeConfig {
	return plugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: CookieKey, MagicCookieValue: CookieValue}
}

// Plugins returns the plugin set that serves server. The host passes nil.
func Plugins(server adapterv1.AdapterServiceServer) plugin.PluginSet {
	return plugin.PluginSet{PluginName: &service{server: server}}
}

type service struct {
	plugin.NetRPCUnsupportedPlugin
	server adapterv1.AdapterServiceServer
}

func (s *service) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	adapterv1.RegisterAdapterServiceServer(server, s.server)
	return nil
}

func (s *service) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return adapterv1.NewAdapterServiceClient(conn), nil
}
