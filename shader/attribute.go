package shader

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/regress/regress/shader/internal/lower"
)

type attributeBinding struct {
	name     string
	location int
	columns  []int
}

// Attribute feeds the vertex shader's input with that name, or that HLSL semantic, from some of the mesh's
// attributes. Those for each instance are counted after the others. Missing components are 0, and w is 1.
func (b *Bindings) Attribute(name string, columns ...int) {
	b.attributes = append(b.attributes, attributeBinding{name: name, columns: slices.Clone(columns)})
}

// AttributeAt is Attribute for a location. One that the shader does not declare is passed over.
func (b *Bindings) AttributeAt(location int, columns ...int) {
	b.attributes = append(b.attributes, attributeBinding{location: location, columns: slices.Clone(columns)})
}

// component returns which of the binding's a port is, or -1.
func (a *attributeBinding) component(in lower.Port) int {
	switch {
	case in.IsBuiltIn:
		return -1
	case a.name == "" && a.location == in.Location:
		return in.Component
	case a.name != "" && (a.name == in.Name || lower.FullSemantic(a.name) == in.Semantic):
		return in.Index
	}
	return -1
}

// columns returns the attribute for each input that the shader uses. It is -1 for one that takes its default.
func (b *Bindings) columns(s *stage, available int) ([]int, error) {
	if b == nil {
		b = new(Bindings)
	}
	if err := b.checkAttributes(s.Inputs, available); err != nil {
		return nil, err
	}
	var columns []int
	for _, number := range s.Code.Inputs {
		in, column := s.Inputs[number], -1
		fed := in.IsBuiltIn
		for _, a := range b.attributes {
			if c := a.component(in); c >= len(a.columns) {
				fed, column = true, -1
			} else if c >= 0 {
				fed, column = true, a.columns[c]
			}
		}
		if !fed {
			return nil, fmt.Errorf("it reads the attribute %s, to which nothing is bound", in.Label())
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func (b *Bindings) checkAttributes(inputs []lower.Port, available int) error {
	for _, a := range b.attributes {
		if slices.ContainsFunc(a.columns, func(column int) bool { return column < 0 || column >= available }) {
			return fmt.Errorf("an attribute is bound to %v, but the mesh has %d", a.columns, available)
		}
		if a.name == "" || slices.ContainsFunc(inputs, func(in lower.Port) bool { return a.component(in) >= 0 }) {
			continue
		}
		var names []string
		for _, in := range inputs {
			names = append(names, cmp.Or(in.Semantic, in.Label()))
		}
		return unknownName(a.name, "attribute", names)
	}
	return nil
}
