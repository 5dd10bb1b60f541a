package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/replay"
	"github.com/errand/errand/internal/store"
	"github.com/errand/errand/task"
)

func skillsCommand() *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		return withStore(cmd.Context(), func(db *store.Store) error {
			rows, err := db.Skills(cmd.Context())
			for _, row := range rows {
				var skill replay.Skill
				_ = json.Unmarshal([]byte(row.Data), &skill) // A damaged one is still listed, so that it can be forgotten.
				say(os.Stdout, "%s (%s): %d verified, %d failed\n    %s", strings.TrimPrefix(row.Key, store.SkillPrefix), strings.Join(skill.Inputs, ", "), row.Runs, row.Failures, skill.Goal)
			}
			if len(rows) == 0 && err == nil {
				say(os.Stderr, "There are no skills. A subtask with save_as makes one.")
			}
			return err
		})
	}
	each := func(use, short string, do func(*cobra.Command, *errand.Executor, string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.MinimumNArgs(1), ValidArgsFunction: completing(skillNames), RunE: func(cmd *cobra.Command, args []string) error {
			return withExecutor(func(x *errand.Executor) error {
				for _, arg := range args {
					if err := do(cmd, x, arg); err != nil {
						return err
					}
				}
				return nil
			})
		}}
	}
	var folder string
	var replace bool
	export := each("export NAME...", "Write skills as files, to standard output or into a folder", func(cmd *cobra.Command, x *errand.Executor, name string) error {
		file, err := x.ExportSkill(cmd.Context(), name)
		if err != nil {
			return err
		}
		if folder != "" {
			return os.WriteFile(filepath.Join(folder, name+".json"), file, 0o644)
		}
		_, err = os.Stdout.Write(file)
		return err
	})
	export.Flags().StringVar(&folder, "to", "", "write NAME.json into this `folder`")
	imports := each("import FILE...", "Check skill files and save them", func(cmd *cobra.Command, x *errand.Executor, path string) error {
		path, file, err := readFile(cmd.Context(), path, replay.MaxSkill)
		name := ""
		if err == nil {
			name, err = x.ImportSkill(cmd.Context(), file, replace)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		say(os.Stdout, "Imported %s.", name)
		return nil
	})
	imports.ValidArgsFunction = nil // It takes files.
	imports.Flags().BoolVar(&replace, "replace", false, "replace a skill of the same name")

	cmd := &cobra.Command{Use: "skills", Short: "List, show, export, import and forget skills", Args: cobra.NoArgs, RunE: list}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the skills", Args: cobra.NoArgs, RunE: list},
		each("show NAME...", "Show a skill's steps and checks", showSkill), export, imports,
		each("forget NAME...", "Delete skills", func(cmd *cobra.Command, x *errand.Executor, name string) error {
			_, err := x.Skills(cmd.Context(), task.Skills{Forget: name})
			return err
		}),
	)
	return cmd
}

func showSkill(cmd *cobra.Command, x *errand.Executor, name string) error {
	file, err := x.ExportSkill(cmd.Context(), name)
	if err != nil {
		return err
	}
	skill, err := replay.ParseSkill(file)
	if err != nil {
		return err
	}
	checks, _ := json.Marshal(skill.Success) // They have just been decoded.
	say(os.Stdout, "%s\nInputs: %s\nStart: %s", skill.Goal, strings.Join(skill.Inputs, ", "), skill.URL)
	for i, entry := range skill.Entries {
		say(os.Stdout, "%2d. %s", i+1, entry.Step)
	}
	say(os.Stdout, "Checks: %s", checks)
	return nil
}
