package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in a release's build.
var release string

// version falls back on what the Go toolchain recorded: the tag or commit that was built.
func version() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(release, cmp.Or(info, &debug.BuildInfo{}).Main.Version, "(devel)")
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			say(cmd.OutOrStdout(), "errand %s (%s, %s/%s)", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
