package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/cmd/regress/internal/kit"
)

type kitResult struct {
	Dir   string   `json:"dir"`
	Files []string `json:"files"`
}

func kitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "kit DIR",
		Short:   "Write what another engine needs to draw the standard sweep",
		Example: "  regress kit sweep-kit",
		Args:    takes(1, 1),
	}
	force := cmd.Flags().Bool("force", false, "replace files that differ from the kit's")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := args[0]
		if dir == "" {
			return errors.New("the directory's name is empty")
		}
		names, err := kit.Write(cmd.Context(), dir, kit.Options{Replace: *force})
		if errors.Is(err, kit.ErrDiffers) {
			return fmt.Errorf("%w; nothing was written: choose another directory, or pass --force", err)
		} else if err != nil {
			return err
		}
		guide := filepath.Join(dir, "README.md")
		text := fmt.Sprintf("%s has %s\nstart with %s\n", dir, strings.Join(names, ", "), guide)
		return conclude(cmd, kitResult{dir, names}, text, true)
	}
	return cmd
}
