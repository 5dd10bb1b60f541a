package cli

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/errand/errand/internal/server"
)

func toolsCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use: "tools", Short: "Print the tools as function definitions, with guidance for a planner", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			definitions, err := server.Definitions(format)
			if err != nil {
				return err
			}
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(definitions)
		},
	}
	command.Flags().StringVar(&format, "format", server.Formats[0], "one of "+strings.Join(server.Formats, ", "))
	completeFlag(command, "format", oneOf(server.Formats...))
	return command
}
