//go:build clients && unix

package clients

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

// eachClient runs a test for each of the five clients, one after another.
func eachClient(t *testing.T, test func(t *testing.T, client *Client)) {
	for _, client := range All() {
		t.Run(client.Name, func(t *testing.T) { test(t, client) })
	}
}
