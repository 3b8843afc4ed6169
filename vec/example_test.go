package vec_test

import (
	"fmt"
	"math"

	"github.com/regress/regress/vec"
)

func Example() {
	normal, view := vec.V3(0, 3, 4).Normalize(), vec.V3(0, 0, 1)
	reflected := normal.Scale(2 * normal.Dot(view)).Sub(view)
	fmt.Printf("%.2f\n", reflected.Array())
	// Output: [0.00 0.96 0.28]
}

func ExampleClamp() {
	fmt.Println(vec.Clamp(1.5, 0, 1), vec.Clamp(math.NaN(), 0, 1))
	// Output: 1 0
}
