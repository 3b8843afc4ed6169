package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/vec"
)

// quad is four positions as normalized bytes with a stride of 4, then a sparse index and its value.
const quad = "\x00\x00\x00-\xff\x00\x00-\x00\xff\x00-\xff\xff\x00-" + "\x03\x33\x66\xff"

var sample = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
"nodes": [{"children": [1], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1]},
  {"mesh": 0, "rotation": [0, 0, 0.7071068, 0.7071068], "scale": [2, 2, 2]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
"accessors": [{"bufferView": 0, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3",
  "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121},
    "values": {"bufferView": 1, "byteOffset": 1}}}],
"bufferViews": [{"buffer": 0, "byteLength": 16, "byteStride": 4}, {"buffer": 0, "byteOffset": 16, "byteLength": 4}],
"buffers": [{"byteLength": 20, "uri": "URI"}]}`

var dataURI = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString([]byte(quad))

func with(pairs ...string) string {
	return strings.NewReplacer(append(pairs, "URI", dataURI)...).Replace(sample)
}

func glb() string {
	chunk := func(kind, data string) string {
		return string(binary.LittleEndian.AppendUint32(nil, uint32(len(data)))) + kind + data
	}
	body := chunk("JSON", with(`, "uri": "URI"`, "")) + chunk("BIN\x00", quad)
	return "glTF\x02\x00\x00\x00" + string(binary.LittleEndian.AppendUint32(nil, uint32(12+len(body)))) + body
}

func TestEveryWayToStoreAModel(t *testing.T) {
	for _, text := range []string{
		with(), "\ufeff" + with(), glb(), with("URI", "a%20b c.bin"), with("URI", `.\\a b c.bin`),
		with(`"scenes": [{"nodes": [0]}],`, ""),
	} {
		path := testenv.File(t, "m.gltf", text)
		testenv.Must(0, os.WriteFile(filepath.Join(filepath.Dir(path), "a b c.bin"), []byte(quad), 0o666))
		part := testenv.Must(Load(path, Options{})).Parts[0]
		last := vec.V4(part.Mesh.Attributes[0][3], part.Mesh.Attributes[1][3], part.Mesh.Attributes[2][3], 1)
		got := part.World.Apply(last).XYZ()
		if got.Sub(vec.V3(9.2, 0.4, 2)).Length() > 1e-5 ||
			!slices.Equal(part.Mesh.Indices, []uint32{0, 1, 2, 1, 3, 2}) {
			t.Errorf("the last vertex is at %v, and the indices are %v", got, part.Mesh.Indices)
		}
	}
}

func TestBadModelsAreNamedWithTheirCause(t *testing.T) {
	var chain []string
	for i := range MaxDepth + 1 {
		chain = append(chain, fmt.Sprintf(`{"children": [%d]},`, i+1))
	}
	needsDraco := with(`"asset"`, `"extensionsRequired": ["KHR_draco_mesh_compression"], "asset"`)
	for cause, text := range map[string]string{
		"not glTF":                     "solid cube",
		"only glTF 2":                  with("2.0", "1.0"),
		"truncated":                    glb()[:200],
		"no cycle":                     with(`"mesh": 0,`, `"children": [0],`),
		"form a cycle":                 with(`"mesh": 0,`, `"children": [0],`, `"scenes": [{"nodes": [0]}],`, ""),
		"nested more than":             with(`"nodes": [{`, `"nodes": [`+strings.Join(chain, "")+"{"),
		`"KHR_draco_mesh_compression"`: needsDraco,
		"over the limits":              with(`"count": 4`, `"count": 4000000000`),
		"do not fit":                   with(`"count": 4`, `"count": 40000000`),
		"with no buffer view":          with(`"bufferView": 0, `, "", `"count": 4`, `"count": 40000000`),
		"it has 20 of its 21 bytes":    with(`"byteLength": 20`, `"byteLength": 21`),
		"there is no meshes[7]":        with(`"mesh": 0`, `"mesh": 7`),
		"sparse index 3 is past":       with(`"count": 4`, `"count": 3`),
		"may not be the string":        with(`"mode": 5`, `"mode": "5"`),
		"no triangles":                 with(`"mode": 5`, `"mode": 1`),
		"the network is never used":    with("URI", "https://example.com/a.bin"),
		"gone.bin: no such file":       with("URI", "gone.bin"),
	} {
		_, err := Load(testenv.File(t, "m.gltf", text), Options{})
		testenv.WantError(t, err, "m.gltf", cause)
	}
}

func TestAModelStaysInItsDirectory(t *testing.T) {
	outside := testenv.File(t, "a.bin", quad)
	dir := filepath.Join(filepath.Dir(outside), "model")
	testenv.Must(0, os.Mkdir(dir, 0o777))
	uris := []string{"../a.bin", "%2e%2e/a.bin", filepath.ToSlash(outside)}
	if os.Symlink(outside, dir+"/link.bin") == nil {
		uris = append(uris, "link.bin")
	}
	for _, uri := range uris {
		testenv.Must(0, os.WriteFile(dir+"/m.gltf", []byte(with("URI", uri)), 0o666))
		_, err := Load(dir+"/m.gltf", Options{})
		testenv.WantError(t, err, "outside the model's directory")
		if _, err := Load(dir+"/m.gltf", Options{Outside: true}); err != nil {
			t.Errorf("%s, when allowed: %v", uri, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	swatches := testenv.Own("models/swatches.gltf")
	for _, seed := range []string{
		with(), glb(), string(testenv.Must(os.ReadFile(swatches))), rig, with(`"count": 4`, `"count": 0.4e1`),
		instanced(`"TRANSLATION": 5, "ROTATION": 6, "SCALE": 7`), lit(`{"type": "spot", "range": 2}`),
		withMaterial(`"KHR_materials_ior": {"ior": 2}, "KHR_materials_specular": {"specularFactor": 0.5}`),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		model, err := parse(data, &directory{model: swatches})
		if err != nil {
			return
		}
		for i, part := range model.Parts {
			mesh := part.Mesh
			if int(slices.Max(mesh.Indices)) >= len(mesh.Attributes[0]) || len(mesh.Indices)%3 != 0 {
				t.Errorf("part %d has bad indices", i)
			}
		}
	})
}
