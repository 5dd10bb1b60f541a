package cli

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/errand/errand/internal/credentials"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/settings"
)

// Completion has no way to report an error, so what cannot be read offers nothing.

func completing(names func(context.Context) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return names(cmd.Context()), cobra.ShellCompDirectiveNoFileComp
	}
}

func oneOf(choices ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
}

func skillNames(ctx context.Context) (names []string) {
	_ = withStore(ctx, func(db *store.Store) error {
		rows, err := db.Skills(ctx)
		for _, row := range rows {
			names = append(names, strings.TrimPrefix(row.Key, store.SkillPrefix))
		}
		return err
	})
	return names
}

func computerNames(context.Context) []string {
	loaded, _ := settings.Load()
	names := slices.AppendSeq([]string{"browser", "desktop"}, maps.Keys(loaded.Computers))
	profiles, _ := os.ReadDir(loaded.Path("profiles"))
	for _, profile := range profiles {
		names = append(names, profile.Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func credentialFolder() credentials.Folder {
	return credentials.Folder(new(settings.Settings).Path("credentials"))
}

func credentialNames(context.Context) (names []string) {
	all, _ := credentialFolder().List()
	for _, credential := range all {
		names = append(names, credential.Name)
	}
	return names
}
