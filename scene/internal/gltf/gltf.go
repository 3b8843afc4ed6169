// Package gltf reads glTF 2.0 models, .gltf and .glb, as triangles to draw. It writes only a [Chart].
//
// It gives the default scene at rest. It leaves out animation, morph targets, points,
// lines, and every extension that Extensions does not list.
package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Limits on a model.
const (
	MaxBytes      = 2 << 30    // of each file
	MaxJSON       = 256 << 20  // bytes
	MaxTriangles  = 50_000_000 // and vertices, counting every instance
	MaxParts      = 1_000_000  // counting every instance
	MaxLights     = 4096
	MaxJoints     = 1 << 16 // in a skin
	MaxInfluences = 64      // joints that move one vertex
	MaxDepth      = 4096    // of the node tree
	MaxTexels     = 1 << 29 // in all the images that the scene uses
)

// A Model is a scene with its node tree flattened.
type Model struct {
	Parts    []Part
	Cameras  []Camera // in the order of their nodes, parents first
	Lights   []pbr.Punctual
	Warnings []string // about what was left out
}

// A Part is a primitive in its place.
type Part struct {
	*Primitive
	World vec.Mat4
}

// A Primitive is triangles of one material.
type Primitive struct {
	Mesh raster.Mesh
	// Where each attribute starts in the mesh, or 0 if it is missing. The position comes first.
	Normal, Tangent, Color int
	UV                     [maxUVSets]int
	Min, Max               vec.Vec3
	Material               *Material

	source *primitive
}

func (p *Primitive) vertices() int { return len(p.Mesh.Attributes[0]) }

const maxUVSets = 4

// A Camera looks along its -Z.
type Camera struct {
	World        vec.Mat4
	Orthographic bool
	FovY         float32 // in radians
	HalfHeight   float32 // if it is orthographic
	Aspect       float32 // 0 for the picture's
	Near, Far    float32 // Far is 0 for no limit
}

// A Material is glTF's metallic-roughness one.
type Material struct {
	BaseColor           vec.Vec4
	Metallic, Roughness float32
	Emissive            vec.Vec3 // times its strength
	NormalScale         float32
	OcclusionStrength   float32
	Alpha               AlphaMode
	AlphaCutoff         float32
	DoubleSided, Unlit  bool
	Maps                [slots]*Map // nil where there is none
	Dielectric          *Dielectric // nil for the core material's
}

// A Dielectric is what KHR_materials_ior and KHR_materials_specular say of the part that is not metal.
type Dielectric struct {
	F0       vec.Vec3 // that of the index, times the specular colour; it may pass 1
	Specular float32  // the weight of the reflection
}

// An AlphaMode says what a base colour's alpha does.
type AlphaMode uint8

const (
	Opaque AlphaMode = iota
	Mask
	Blend
)

// A Slot is what a material uses a texture for.
type Slot uint8

const (
	BaseColor Slot = iota
	Emissive
	MetallicRoughness
	Normal
	Occlusion
	Specular // in alpha
	SpecularColor
	slots
)

func (s Slot) String() string {
	return enum.Names[Slot]{
		"base colour", "emissive", "metallic-roughness", "normal", "occlusion", "specular", "specular colour",
	}.Name(s)
}

// IsColor reports whether the slot holds sRGB colour rather than data.
func (s Slot) IsColor() bool { return s == BaseColor || s == Emissive || s == SpecularColor }

// A Map is a texture as a material uses it.
type Map struct {
	Name      string // of its image
	Texture   *texture.Texture
	State     sampler.State
	UVSet     int
	Transform [2]vec.Vec3 // rows that take (u, v, 1) to the new u and v
}

// Options say how a model is read.
type Options struct {
	// Outside lets it read files outside its own directory. It never uses the network.
	Outside bool
}

// Load reads a model and the files that it refers to.
func Load(path string, options Options) (*Model, error) {
	data, err := files.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	model, err := parse(data, &directory{path, options.Outside})
	return model, files.Error(path, err)
}

const glbMagic = "glTF"

func parse(data []byte, dir *directory) (model *Model, err error) {
	r := reader{
		dir: dir, model: new(Model),
		buffers: map[int][]byte{}, accessors: map[int][][]float32{}, indices: map[int][][]uint32{},
		images: map[int]*texture.Texture{}, contents: map[imageKey]*texture.Texture{},
		materials: map[int]*Material{}, meshes: map[int][]*Primitive{},
		skins: map[int][]vec.Mat4{}, worlds: map[int]vec.Mat4{},
	}
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		if data, r.binary, err = splitGLB(data); err != nil {
			return nil, err
		}
	}
	if len(data) > MaxJSON {
		return nil, fmt.Errorf("its JSON is over the limit of %d MiB", MaxJSON>>20)
	}
	data = bytes.TrimRight(bytes.TrimPrefix(data, []byte("\ufeff")), "\x00") // writers add both, though they should not
	var head struct{ Asset struct{ Version string } }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, fmt.Errorf("not glTF: %w", err)
	}
	if !strings.HasPrefix(head.Asset.Version, "2") {
		return nil, fmt.Errorf("asset.version is %s, but only glTF 2 is supported", enum.Quote(head.Asset.Version))
	}
	if err := json.Unmarshal(withPlainIntegers(data), &r.document); err != nil {
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%s may not be the %s at byte %d", mistyped.Field, mistyped.Value, mistyped.Offset)
		}
		return nil, err
	}
	if err := r.checkExtensions(); err != nil {
		return nil, err
	}
	if err := r.readScene(); err != nil {
		return nil, err
	}
	return r.model, r.decodeImages()
}

func splitGLB(data []byte) (text, buffer []byte, err error) {
	const headerSize = 12
	if len(data) >= headerSize && binary.LittleEndian.Uint32(data[4:]) != 2 {
		return nil, nil, fmt.Errorf("GLB version %d is not supported, only 2", binary.LittleEndian.Uint32(data[4:]))
	} else if len(data) < headerSize || int(binary.LittleEndian.Uint32(data[8:])) > len(data) {
		return nil, nil, errors.New("truncated")
	}
	for data = data[headerSize:max(headerSize, binary.LittleEndian.Uint32(data[8:]))]; len(data) >= 8; {
		length, kind := int(binary.LittleEndian.Uint32(data)), string(data[4:8])
		if data = data[8:]; length > len(data) {
			return nil, nil, fmt.Errorf("truncated in the chunk %q", kind)
		}
		if kind == "JSON" && text == nil {
			text = data[:length]
		} else if kind == "BIN\x00" && buffer == nil {
			buffer = data[:length]
		}
		data = data[length:]
	}
	return text, buffer, nil
}

// A reader makes each thing once, when the scene first needs it.
type reader struct {
	document
	dir    *directory
	binary []byte
	model  *Model

	buffers   map[int][]byte
	accessors map[int][][]float32
	indices   map[int][][]uint32
	images    map[int]*texture.Texture
	materials map[int]*Material
	meshes    map[int][]*Primitive
	skins     map[int][]vec.Mat4
	worlds    map[int]vec.Mat4 // of joints and their ancestors
	parents   map[int]int

	contents  map[imageKey]*texture.Texture
	undecoded []usedImage

	loaded, numbers int // bytes of buffers, and what has been decoded, so far
}

func (r *reader) warn(message string) {
	const most = 50
	if len(r.model.Warnings) < most && !slices.Contains(r.model.Warnings, message) {
		r.model.Warnings = append(r.model.Warnings, message)
	}
}

// at returns an element of one of the document's lists.
func at[T any](list []T, name string, index int) (*T, error) {
	if index < 0 || index >= len(list) {
		return nil, fmt.Errorf("there is no %s[%d]", name, index)
	}
	return &list[index], nil
}

// once builds an element of one of the document's lists, or returns what it built before.
func once[T, V any](made map[int]V, list []T, name string, index int, build func(*T) (V, error)) (value V, err error) {
	value, ok := made[index]
	if ok {
		return value, nil
	}
	source, err := at(list, name, index)
	if err != nil {
		return value, err
	}
	if value, err = build(source); err != nil {
		return value, fmt.Errorf("%s[%d]: %w", name, index, err)
	}
	made[index] = value
	return value, nil
}
