package scene

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/vec"
)

// A Uniform is what one of a shader's is given: the name of a quantity, such as "roughness", or several
// names and numbers with commas between, such as "metallic, roughness, 0, 1".
type Uniform string

// UnmarshalText refuses a name that is unknown.
func (u *Uniform) UnmarshalText(text []byte) error {
	*u = Uniform(text)
	_, err := u.terms()
	return err
}

// A quantity is something that an object has. It is a matrix, or else numbers.
type quantity struct {
	matrix  func(*object) vec.Mat4
	numbers func(*object) []float32
	// fourth is a fourth number, which a uniform may or may not have room for.
	fourth func(*object) float32
}

func scalar(of func(*object) float32) quantity {
	return quantity{numbers: func(o *object) []float32 { return []float32{of(o)} }}
}

func vector(of func(*object) vec.Vec4) quantity {
	return quantity{
		numbers: func(o *object) []float32 { xyzw := of(o).Array(); return xyzw[:3] },
		fourth:  func(o *object) float32 { return of(o).W },
	}
}

const intensityName = "environment_intensity"

var quantities = map[string]quantity{
	"model":                 {matrix: (*object).model},
	"view":                  {matrix: (*object).viewMatrix},
	"projection":            {matrix: func(o *object) vec.Mat4 { return o.projection }},
	"model_view":            {matrix: (*object).modelView},
	"view_projection":       {matrix: func(o *object) vec.Mat4 { return o.projection.Mul(o.viewMatrix()) }},
	"model_view_projection": {matrix: func(o *object) vec.Mat4 { return o.projection.Mul(o.modelView()) }},
	"inverse_view":          {matrix: (*object).inverseView},
	"normal_matrix":         {matrix: func(o *object) vec.Mat4 { return normalMatrix(o.model()) }},
	"view_normal_matrix":    {matrix: func(o *object) vec.Mat4 { return normalMatrix(o.modelView()) }},
	"uv_matrix":             {matrix: (*object).uvMatrix},

	"eye":            vector(func(o *object) vec.Vec4 { return o.toEnv.Apply(o.eye.Vec4(1)) }),
	"view_direction": vector(func(o *object) vec.Vec4 { return o.toEnv.Apply(o.view[2].XYZ().Vec4(0)) }),
	"orthographic":   scalar((*object).isOrthographic),
	"picture_size": {numbers: func(o *object) []float32 {
		return []float32{float32(o.size.Width), float32(o.size.Height)}
	}},

	"base_color":         vector(func(o *object) vec.Vec4 { return o.material.BaseColor }),
	"metallic":           scalar(func(o *object) float32 { return o.material.Metallic }),
	"roughness":          scalar(func(o *object) float32 { return o.material.Roughness }),
	"emissive":           vector(func(o *object) vec.Vec4 { return o.material.Emissive.Vec4(1) }),
	"normal_scale":       scalar(func(o *object) float32 { return o.material.NormalScale }),
	"occlusion_strength": scalar(func(o *object) float32 { return o.material.OcclusionStrength }),
	"alpha_cutoff":       scalar((*object).alphaCutoff),

	"levels":        scalar(func(o *object) float32 { return float32(len(o.env.Radiance.Levels)) }),
	"last_level":    scalar(func(o *object) float32 { return float32(len(o.env.Radiance.Levels) - 1) }),
	"radiance_size": scalar(func(o *object) float32 { return float32(o.env.Radiance.Width) }),
	intensityName:   scalar(func(o *object) float32 { return o.c.Environment.Intensity }),
	"harmonics":     {numbers: func(o *object) []float32 { return o.harmonics(3) }},
	"harmonics4":    {numbers: func(o *object) []float32 { return o.harmonics(4) }},

	"light_direction": vector(func(o *object) vec.Vec4 { return o.toEnv.Apply(o.c.Light.direction().Vec4(0)) }),
	"light_color":     vector(func(o *object) vec.Vec4 { return o.c.Light.irradiance().Vec4(1) }),
}

// harmonics returns the nine RGB coefficients, each padded to stride numbers.
func (o *object) harmonics(stride int) []float32 {
	all := make([]float32, 9*stride)
	for i, colour := range pbr.Coefficients(o.env.HarmonicsFor(o.c.Engine.Diffuse)) {
		copy(all[i*stride:], colour[:])
	}
	return all
}

func (u Uniform) items() []string {
	return strings.FieldsFunc(string(u), func(r rune) bool { return r == ',' || r == ' ' })
}

// takes reports whether any uniform is given a quantity.
func (s *Shader) takes(name string) bool {
	for _, u := range s.Uniforms {
		if _, err := enum.Find(u.items(), name); err == nil {
			return true
		}
	}
	return false
}

var booleans = map[string]string{"true": "1", "false": "0"}

func (u Uniform) terms() (terms []quantity, err error) {
	names := slices.Sorted(maps.Keys(quantities))
	for _, item := range u.items() {
		if number, isBoolean := booleans[strings.ToLower(item)]; isBoolean {
			item = number
		}
		if x, err := config.Number(item); err == nil {
			terms = append(terms, scalar(func(*object) float32 { return float32(x) }))
			continue
		}
		i, err := enum.Find(names, item)
		if err != nil {
			return nil, err
		}
		terms = append(terms, quantities[names[i]])
	}
	if terms == nil {
		return nil, errors.New("want a name or numbers")
	}
	return terms, nil
}

// values fits the uniform to one of a shader's, with that many rows and columns.
func (u Uniform) values(o *object, rows, columns int) (values []float64, err error) {
	terms, err := u.terms()
	if err != nil {
		return nil, err
	}
	var numbers []float32
	for _, q := range terms {
		switch {
		case q.matrix != nil && columns < 2:
			return nil, fmt.Errorf("%s is a matrix, but the shader's uniform is not", enum.Quote(string(u)))
		case q.matrix != nil:
			numbers = append(numbers, corner(q.matrix(o), rows, columns, o.c.Shader.RowVectors)...)
		case q.fourth != nil && len(terms) == 1 && rows == 4:
			numbers = append(q.numbers(o), q.fourth(o))
		default:
			numbers = append(numbers, q.numbers(o)...)
		}
	}
	for _, x := range numbers {
		values = append(values, float64(x))
	}
	return values, nil
}

// corner returns the top left of a matrix, column by column.
func corner(m vec.Mat4, rows, columns int, transposed bool) (numbers []float32) {
	if transposed {
		m = m.Transpose()
	}
	for column := range columns {
		for row := range rows {
			numbers = append(numbers, m[row].Array()[column])
		}
	}
	return numbers
}
