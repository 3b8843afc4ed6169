package main

import (
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/output"
)

// claim refuses outputs that would lose something, and sees to it that the command reads none of them.
// The inputs need only be those that it was given, and not the files that they name.
func claim(inputs []string, outputs ...output.File) error {
	if err := output.Check(inputs, outputs...); err != nil {
		return err
	}
	for _, f := range outputs {
		files.Reserve(f.Path)
	}
	return nil
}

func pictureAt(path string) output.File { return output.File{Path: path, Kind: output.Picture} }

// checkOutputs refuses, before anything is judged or updated, the outputs of a gate that would lose something.
func (g *gate) checkOutputs(inputs ...string) error {
	if err := output.CheckReportFolder(g.Artifacts, inputs...); err != nil {
		return err
	}
	outputs := append(output.Report(g.Artifacts), output.File{Path: g.junit, Kind: output.JUnit}, pictureAt(g.FLIPMap))
	if err := output.Check(append(inputs, g.Policy.Config), outputs...); err != nil {
		return err
	}
	files.Reserve(g.FLIPMap)
	return nil
}
