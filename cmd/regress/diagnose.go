package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/report"
	"github.com/regress/regress/scene"
)

// intentFlags say what a screenshot of the sweep is meant to show. Each stands for a key of a case.
var intentFlags = []struct{ name, key, usage string }{
	{"env", "env", "the sweep is lit by the panorama in `FILE`, not by the kit's"},
	{"engine", "engine", "the sweep is drawn by the engine `NAME`; fixes are given in its terms"},
	{"turn", "environment.turn", "the environment is meant to be turned by these `DEGREES` about +Y"},
	{"exposure", "color.exposure", "all light is meant to be scaled by this `GAIN`"},
	{"tone", "color.tone", "the tone `CURVE` is meant to be on, such as aces, agx or neutral"},
}

// addIntent adds those flags, and returns what reads them.
func addIntent(cmd *cobra.Command) func() []scene.Override {
	flags := cmd.Flags()
	for _, f := range intentFlags {
		flags.String(f.name, "", f.usage)
	}
	assignments := flags.StringArray("set", nil, "declare any other key of the sweep's case, as `KEY=VALUE`; repeats")
	return func() (overrides []scene.Override) {
		for _, f := range intentFlags {
			if flag := flags.Lookup(f.name); flag.Changed {
				overrides = append(overrides, scene.Set(f.key, flag.Value.String()))
			}
		}
		for _, assignment := range *assignments {
			overrides = append(overrides, scene.Assign(assignment))
		}
		return overrides
	}
}

func examinerOf(intent []scene.Override) (*diagnose.Examiner, error) {
	intended, err := scene.Load("", intent...)
	if err != nil {
		return nil, err
	}
	return diagnose.NewExaminer(intended)
}

func diagnoseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "diagnose SHOT.png",
		Short:   "Name what is wrong with a screenshot of the sweep, or with any picture beside its golden",
		Example: "  regress diagnose shot.png\n  regress diagnose shot.png --golden good.png --env sky.hdr --turn -90",
		Args:    takes(1, 1),
	}
	goldenFile := cmd.Flags().String("golden", "", "explain the change from the same engine's good picture in `FILE`")
	intent := addIntent(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		examiner, err := examinerOf(intent())
		if err != nil {
			return err
		}
		d, err := diagnoseFiles(cmd, examiner, args[0], *goldenFile)
		if err != nil {
			return err
		}
		return conclude(cmd, d, report.Diagnosis(d), len(d.Faults) == 0 && !d.Changed)
	}
	return cmd
}

func diagnoseFiles(
	cmd *cobra.Command, examiner *diagnose.Examiner, shotFile, goldenFile string,
) (*diagnose.Diagnosis, error) {
	shot, err := golden.Load(shotFile)
	if err != nil {
		return nil, err
	}
	if goldenFile == "" {
		if rest := picture.Unexamined(shot); rest != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning: not examined:", rest)
		}
		return examiner.Diagnose(cmd.Context(), shot)
	}
	good, err := golden.Load(goldenFile)
	if err != nil {
		return nil, err
	}
	for _, warning := range picture.Warnings(good, shot) {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
	d, err := examiner.DiagnoseChange(cmd.Context(), good, shot)
	if !errors.Is(err, diagnose.ErrGoldenIsNotTheSweep) {
		return d, err
	}
	verdict, err := golden.Judge(good, shot, golden.Rules{})
	if err != nil {
		return nil, err
	}
	return diagnose.AnyPicture(good, shot, verdict), nil
}
