// Package half decodes half floats by a table, for loops over whole pictures.
package half

import (
	"sync"

	"github.com/x448/float16"
)

// Values returns the value of each half, by its bits.
var Values = sync.OnceValue(func() *[1 << 16]float32 {
	values := new([1 << 16]float32)
	for bits := range values {
		values[bits] = float16.Frombits(uint16(bits)).Float32()
	}
	return values
})
