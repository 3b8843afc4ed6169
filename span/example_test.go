package span_test

import (
	"fmt"

	"github.com/regress/regress/span"
)

// Schlick's Fresnel term, for three fragments at once.
func Example() {
	var stack span.Stack
	defer stack.Release(stack.Mark())
	cosine, f0 := stack.Float().Load([]float32{1, 0.5, 0}), stack.Uniform(0.04)
	x := stack.Float().Affine(cosine, -1, 1)
	square := stack.Float().Mul(x, x)
	fifth := stack.Float().Mul(stack.Float().Mul(square, square), x)
	fmt.Printf("%.2f\n", stack.Float().Lerp(f0, stack.Uniform(1), fifth).Values(3))
	// Output: [0.04 0.07 1.00]
}

// A branch: sRGB's encoding is a straight line near black, and a power elsewhere.
func Example_branch() {
	const n = 3
	var stack span.Stack
	light := stack.Float().Load([]float32{0.001, 0.18, 1})
	encoded := stack.Float().Affine(light, 12.92, 0)
	if bright := stack.Mask().Less(stack.Uniform(0.0031308), light); bright.Any(n) {
		power := stack.Float().Pow(light, stack.Uniform(1/2.4))
		encoded.Select(bright, stack.Float().Affine(power, 1.055, -0.055), encoded)
	}
	codes := stack.Int().FromFloat(stack.Float().Affine(encoded, 255, 0.5))
	fmt.Println(codes.Values(n))
	// Output: [3 118 255]
}

// A loop that each lane leaves in its own time: how often can a size be halved?
func Example_loop() {
	const n = 3
	var stack span.Stack
	size, levels, one := stack.Int().Load([]int32{1, 5, 256}), stack.Int().Set(0), stack.Int().Set(1)
	active, next := stack.Mask(), stack.Int()
	for active.LessInt(one, size).Any(n) {
		size.Select(active, next.ShiftRight(size, one), size)
		levels.Select(active, next.Add(levels, one), levels)
	}
	fmt.Println(levels.Values(n))
	// Output: [0 2 8]
}
