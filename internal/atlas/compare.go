package atlas

import "github.com/regress/regress/span"

// Outcomes says which ways for a reference to stand to a texel pass a comparison.
type Outcomes struct{ Less, Equal, Greater, Unordered bool }

// Compare is Bilinear for a shadow map: a texel counts as 1 where the reference passes against its first channel,
// and as 0 elsewhere. at holds s, t and the layer.
func (a *Atlas) Compare(stack *span.Stack, dst *span.Vec4, at *span.Vec3, level, ref *span.Float, passes *Outcomes) {
	defer stack.Release(stack.Mark())
	found := borrow(stack)
	lanes := len(dst[0].Resize(max(at.Len(), level.Len(), ref.Len())))
	locateOne(found, &a.Shape, &at[0], &at[1], &at[2], level, lanes)
	compare(&dst[0], found, ref, passes, a.Texels, lanes)
	FillMissing(dst, 1)
}
