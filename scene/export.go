package scene

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// GLB returns the sweep and its camera as a binary glTF file.
func (s Sweep) GLB() ([]byte, error) {
	if err := config.Check(&s); err != nil {
		return nil, err
	}
	// Some engines take the view vector from the camera's position even when it is orthographic.
	const distance, depth = 1000, 10
	chart := gltf.Chart{
		Shape: sphere(s.Segments, s.Segments/2),
		Eye:   vec.Vec3{Z: distance}, Near: distance - depth, Far: distance + depth,
		HalfWidth: float32(s.Columns) / 2, HalfHeight: float32(s.Rows) / 2,
	}
	for axis := range 3 {
		positions := slices.Clone(chart.Shape.Attributes[axis]) // the normals share them
		for i := range positions {
			positions[i] *= SphereRadius
		}
		chart.Shape.Attributes[axis] = positions
	}
	for row := range s.Rows {
		for column := range s.Columns {
			metallic, roughness := s.RowMetallic(row), s.ColumnRoughness(column)
			chart.Swatches = append(chart.Swatches, gltf.Swatch{
				Name: fmt.Sprintf("metallic %g roughness %g", metallic, roughness), Centre: s.centre(column, row),
				BaseColor: s.BaseColor.Decode(texture.SRGB), Metallic: metallic, Roughness: roughness,
			})
		}
	}
	return chart.GLB()
}
