package lower

import (
	"github.com/regress/regress/shader/internal/spirv"
)

// A Role is what a resource is.
type Role uint8

const (
	UniformBlock Role = iota
	LooseUniform      // outside any block, as OpenGL has them
	PushConstants
	StorageBuffer
	Texture
	SamplerState
	Combined
	StorageImage // or a texel buffer
)

// A Resource is a variable that is bound from outside.
type Resource struct {
	Name         string
	Role         Role
	Set, Binding int
	FirstSlot    int
	Count        int   // of slots
	Type         *Type // of each
	Layout       Layout
	Initial      []uint32 // a loose uniform's scalars, if it has an initializer
	HLSL         bool     // whose matrices are SPIR-V's, transposed
}

// maxSlots limits a stage's resources, with each element of an array counted.
const maxSlots = 1 << 14

func (l *Lowerer) declareResource(in *spirv.Instruction, class spirv.Class) {
	self, to := spirv.Target{ID: in.ID(1)}, l.resultType().Elem
	element := to
	for element.Kind == Array {
		element = element.Elem
	}
	r := Resource{
		Name: l.module.Name(self), FirstSlot: l.nextSlot, Count: elements(to),
		Type: element, Layout: Layout{Stated: true},
		Set: l.number(self, spirv.DescriptorSet), Binding: l.number(self, spirv.Binding),
		HLSL: l.module.HLSL,
	}
	p := &place{space: inHandles, name: l.nameOf(self.ID, element), to: to, resources: to.Kind == Array}
	switch {
	case class == spirv.StorageBufferClass || l.module.Has(spirv.Target{ID: element.id}, spirv.BufferBlock):
		r.Role, p.space = StorageBuffer, inBuffer
	case class == spirv.UniformClass:
		r.Role, p.space = UniformBlock, inUniforms
	case class == spirv.PushConstantClass:
		r.Role, p.space = PushConstants, inUniforms
	case element.Kind == Sampler:
		r.Role = SamplerState
	case element.image != nil && element.image.isBytes():
		r.Role = StorageImage
	case element.Kind == Image:
		r.Role = Texture
	case element.Kind == SampledImage:
		r.Role = Combined
	default:
		r.Role, r.Count, r.Type, r.Layout = LooseUniform, 1, to, Layout{}
		p.space, p.resources = inUniforms, false
		l.checkLoose(&r, in)
	}
	p.layout = r.Layout
	l.nextSlot += r.Count
	if r.Count == 0 || l.Slots() > maxSlots {
		fail("%s needs a fixed length, and all resources together must be within the limit of %d", p.name, maxSlots)
	}
	l.Resources = append(l.Resources, r)
	l.definePointer(p, l.clean(l.b.Int(r.FirstSlot)), l.clean(l.b.Int(0)))
}

func (l *Lowerer) checkLoose(r *Resource, in *spirv.Instruction) {
	l.checkSize(r.Type)
	r.Type.Leaves(0, Layout{}, func(kind Kind, _ int) {
		if kind > Bool {
			fail("%s is a structure with a texture in it, which is not supported", r.Name)
		}
	})
	if len(in.Words) > 3 {
		for _, x := range l.operand(3) {
			r.Initial = append(r.Initial, uint32(constant(x)))
		}
	}
}

// isBytes reports whether texels are read from where they are stored, and not through a sampler.
func (t *imageType) isBytes() bool { return t.storage || t.dim == spirv.DimBuffer }
