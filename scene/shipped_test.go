package scene

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
)

// changed returns the path of a copy of a model, with some of its text replaced.
func changed(t *testing.T, path string, pairs ...string) string {
	text := string(testenv.Must(os.ReadFile(path)))
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("%s has no %s", path, pairs[i])
		}
		text = strings.ReplaceAll(text, pairs[i], pairs[i+1])
	}
	return testenv.File(t, "m.gltf", text)
}

func smallModel(t *testing.T, path string, settings ...string) *image.NRGBA {
	return picture(t, append(settings, "model="+path, "size=64x48", "samples=1", "ibl.cube_size=32")...)
}

// The pictures are three.js's, from crosscheck/models. Each feature is also taken away, to show that it counts.
func TestSkinsLightsInstancesAndSpecularAgreeWithThree(t *testing.T) {
	testenv.Slow(t)
	stage := testenv.Own("models/stage.gltf")
	colourError := func(model, view string, settings ...string) float64 {
		got := picture(t, append(settings, "model="+model, "engine=three-r188", "size=512x384")...)
		want := stored(testenv.Own("models/stage." + view + ".three.png"))
		return testenv.Must(golden.Judge(want, got, golden.Rules{})).Color
	}
	const limit, dark = 8, "environment.intensity=0"
	if got := max(colourError(stage, "rest"), colourError(stage, "lights", dark)); got > limit {
		t.Errorf("the colour error is %.1f", got)
	}
	for _, feature := range []string{
		`"skin"`, `"EXT_mesh_gpu_instancing"`, `"KHR_materials_ior"`, `"KHR_materials_specular"`, `"spot":`,
	} {
		without := changed(t, stage, feature, `"no `+feature[1:])
		if got := colourError(without, "lights", dark); got < 2*limit {
			t.Errorf("without %s, the colour error is only %.1f", feature, got)
		}
	}
}

func TestModelLightsScalesThem(t *testing.T) {
	stage, dark := testenv.Own("models/stage.gltf"), "environment.intensity=0"
	if worstCode(smallModel(t, stage, "model_lights=0"), smallModel(t, changed(t, stage, `"light":`, `"no":`))) != 0 {
		t.Error("a scale of 0 does not turn the lights off")
	}
	if worstCode(smallModel(t, stage, dark, "model_lights=0.5"), smallModel(t, stage, dark, "color.exposure=0.5")) > 1 {
		t.Error("a scale of a half is not an exposure of a half")
	}
	if worstCode(smallModel(t, stage, dark), smallModel(t, stage, dark, "environment.turn=90")) != 0 {
		t.Error("the lights turn with the environment")
	}
}

func TestSpecularTexturesMultiplyTheirFactors(t *testing.T) {
	var file bytes.Buffer // sRGB 188 is a half, and 51 is a fifth
	texel := &image.NRGBA{Pix: []byte{188, 255, 0, 51}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	testenv.Must(0, png.Encode(&file, texel))
	lists := fmt.Sprintf(`"textures": [{"source": 0}], "images": [{"uri": "data:;base64,%s"}], "asset"`,
		base64.StdEncoding.EncodeToString(file.Bytes()))
	stage := testenv.Own("models/stage.gltf")
	textured := changed(t, stage, `"asset"`, lists,
		`"specularFactor": 0.7`, `"specularTexture": {"index": 0}, "specularColorTexture": {"index": 0}`)
	plain := changed(t, stage, `"specularFactor": 0.7`, `"specularFactor": 0.2`, "[12, 3, 1]", "[6.03, 3, 0]")
	if got := worstCode(smallModel(t, textured), smallModel(t, plain)); got > 1 {
		t.Errorf("textures and factors differ by %d codes", got)
	}
}

func fault(t *testing.T, path string) string { return testenv.Data(t, "faults/files/gltf-"+path) }

func TestModelsThatSayTheSameGiveTheSamePicture(t *testing.T) {
	want := smallModel(t, fault(t, "skin-node-transform/tri.gltf"))
	for _, path := range []string{"skin-node-transform/skin.gltf", "integer-as-decimal/float-int.gltf"} {
		if got := worstCode(smallModel(t, fault(t, path)), want); got != 0 {
			t.Errorf("%s differs from the plain triangle by %d codes", path, got)
		}
	}
}

func TestRequiredLightsAreDrawn(t *testing.T) {
	path := fault(t, "lights-required/lights.gltf")
	if findings := prepare(t, "model="+path, "ibl.cube_size=32").Findings; len(findings) > 0 {
		t.Errorf("got %v", findings)
	}
	// The file's light lies in the triangle's plane, so it must be moved to show.
	moved := changed(t, path, `"nodes": [0]`, `"nodes": [0, 1]`,
		`"mesh": 0, `, `"mesh": 0}, {"translation": [0, 0, 1], `)
	if got := smallModel(t, moved, "environment.intensity=0").NRGBAAt(32, 24); got.R < 50 {
		t.Errorf("the triangle is %v", got)
	}
}

func TestCamerasAreCountedInTheOrderOfTheirNodes(t *testing.T) {
	path := fault(t, "camera-index/cams.gltf")
	narrow, wide := smallModel(t, path, "camera.index=0"), smallModel(t, path, "camera.index=1")
	const x, y = 32, 2 // the triangle reaches here only through the narrow camera, whose node is first
	if narrow.NRGBAAt(x, y).G == 0 || wide.NRGBAAt(x, y).G != 0 {
		t.Errorf("camera 0 shows %v, and camera 1 %v", narrow.NRGBAAt(x, y), wide.NRGBAAt(x, y))
	}
}

func TestAModelsTexturesKeepTheirEightBits(t *testing.T) {
	testenv.Slow(t)
	const count, side = 4, 2048
	dir := t.TempDir()
	var file bytes.Buffer
	testenv.Must(0, png.Encode(&file, image.NewNRGBA(image.Rect(0, 0, side, side))))
	var images, textures []string
	for i := range count {
		testenv.Must(0, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".png")), file.Bytes(), 0o666))
		images = append(images, fmt.Sprintf(`{"uri": "%s/%d.png"}`, filepath.ToSlash(dir), i))
		textures = append(textures, fmt.Sprintf(`{"source": %d}`, i))
	}
	stage := testenv.Own("models/stage.gltf")
	model := changed(t, stage,
		`"asset"`, `"images": [`+strings.Join(images, ",")+`], "textures": [`+strings.Join(textures, ",")+`], "asset"`,
		`"metallicFactor": 1`, `"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}`,
		`"specularFactor": 0.7`, `"specularTexture": {"index": 2}, "specularColorTexture": {"index": 3}`)
	held := func(path string) int {
		frame := prepare(t, "model="+path, "allow_outside=true", "size=64x48", "ibl.cube_size=32")
		testenv.Must(frame.Picture(t.Context()))
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties pools
		runtime.ReadMemStats(&memory)
		runtime.KeepAlive(frame)
		return int(memory.HeapAlloc)
	}
	without := held(stage)
	const floatCopies = 96 << 20 // which package sampler makes for speed, in the whole process
	if got, most := held(model)-without, 6*count*side*side+floatCopies; got > most {
		t.Errorf("the textures hold %d MiB, which is over %d", got>>20, most>>20)
	}
}

func TestShippedModels(t *testing.T) {
	dir := testenv.Data(t, "corpus/shipped")
	for _, name := range []string{"Lights.glb", "simple-instancing.glb"} {
		if findings := prepare(t, "model="+filepath.Join(dir, name), "ibl.cube_size=32").Findings; len(findings) > 0 {
			t.Errorf("%s: %v", name, findings)
		}
	}
	for _, name := range []string{"heart_draco.glb", "pirate.glb"} {
		_, err := Render(t.Context(), testenv.Must(Load("", Set("model", filepath.Join(dir, name)))))
		testenv.WantError(t, err, name, "gltf-transform/cli", " copy ")
	}
}
