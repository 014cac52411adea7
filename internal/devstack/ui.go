package devstack

import (
	"context"
	"net"
	"path/filepath"

	uiserver "github.com/temporalio/ui-server/v2/server"
	uiconfig "github.com/temporalio/ui-server/v2/server/config"
	uioptions "github.com/temporalio/ui-server/v2/server/server_options"

	"github.com/nightshift-agents/nightshift/internal/devstack/port"
)

const preferredUIPort = 8233

func (t *Temporal) startUI(ctx context.Context, dir string) error {
	claim, err := port.Kept(filepath.Join(dir, "temporal-ui.port"), preferredUIPort)
	if err != nil {
		return err
	}
	t.running.add(claim.Release)

	ui := uiserver.NewServer(uioptions.WithConfigProvider(&uiconfig.Config{
		TemporalGRPCAddress: t.Address,
		Host:                port.Host,
		Port:                claim.Number,
		EnableUI:            true,
		DefaultNamespace:    namespace,
		HideLogs:            true,
		CORS:                uiconfig.CORS{CookieInsecure: true}, // Plain HTTP would otherwise lose the CSRF cookie.
		// These two would call other hosts.
		NotifyOnNewVersion: false,
		DisableNewsFetch:   true,
	}))
	go func() { _ = ui.Start() }() // It returns an error only for a configuration that cannot be read.
	t.running.add(ui.Stop)
	t.UIURL = "http://" + claim.Address()

	return await(ctx, "Temporal UI", func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", claim.Address())
		if err != nil {
			return err
		}
		return conn.Close()
	})
}
