package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/vec"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

// rig is a triangle on two joints, with its accessors in this order. The second joint is bound at y = 1, and stands
// at y = 2, turned a quarter about Z. The mesh's own node is far away.
var rig = func() string {
	var data []byte
	var accessors []string
	add := func(kind string, values ...float32) {
		accessors = append(accessors, fmt.Sprintf(
			`{"bufferView": 0, "byteOffset": %d, "componentType": 5126, "count": %d, "type": %q}`,
			len(data), len(values)/typeWidths[kind], kind))
		data = testenv.Must(binary.Append(data, binary.LittleEndian, values))
	}
	add("VEC3", 1, 0, 0, 1, 1, 0, 0, 2, 0)                // positions
	add("VEC3", 1, 0, 0, 1, 0, 0, 1, 0, 0)                // normals
	add("VEC4", 0, 9, 9, 9, 0, 1, 9, 9, 1, 9, 9, 9)       // joints, with nonsense where the weight is 0
	add("VEC4", 1, 0, 0, 0, 0.25, 0.25, 0, 0, 0, 0, 0, 0) // weights that add up to 1, to a half and to nothing
	add("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1)
	add("VEC3", 10, 0, 0, 20, 0, 0)     // two translations,
	add("VEC4", 0, 0, 0, 1, 0, 0, 1, 1) // rotations
	add("VEC3", 1, 1, 1, 3, 1, 1)       // and scales
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
"nodes": [{"mesh": 0, "skin": 0, "translation": [0, 0, 50]}, {"children": [2]},
  {"translation": [0, 2, 0], "rotation": [0, 0, 0.7071068, 0.7071068]}],
"skins": [{"joints": [1, 2], "inverseBindMatrices": 4}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}}]}],
"accessors": [%s], "bufferViews": [{"buffer": 0, "byteLength": %d}],
"buffers": [{"byteLength": %[2]d, "uri": "data:;base64,%s"}]}`,
		strings.Join(accessors, ",\n"), len(data), base64.StdEncoding.EncodeToString(data))
}()

func edited(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func instanced(attributes string) string {
	return edited(rig, `"skin": 0`, `"extensions": {"EXT_mesh_gpu_instancing": {"attributes": {`+attributes+`}}}`)
}

func lit(light string) string {
	return edited(rig, `"asset"`, `"extensions": {"KHR_lights_punctual": {"lights": [`+light+`]}}, "asset"`,
		`"translation": [0, 2, 0], "rotation": [0, 0, 0.7071068, 0.7071068]`,
		`"translation": [0, 2, 0], "rotation": [0, 1, 0, 1], "scale": [5, 5, 5],
		"extensions": {"KHR_lights_punctual": {"light": 0}}`)
}

func withMaterial(extensions string) string {
	return with(`"asset"`, `"materials": [{"extensions": {`+extensions+`}}], "asset"`,
		`"mode"`, `"material": 0, "mode"`)
}

func parsed(text string) *Model {
	return testenv.Must(parse([]byte(text), &directory{model: "m.gltf"}))
}

func wantNear(t *testing.T, what string, got, want vec.Vec3) {
	t.Helper()
	if !(got.Sub(want).Length() < 1e-5) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func (p Part) at(start, vertex int, w float32) vec.Vec3 {
	return p.World.Apply(vec3At(p.Mesh.Attributes[start:], vertex).Vec4(w)).XYZ()
}

func TestASkinPosesItsMesh(t *testing.T) {
	secondSet := `"WEIGHTS_0": 3, "JOINTS_1": 2, "WEIGHTS_1": 3`
	for name, c := range map[string]struct {
		text   string
		mirror float32
	}{
		"plain":                    {rig, 1},
		"joints outside the scene": {edited(rig, `"nodes": [0, 1]`, `"nodes": [0]`), 1},
		"eight joints a vertex":    {edited(rig, `"WEIGHTS_0": 3`, secondSet), 1},
		"a mirrored mesh node":     {edited(rig, `"skin": 0`, `"skin": 0, "scale": [-1, 1, 1]`), 1},
		"a mirrored skeleton":      {edited(rig, `"children"`, `"scale": [1, -1, 1], "children"`), -1},
	} {
		part, mirror := parsed(c.text).Parts[0], vec.V3(1, c.mirror, 1)
		for i, want := range []vec.Vec3{{X: 1}, {X: 0.5, Y: 2}, {X: -1, Y: 2}} {
			wantNear(t, fmt.Sprint(name, ": position ", i), part.at(0, i, 1), want.Mul(mirror))
		}
		for i, want := range []vec.Vec3{{X: 1}, vec.V3(1, 1, 0).Normalize(), {Y: 1}} {
			wantNear(t, fmt.Sprint(name, ": normal ", i), part.at(part.Normal, i, 0), want.Mul(mirror))
		}
		if _, determinant := part.World.Cofactors(); determinant != c.mirror {
			t.Errorf("%s: the triangles wind by a determinant of %g", name, determinant)
		}
		wantNear(t, name+": the size of the bounds", part.Max.Sub(part.Min), vec.V3(2, 2, 0))
	}
}

func TestPosingLeavesOtherUsersOfAMeshAlone(t *testing.T) {
	parts := parsed(edited(rig, `{"children"`, `{"mesh": 0, "children"`)).Parts
	wantNear(t, "the posed vertex", parts[0].at(0, 2, 1), vec.V3(-1, 2, 0))
	wantNear(t, "the plain vertex", parts[1].at(0, 2, 1), vec.V3(0, 2, 0))
}

func TestInstancesAreScaledTurnedAndMovedWithinTheirNode(t *testing.T) {
	for attributes, want := range map[string][]vec.Vec3{
		`"TRANSLATION": 5, "ROTATION": 6, "SCALE": 7`: {{X: 11, Z: 50}, {X: 20, Y: 3, Z: 50}},
		`"SCALE": 7`: {{X: 1, Z: 50}, {X: 3, Z: 50}},
		`"_ID": 5`:   {{X: 1, Z: 50}, {X: 1, Z: 50}},
		``:           {{X: 1, Z: 50}},
	} {
		parts := parsed(instanced(attributes)).Parts
		if len(parts) != len(want) {
			t.Fatalf("%s: %d parts, want %d", attributes, len(parts), len(want))
		}
		for i, part := range parts {
			wantNear(t, fmt.Sprint(attributes, ": instance ", i), part.at(0, 0, 1), want[i])
		}
	}
}

func TestALightTakesItsNodesPlaceButNotItsScale(t *testing.T) {
	got := parsed(lit(`{"type": "spot", "color": [1, 0.5, 0], "intensity": 4, "range": 7, "spot": {}}`)).Lights[0]
	wantNear(t, "the direction", got.Direction, vec.V3(-1, 0, 0))
	want := pbr.Punctual{
		Type: pbr.SpotLight, Position: vec.V3(0, 2, 0), Direction: got.Direction, Intensity: vec.V3(4, 2, 0),
		Range: 7, OuterCone: math.Pi / 4,
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSpecularAndIORGiveTheDielectric(t *testing.T) {
	for extensions, want := range map[string]Dielectric{
		`"KHR_materials_ior": {"ior": 3}`: {vec.V3(0.25, 0.25, 0.25), 1},
		`"KHR_materials_ior": {"ior": 0}`: {vec.V3(1, 1, 1), 1},
		`"KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [0, 1, 50]}`: {
			vec.V3(0, 0.04, 2), 0.5,
		},
	} {
		got := parsed(withMaterial(extensions)).Parts[0].Material.Dielectric
		wantNear(t, extensions, got.F0, want.F0)
		if got.Specular != want.Specular {
			t.Errorf("%s: the weight is %g", extensions, got.Specular)
		}
	}
	defaults := withMaterial(`"KHR_materials_ior": {"ior": 1.5}, "KHR_materials_specular": {"specularFactor": 1}`)
	if got := parsed(defaults).Parts[0].Material.Dielectric; got != nil {
		t.Errorf("the defaults give %+v, and not the core material", got)
	}
}

func TestAnExtensionsImageIsReadBeforeTheFallback(t *testing.T) {
	for _, extension := range []string{"EXT_texture_webp", "KHR_texture_basisu"} {
		path := textured(t, onePixel(), "fallback.png", "better.png")
		text := edited(string(testenv.Must(os.ReadFile(path))),
			`{"source": 0}`, `{"source": 0, "extensions": {"`+extension+`": {"source": 1}}}`)
		testenv.Must(0, os.Remove(filepath.Join(filepath.Dir(path), "fallback.png")))
		model := testenv.Must(parse([]byte(text), &directory{model: path}))
		if got := model.Parts[0].Material.Maps[Emissive].Name; got != `"better.png"` {
			t.Errorf("%s: read %s", extension, got)
		}
	}
}

func TestWholeNumbersMayHaveFractionsAndExponents(t *testing.T) {
	want := parsed(rig).Parts[0]
	for _, spelling := range []string{"${1}${2}.0", "${1}${2}e0", "${1}${2}.00E+0"} {
		text := regexp.MustCompile(`(: |"joints": \[|"children": \[)(\d+)\b`).ReplaceAllString(rig, spelling)
		got := parsed(edited(text, "5126.0,", "51.26e2,")).Parts[0]
		if text == rig || !reflect.DeepEqual(got.Mesh, want.Mesh) {
			t.Errorf("%s: got %v, want %v", spelling, got.Mesh, want.Mesh)
		}
	}
}

func TestRespellingChangesNoValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.StringMatching(`-?(0|[1-9][0-9]{0,20})(\.[0-9]0{0,3})?([eE][-+]?[0-9]{1,2})?`)
		quoted := testenv.Must(json.Marshal(rapid.StringMatching(`["\\ 3.0e]*`).Draw(t, "string")))
		text := fmt.Appendf(nil, `[%s,%s,true,%s]`, number.Draw(t, "first"), quoted, number.Draw(t, "last"))
		var got, want []any
		testenv.Must(0, json.Unmarshal(text, &want))
		if err := json.Unmarshal(withPlainIntegers(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s became %s: %v", text, withPlainIntegers(text), err)
		}
	})
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	listing := func(list, name string) string { return with(`"asset"`, `"`+list+`": ["`+name+`"], "asset"`) }
	for want, text := range map[string]string{
		`"KHR_materials_sheen" is ignored`:     listing("extensionsUsed", "KHR_materials_sheen"),
		`"KHR_materials_clearcoat" is ignored`: listing("extensionsRequired", "KHR_materials_clearcoat"),
		"metalrough m.gltf m.plain.glb":        listing("extensionsUsed", "KHR_materials_pbrSpecularGlossiness"),
		"a skin but no JOINTS_0":               edited(rig, `, "JOINTS_0": 2, "WEIGHTS_0": 3`, ""),
		"_COLOR_0, are ignored":                instanced(`"_COLOR_0": 5`),
		"lights[0] is ignored: type":           lit(`{"type": "ambient"}`),
		"is negative":                          lit(`{"type": "point", "intensity": -1}`),
		"too great":                            lit(`{"type": "point", "intensity": 3e38}`),
	} {
		if got := parsed(text).Warnings; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got the warnings %q, want one with %q", got, want)
		}
	}
}

func TestCompressedModelsAreRefusedWithACommand(t *testing.T) {
	for _, text := range []string{
		with(`"asset"`, `"extensionsRequired": ["`+draco+`"], "asset"`),
		with(`"asset"`, `"extensionsRequired": ["`+meshopt+`"], "asset"`),
		with(`"bufferView": 0, `, "", `"mode"`, `"extensions": {"`+draco+`": {}}, "mode"`),
		with(`"uri": "URI"`, `"extensions": {"`+meshopt+`": {"fallback": true}}`),
	} {
		_, err := parse([]byte(text), &directory{model: "my model.glb"})
		testenv.WantError(t, err, "_compression", "gltf-transform/cli", `copy "my model.glb" "my model.plain.glb"`)
	}
}

func TestBadSkinsInstancesAndLightsAreNamed(t *testing.T) {
	var sets, lamps, roots strings.Builder
	for set := range MaxInfluences/4 + 1 {
		fmt.Fprintf(&sets, `, "JOINTS_%d": 2, "WEIGHTS_%[1]d": 3`, set)
	}
	for i := range MaxLights {
		lamps.WriteString(`, {"extensions": {"KHR_lights_punctual": {"light": 0}}}`)
		fmt.Fprint(&roots, ", ", 3+i)
	}
	const joints, point = `"joints": [1, 2]`, `{"type": "point"}`
	for cause, text := range map[string]string{
		"there is no skins[3]":            edited(rig, `"skin": 0`, `"skin": 3`),
		"joints[1]: there is no nodes[8]": edited(rig, joints, `"joints": [1, 8]`),
		"names joint 1, but there are 1":  edited(rig, joints, `"joints": [1]`),
		"2 inverseBindMatrices for 3":     edited(rig, joints, `"joints": [1, 2, 0]`),
		"has 4 components, not 16":        edited(rig, `Matrices": 4`, `Matrices": 3`),
		"only one of JOINTS_0 and":        edited(rig, `, "WEIGHTS_0": 3`, ""),
		"WEIGHTS_0 has 2 elements":        edited(rig, `"WEIGHTS_0": 3`, `"WEIGHTS_0": 6`),
		"ancestors form a cycle":          edited(rig, `"nodes": [0, 1]`, `"nodes": [0]`, `n": [2]`, `n": [1, 2]`),
		"65537 joints are over the limit": edited(rig, joints, `"joints": [1`+strings.Repeat(", 1", MaxJoints)+"]"),
		"limit of 64 joints a vertex":     edited(rig, `, "JOINTS_0": 2, "WEIGHTS_0": 3`, sets.String()),
		"may not be the number 0.5":       edited(rig, `"skin": 0`, `"skin": 0.5`),

		"nodes[0]: SCALE has 2 elements":  instanced(`"TRANSLATION": 0, "SCALE": 7`),
		"ROTATION has 3 components":       instanced(`"ROTATION": 5`),
		"SCALE: there is no accessors[9]": instanced(`"SCALE": 9`),
		"counting every instance":         edited(instanced(`"SCALE": 7`), `"count": 2,`, `"count": 1000001,`),
		"do not fit":                      edited(instanced(`"SCALE": 7`), `"count": 2,`, `"count": 1000000,`),

		"there is no lights[0]": lit(""),
		"limit of 4096 lights": edited(lit(point), `"nodes": [0, 1]`, `"nodes": [0, 1`+roots.String()+"]",
			"}}}],\n\"skins\"", "}}}"+lamps.String()+`], "skins"`),
	} {
		_, err := Load(testenv.File(t, "m.gltf", text), Options{})
		testenv.WantError(t, err, "m.gltf", cause)
	}
}
