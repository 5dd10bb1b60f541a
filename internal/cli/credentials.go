package cli

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/errand/errand/internal/credentials"
)

func credentialsCommand() *cobra.Command {
	folder := credentialFolder()
	list := func(*cobra.Command, []string) error {
		all, err := folder.List()
		for _, c := range all {
			say(os.Stdout, "%s: for %s; kept in %s", c.Name, strings.Join(slices.Concat(c.Origins, c.Apps), ", "), cmp.Or(strings.TrimSpace(c.SecretEnv+" "+c.TOTPEnv), "the keyring"))
		}
		return err
	}
	var credential credentials.Credential
	var withTOTP bool
	add := &cobra.Command{
		Use: "add NAME", Short: "Store a secret, read from the terminal or standard input, and bind it", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var secret, seed string
			if credential.Name = args[0]; credential.SecretEnv+credential.TOTPEnv == "" {
				secret, err = readSecret(cmd.Context(), "secret")
			}
			if withTOTP && err == nil {
				seed, err = readSecret(cmd.Context(), "TOTP seed")
			}
			if err != nil {
				return err
			}
			return folder.Add(credential, secret, seed)
		},
	}
	add.Flags().StringArrayVar(&credential.Origins, "origin", nil, "an `origin` that may receive it, such as https://app.example.com")
	add.Flags().StringArrayVar(&credential.Apps, "app", nil, "an `application` that may receive it")
	add.Flags().StringVar(&credential.SecretEnv, "env", "", "take the secret from this environment `variable`, not the keyring")
	add.Flags().StringVar(&credential.TOTPEnv, "totp-env", "", "take the TOTP seed from this environment `variable`")
	add.Flags().BoolVar(&withTOTP, "totp", false, "also store a TOTP seed in the keyring")
	add.MarkFlagsMutuallyExclusive("totp", "totp-env")

	cmd := &cobra.Command{Use: "credentials", Short: "Keep secrets that agents can have typed but never see", Args: cobra.NoArgs, RunE: list}
	cmd.AddCommand(add,
		&cobra.Command{Use: "list", Short: "List the credentials and their bindings", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{Use: "remove NAME", Short: "Forget a credential", Args: cobra.ExactArgs(1), ValidArgsFunction: completing(credentialNames), RunE: func(_ *cobra.Command, args []string) error {
			return folder.Remove(args[0])
		}},
	)
	return cmd
}
