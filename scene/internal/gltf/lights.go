package gltf

import (
	"errors"
	"fmt"
	"math"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/vec"
)

var lightTypes = enum.Names[pbr.LightType]{
	pbr.PointLight: "point", pbr.SpotLight: "spot", pbr.DirectionalLight: "directional",
}

func (r *reader) addLight(n placed) error {
	index := n.Extensions.Light.Light
	if index == nil {
		return nil
	}
	source, err := at(r.Extensions.Punctual.Lights, "lights", *index)
	if err != nil {
		return err
	}
	if len(r.model.Lights) == MaxLights {
		return fmt.Errorf("the scene is over the limit of %d lights", MaxLights)
	}
	light, err := source.place(n.world)
	if err != nil { // exporters do write ambient and negative lights
		r.warn(fmt.Sprintf("lights[%d] is ignored: %v", *index, err))
		return nil
	}
	r.model.Lights = append(r.model.Lights, light)
	return nil
}

// place follows KHR_lights_punctual, in which a node's scale changes neither range nor intensity.
func (l *light) place(world vec.Mat4) (pbr.Punctual, error) {
	columns := world.Transpose()
	p := pbr.Punctual{
		Position: columns[3].XYZ(), Direction: unit(columns[2].XYZ().Scale(-1)),
		Intensity: v3(or(l.Color, [3]float32{1, 1, 1})).Scale(or(l.Intensity, 1)),
		Range:     l.Range, InnerCone: l.Spot.InnerConeAngle, OuterCone: or(l.Spot.OuterConeAngle, math.Pi/4),
	}
	if err := lightTypes.Parse(&p.Type, []byte(l.Type)); err != nil {
		return p, fmt.Errorf("type: %w", err)
	}
	if min(p.Intensity.X, p.Intensity.Y, p.Intensity.Z) < 0 {
		return p, errors.New("its color or intensity is negative")
	}
	if !vec.Finite(p.Intensity.X + p.Intensity.Y + p.Intensity.Z) {
		return p, errors.New("its intensity is too great for a 32-bit float")
	}
	return p, nil
}

// unit leaves a direction of no length as zero.
func unit(v vec.Vec3) vec.Vec3 {
	largest := max(vec.Abs(v.X), vec.Abs(v.Y), vec.Abs(v.Z))
	if !(largest > 0) {
		return vec.Vec3{}
	}
	return vec.V3(v.X/largest, v.Y/largest, v.Z/largest).Normalize()
}
