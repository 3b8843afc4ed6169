package lower

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
	"github.com/regress/regress/span"
)

// A Port is one scalar of a stage's inputs or outputs.
type Port struct {
	Name                string // of its variable or member. It may be empty
	Semantic            string // in HLSL, in capitals and with its number
	Index               int    // among the scalars of that
	Location, Component int
	Kind                Kind
	BuiltIn             spirv.BuiltIn
	IsBuiltIn           bool

	Flat, Linear, Centroid, PerSample bool
}

// Label names a port for a message.
func (p Port) Label() string {
	switch {
	case p.Name != "":
		return p.Name
	case p.IsBuiltIn:
		return fmt.Sprint("built-in ", p.BuiltIn)
	}
	return fmt.Sprint("at location ", p.Location)
}

// maxPorts limits the scalars that a stage declares on each side.
const maxPorts = 1024

func (l *Lowerer) declarePort(in *spirv.Instruction, class spirv.Class) {
	p, self := l.declarePrivate(in, true), spirv.Target{ID: in.ID(1)}
	if l.number(self, spirv.Index) != 0 {
		fail("%s is for dual-source blending, which is not supported", p.name)
	}
	ports := &l.Inputs
	if class == spirv.OutputClass {
		ports, l.outputs = &l.Declared, append(l.outputs, p.variable)
	} else {
		l.inputs = append(l.inputs, p.variable)
	}
	if len(*ports)+p.to.Scalars > maxPorts {
		fail("a stage has more inputs or outputs than the limit of %d numbers", maxPorts)
	}
	next := l.decorated(Port{Name: l.module.Name(self)}, self)
	l.addPorts(ports, p.to, &next)
}

func (l *Lowerer) decorated(p Port, t spirv.Target) Port {
	m := l.module
	if location, has := m.Decoration(t, spirv.Location); has {
		p.Location = int(location)
	}
	if builtIn, has := m.Decoration(t, spirv.IsBuiltIn); has {
		p.BuiltIn, p.IsBuiltIn = spirv.BuiltIn(builtIn), true
	}
	if semantic := m.Semantic(t); semantic != "" {
		p.Semantic = FullSemantic(semantic)
	}
	p.Component = l.number(t, spirv.Component)
	p.Flat, p.Linear = p.Flat || m.Has(t, spirv.Flat), p.Linear || m.Has(t, spirv.NoPerspective)
	p.Centroid, p.PerSample = p.Centroid || m.Has(t, spirv.Centroid), p.PerSample || m.Has(t, spirv.Sample)
	return p
}

// FullSemantic returns TEXCOORD0 for TexCoord.
func FullSemantic(semantic string) string {
	if strings.TrimRight(semantic, "0123456789") == semantic {
		semantic += "0"
	}
	return strings.ToUpper(semantic)
}

// addPorts gives each scalar or vector a location of its own (Vulkan §15.1.4).
func (l *Lowerer) addPorts(ports *[]Port, t *Type, next *Port) {
	switch {
	case t.Scalars == 0:
	case t.IsScalar() || t.Kind == Vector:
		for c := range t.Scalars {
			p := *next
			p.Component, p.Kind = p.Component+c, t.leaf()
			*ports = append(*ports, p)
			next.Index++
		}
		next.Location++
	case t.Kind == Struct:
		for k, m := range t.Members {
			member := l.decorated(*next, spirv.Member(t.id, k))
			member.Name, member.Index = m.Name, 0
			if m.Name != "" && !member.IsBuiltIn { // OpenGL matches blocks by the name of their type
				member.Name = fmt.Sprintf("%s.%s", cmp.Or(t.Name, next.Name), m.Name)
				member.Index = next.Index * m.Type.Scalars
			}
			l.addPorts(ports, m.Type, &member)
			next.Location = member.Location
		}
		next.Index++
	default:
		for range t.Count {
			l.addPorts(ports, t.Elem, next)
		}
	}
}

func (l *Lowerer) connectInputs(missing func(Port) bool) {
	number := 0
	l.in = nil
	for _, variable := range l.inputs {
		scalars := make([]scalar, len(l.at.variables[variable]))
		for k := range scalars {
			port := l.Inputs[number]
			scalars[k] = l.clean(l.b.Input(number))
			if missing != nil && missing(port) {
				scalars[k] = l.doubted(scalars[k], l.b.Truth(true), notPassed, port.Label())
			}
			number++
		}
		l.at.variables[variable] = scalars
	}
}

// interpolate loads from an input as it is at another point of the pixel.
func (l *Lowerer) interpolate(pointer value, at host.Point, x, y node) []scalar {
	first := 0
	for _, variable := range l.inputs {
		held := l.at.variables[variable]
		if pointer.place.space != inRegisters || variable != pointer.place.variable {
			first += len(held)
			continue
		}
		moved := make([]scalar, len(held))
		for k := range held {
			number := first + k
			moved[k] = l.clean(l.b.Call(&ir.Call{Results: 1, Run: func(h *host.Host, results, args []*span.Float) {
				h.Interpolate(results[0], number, at, args[0], args[1])
			}}, x, y, held[k][plain])[0]) // the last keeps the input among the varyings
		}
		if l.entry.Model == spirv.Fragment {
			return l.loadRegisters(pointer, moved)
		}
	}
	fail("only a fragment shader's input can be interpolated")
	return nil
}
