package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/liveview"
	"github.com/errand/errand/internal/server"
	"github.com/errand/errand/settings"
)

func serveCommand() *cobra.Command {
	var address string
	var aliases []string
	command := &cobra.Command{
		Use: "serve", Short: "Serve the tools, the decisions API and the live view over HTTP", Args: cobra.NoArgs,
		Long: "Serve the tools, the decisions API and the live view over HTTP.\n\n" +
			"Agents send ERRAND_TOKEN as a bearer token. The live view's link carries ERRAND_VIEW_TOKEN,\n" +
			"and only that one can approve. Either is made, and printed, if it is not set.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			given := os.Getenv("ERRAND_TOKEN")
			return withServer(cmd.Context(), address, aliases, cmp.Or(given, rand.Text()), func(_ *errand.Executor, s *server.Server) error {
				out := cmd.OutOrStdout()
				say(out, "Listening: %s", s.Address.URL())
				if given == "" {
					say(out, "Token:     %s", s.AgentToken)
				}
				say(out, "Live view: %s", s.Link())
				return s.Serve(cmd.Context())
			})
		},
	}
	command.Flags().StringVar(&address, "listen", "127.0.0.1:7433", "the `address` to listen on; port 0 takes a free one")
	command.Flags().StringSliceVar(&aliases, "allow-host", nil, "another `name[:port]` by which the server is reached, such as a proxy's")
	return command
}

// withServer runs use on an executor and a server that has yet to Serve. With no agentToken, that is only the live view.
func withServer(ctx context.Context, listen string, aliases []string, agentToken string, use func(*errand.Executor, *server.Server) error) error {
	loaded, err := settings.Load()
	if err != nil {
		return err
	}
	address, err := server.Listen(ctx, listen, aliases)
	if err != nil {
		return err
	}
	defer address.Close()
	if address.Exposed() {
		say(os.Stderr, "errand: other machines can reach %s, and it is not encrypted; put a TLS proxy or a tunnel before it", listen)
	}
	// A run that could open the live view could approve itself.
	loaded.Policy.DenyDomains = append(loaded.Policy.DenyDomains, address.Hosts()...)
	return withOptions(errand.Options{Settings: loaded, Watched: true}, func(x *errand.Executor) error {
		s, err := server.New(x, server.Options{
			Address: address, AgentToken: agentToken, PersonToken: cmp.Or(os.Getenv("ERRAND_VIEW_TOKEN"), rand.Text()),
			Version: version(), Store: loaded.Store(),
		})
		if err != nil {
			return err
		}
		withdraw, err := liveview.Publish(loaded.Path(liveview.Folder), s.Link())
		if err != nil {
			return err
		}
		return errors.Join(use(x, s), withdraw())
	})
}

func viewCommand() *cobra.Command {
	return &cobra.Command{
		Use: "view", Short: "Print the link to the live view of each running Errand", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			loaded, err := settings.Load()
			if err != nil {
				return err
			}
			links, err := liveview.Links(loaded.Path(liveview.Folder))
			for _, link := range links {
				say(cmd.OutOrStdout(), "%s", link)
			}
			if err == nil && len(links) == 0 {
				say(cmd.ErrOrStderr(), "No live view is running. Start one with `errand serve` or `errand mcp --view`.")
				return errReported
			}
			return err
		},
	}
}
