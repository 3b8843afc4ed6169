package main

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
)

// A shot is a picture of the sweep whose faults are known.
type shot struct {
	name     string
	declared []string // KEY=VALUE
	faults   []string
	accept   []string // other single names that are as right
	picture  func() image.Image
	golden   func() image.Image // nil if it has none
}

func shotsOf(source string) []shot {
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		return labelled(source)
	}
	return drawn(source)
}

// A label is an item of labels.json, as tools/shots writes it or as the test data's shots/sweeps has it.
type label struct {
	File, Golden, Env   string
	Faults, Accept, Set []string

	Names []string // any one of them is right
	Flags []string // of regress diagnose, with paths from the test data's folder
}

func labelled(dir string) (shots []shot) {
	var labels []label
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "labels.json"))), &labels))
	load := func(file string) func() image.Image {
		return func() image.Image { return must(golden.Load(filepath.Join(dir, file))) }
	}
	for _, l := range labels {
		s := shot{name: filepath.Join(dir, l.File), faults: l.Faults, accept: l.Accept, picture: load(l.File)}
		if l.Env != "" {
			s.declared = append([]string{"env=" + panorama(dir, l.Env)}, l.Set...)
			s.golden = load(cmp.Or(l.Golden, filepath.Join(filepath.Dir(l.File), "healthy.png")))
		} else {
			s.declared = assignments(l.Flags, filepath.Join(dir, "..", ".."))
			s.faults, s.accept = l.Names[:min(1, len(l.Names))], l.Names
			if l.Golden != "" {
				s.golden = load(l.Golden)
			}
		}
		shots = append(shots, s)
	}
	return shots
}

// panorama looks in env, here or one level up.
func panorama(dir, name string) string {
	file := filepath.Join(dir, "env", name+".hdr")
	if _, err := os.Stat(file); err != nil {
		return filepath.Join(dir, "..", "env", name+".hdr")
	}
	return file
}

func assignments(flags []string, root string) (all []string) {
	keys := map[string]string{"--env": "env=" + root + "/", "--tone": "color.tone=", "--turn": "environment.turn="}
	for flag := range slices.Chunk(flags, 2) {
		all = append(all, keys[flag[0]]+flag[1])
	}
	return all
}

// drawn leaves out the preset whose lookup is wrong by design, and the faults of a table that a preset does not read.
func drawn(panorama string) (shots []shot) {
	var renderer scene.Renderer
	for _, engine := range pbr.Engines() {
		if engine.Integral != pbr.SplitSum || engine.KnownFault != "" {
			continue
		}
		draw := func(overrides ...scene.Override) func() image.Image {
			return func() image.Image {
				preset := []scene.Override{scene.Set("env", panorama), scene.Set("engine", engine.Name)}
				c := must(scene.Load("", append(preset, overrides...)...))
				return must(must(renderer.Prepare(context.Background(), c)).Picture(context.Background()))
			}
		}
		s := shot{
			name: panorama + "/" + engine.Name + "/healthy", declared: []string{"env=" + panorama},
			picture: draw(scene.Assign("samples=1")), golden: sync.OnceValue(draw()),
		}
		shots = append(shots, s)
		for _, fault := range scene.Faults() {
			if strings.HasPrefix(fault.Name, "dfg-") && engine.Albedo != pbr.AlbedoTable {
				continue
			}
			s.name, s.faults = panorama+"/"+engine.Name+"/"+fault.Name, []string{fault.Name}
			s.picture = draw(scene.Inject(fault.Name))
			shots = append(shots, s)
		}
	}
	return shots
}
