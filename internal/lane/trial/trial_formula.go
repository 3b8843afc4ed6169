//go:build formula

package trial

import (
	"github.com/regress/regress/internal/lane"
	"github.com/regress/regress/vec"
)

//formula:kernel avx512
func arithmetic(out *Outputs, in *Inputs) {
	for i := range lane.Each(Lanes) {
		out.Put(i, Arithmetic(in, i))
	}
}

//formula:kernel avx512
func lookups(out *Outputs, in *Inputs, texels []vec.Vec4) {
	for i := range lane.Backward(Lanes) {
		out.Put(i, Lookups(in, texels, i))
	}
}

//formula:kernel avx512
func control(out *Outputs, in *Inputs, texels []vec.Vec4) {
	for half := range 2 {
		for i := range lane.Between(half*(Lanes/2), (half+1)*(Lanes/2)) {
			out.Put(i, Control(in, texels, i))
		}
	}
}
