package gltf

// These types are the parts of glTF's schema that are read. A pointer is a
// property whose default is not zero.

type document struct {
	ExtensionsUsed, ExtensionsRequired []string

	Scene       int
	Scenes      []struct{ Nodes []int }
	Nodes       []node
	Cameras     []camera
	Meshes      []mesh
	Accessors   []accessor
	BufferViews []bufferView
	Buffers     []buffer
	Materials   []material
	Textures    []textureSource
	Skins       []skin
	Images      []imageSource
	Samplers    []struct{ MinFilter, MagFilter, WrapS, WrapT int }
	Extensions  struct {
		Punctual struct{ Lights []light } `json:"KHR_lights_punctual"`
	}
}

type node struct {
	Children           []int
	Mesh, Camera, Skin *int
	Matrix             *[16]float32
	Translation        [3]float32
	Rotation           *[4]float32
	Scale              *[3]float32
	Weights            []float32
	Extensions         struct {
		Light      struct{ Light *int }                `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]int } `json:"EXT_mesh_gpu_instancing"`
	}
}

type skin struct {
	Joints              []int
	InverseBindMatrices *int
}

type light struct {
	Type      string
	Color     *[3]float32
	Intensity *float32
	Range     float32
	Spot      struct {
		InnerConeAngle float32
		OuterConeAngle *float32
	}
}

type camera struct {
	Perspective  *struct{ AspectRatio, Yfov, Znear, Zfar float32 }
	Orthographic *struct{ Xmag, Ymag, Znear, Zfar float32 }
}

type mesh struct {
	Primitives []primitive
	Weights    []float32
}

type primitive struct {
	Attributes              map[string]int
	Indices, Material, Mode *int
	Extensions              struct {
		Draco *struct{} `json:"KHR_draco_mesh_compression"`
	}
}

type accessor struct {
	elements
	Normalized bool
	Count      int
	Type       string
	Sparse     *struct {
		Count           int
		Indices, Values elements
	}
}

// elements says where numbers are.
type elements struct {
	BufferView                *int
	ByteOffset, ComponentType int
}

type bufferView struct{ Buffer, ByteOffset, ByteLength, ByteStride int }

type buffer struct {
	URI        string
	ByteLength int
	Extensions struct {
		Meshopt struct{ Fallback bool } `json:"EXT_meshopt_compression"`
	}
}

type textureSource struct {
	Sampler, Source *int
	Extensions      struct {
		Basis struct{ Source *int } `json:"KHR_texture_basisu"`
		WebP  struct{ Source *int } `json:"EXT_texture_webp"`
	}
}

type imageSource struct {
	URI        string
	BufferView *int
}

type material struct {
	PBRMetallicRoughness struct {
		BaseColorFactor                            *[4]float32
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *textureInfo
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *textureInfo

	EmissiveFactor [3]float32
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extensions     struct {
		Unlit    *struct{}                           `json:"KHR_materials_unlit"`
		Emissive struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
		IOR      struct{ IOR *float32 }              `json:"KHR_materials_ior"`
		Specular struct {
			SpecularFactor                        *float32
			SpecularColorFactor                   *[3]float32
			SpecularTexture, SpecularColorTexture *textureInfo
		} `json:"KHR_materials_specular"`
	}
}

type textureInfo struct {
	Index, TexCoord int
	Scale, Strength *float32
	Extensions      struct {
		Transform struct {
			Offset   [2]float32
			Rotation float32
			Scale    *[2]float32
			TexCoord *int
		} `json:"KHR_texture_transform"`
	}
}

func or[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}
