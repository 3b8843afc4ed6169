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
	fifth := stack.Float().Mul(x, x)
	fifth.Mul(fifth.Mul(fifth, fifth), x)
	fmt.Printf("%.2f\n", stack.Float().Lerp(f0, stack.Uniform(1), fifth).Values(3))
	// Output: [0.04 0.07 1.00]
}
