package main

import (
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/output"
)

// claim refuses outputs that would overwrite an input or someone else's file. It then reserves them, so that
// reading one is an error: that protects the files which an input names, such as a model's textures.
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
