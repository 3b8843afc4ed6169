package main

import (
	"context"
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
)

// A shot is a picture of the sweep whose faults are known.
type shot struct {
	name, panorama string
	faults         []string
	pictures       func() (good, picture image.Image)
}

func shotsOf(source string) []shot {
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		return labelled(source)
	}
	return drawn(source)
}

// labelled reads labels.json. Each picture has a healthy.png beside it, and the panoramas are in env, here or one level up.
func labelled(dir string) (shots []shot) {
	var labels []struct {
		File, Env string
		Faults    []string
	}
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "labels.json"))), &labels))
	panoramas := filepath.Join(dir, "env")
	if _, err := os.Stat(panoramas); err != nil {
		panoramas = filepath.Join(dir, "..", "env")
	}
	for _, l := range labels {
		file := filepath.Join(dir, l.File)
		shots = append(shots, shot{file, filepath.Join(panoramas, l.Env+".hdr"), l.Faults, func() (good, picture image.Image) {
			return must(golden.Load(filepath.Join(filepath.Dir(file), "healthy.png"))), must(golden.Load(file))
		}})
	}
	return shots
}

// drawn leaves out the preset whose lookup is wrong by design, and the faults of a table that some presets do not have.
func drawn(panorama string) (shots []shot) {
	var renderer scene.Renderer
	for _, engine := range pbr.Engines() {
		if engine.Integral != pbr.SplitSum || engine.Name == "godot-4.0-beta7" {
			continue
		}
		draw := func(overrides ...scene.Override) image.Image {
			c := must(scene.Load("", append(overrides, scene.Set("env", panorama), scene.Set("engine", engine.Name))...))
			return must(must(renderer.Prepare(context.Background(), c)).Picture(context.Background()))
		}
		name, healthy := panorama+"/"+engine.Name+"/", sync.OnceValue(func() image.Image { return draw() })
		shots = append(shots, shot{name + "healthy", panorama, nil, func() (good, picture image.Image) { return healthy(), draw(scene.Assign("samples=1")) }})
		for _, fault := range scene.Faults() {
			if !slices.Contains([]string{"dfg-wrapped", "dfg-flipped", "dfg-8bit"}, fault.Name) {
				shots = append(shots, shot{name + fault.Name, panorama, []string{fault.Name}, func() (good, picture image.Image) { return healthy(), draw(scene.Inject(fault.Name)) }})
			}
		}
	}
	return shots
}
