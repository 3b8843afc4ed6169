package gltf

// These types are the parts of glTF's schema that are written.

type writer struct {
	Asset       outAsset      `json:"asset"`
	Scene       int           `json:"scene"`
	Scenes      [1]outScene   `json:"scenes"`
	Nodes       []outNode     `json:"nodes"`
	Cameras     []outCamera   `json:"cameras"`
	Meshes      []outMesh     `json:"meshes"`
	Materials   []outMaterial `json:"materials"`
	Accessors   []outAccessor `json:"accessors"`
	BufferViews []outView     `json:"bufferViews"`
	Buffers     [1]outBuffer  `json:"buffers"`

	data []byte // of the buffer
}

type outAsset struct {
	Version   string `json:"version"`
	Generator string `json:"generator"`
}

type outScene struct {
	Nodes []int `json:"nodes"`
}

type outNode struct {
	Name        string     `json:"name"`
	Camera      *int       `json:"camera,omitempty"`
	Mesh        *int       `json:"mesh,omitempty"`
	Translation [3]float32 `json:"translation"`
}

type outCamera struct {
	Type         string          `json:"type"`
	Orthographic outOrthographic `json:"orthographic"`
}

type outOrthographic struct {
	Xmag  float32 `json:"xmag"`
	Ymag  float32 `json:"ymag"`
	Znear float32 `json:"znear"`
	Zfar  float32 `json:"zfar"`
}

type outMesh struct {
	Primitives []outPrimitive `json:"primitives"`
}

type outPrimitive struct {
	Attributes map[string]int `json:"attributes"`
	Indices    int            `json:"indices"`
	Material   int            `json:"material"`
}

type outMaterial struct {
	Name    string     `json:"name"`
	Factors outFactors `json:"pbrMetallicRoughness"`
}

type outFactors struct {
	BaseColorFactor [4]float32 `json:"baseColorFactor"`
	MetallicFactor  float32    `json:"metallicFactor"`
	RoughnessFactor float32    `json:"roughnessFactor"`
}

type outAccessor struct {
	BufferView    int       `json:"bufferView"`
	Type          string    `json:"type"`
	ComponentType int       `json:"componentType"`
	Count         int       `json:"count"`
	Min           []float32 `json:"min,omitempty"`
	Max           []float32 `json:"max,omitempty"`
}

type outView struct {
	Buffer     int `json:"buffer"`
	ByteOffset int `json:"byteOffset"`
	ByteLength int `json:"byteLength"`
	Target     int `json:"target"`
}

type outBuffer struct {
	ByteLength int `json:"byteLength"`
}
