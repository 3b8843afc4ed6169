package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/cmd/regress/internal/describe"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/harmonics"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

// isHarmonics reports whether inspect should take a file that is no texture for one of harmonics.
func isHarmonics(path string, convention harmonics.Convention) bool {
	if files.CheckRegular(path) != nil { // a pipe cannot be read again
		return false
	}
	isText := slices.Contains([]string{".txt", ".json", ".csv"}, strings.ToLower(filepath.Ext(path)))
	return isText || convention != harmonics.AsFileSays
}

// inspectHarmonics audits a file that holds nothing else.
func inspectHarmonics(cmd *cobra.Command, path, env string, convention harmonics.Convention) error {
	file, err := harmonics.Load(path, convention)
	if err != nil {
		return fmt.Errorf("%w (it is not a known kind of picture, so it was read as spherical harmonics)", err)
	}
	if env == "" {
		return fmt.Errorf("%s: these are spherical harmonics, as %v: name their panorama with --env",
			path, file.Convention)
	}
	panorama, err := scene.LoadTexture(env)
	if err != nil {
		return err
	}
	audit, err := file.Audit(cmd.Context(), panorama)
	if err != nil {
		return files.Error(path, err)
	}
	return conclude(cmd, struct {
		Harmonics *harmonics.Audit  `json:"harmonics"`
		Warnings  []sampler.Finding `json:"warnings"`
	}{audit, append([]sampler.Finding{}, audit.Findings...)}, describe.HarmonicsAudit(audit), true)
}

// auditHarmonicsWithin returns nil if a cube's file has none. If they cannot be audited, it only warns.
func auditHarmonicsWithin(
	cmd *cobra.Command, path string, panorama *texture.Texture, convention harmonics.Convention,
) (audit *harmonics.Audit) {
	if panorama == nil || files.CheckRegular(path) != nil {
		return nil
	}
	file, err := harmonics.Load(path, convention)
	if err == nil {
		audit, err = file.Audit(cmd.Context(), panorama)
	}
	if err != nil && !errors.Is(err, harmonics.ErrNone) {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: the harmonics were not audited: %v\n", err)
	}
	return audit
}
