package strip

import "github.com/regress/regress/span"

// Power returns x to a power from 0 to 1, to a few parts in a million. An x that is not positive gives 0.
func Power(stack *span.Stack, x, exponent *span.Float) *span.Float {
	z := stack.Float()
	power(z, x, exponent, len(z.Resize(max(x.Len(), exponent.Len()))))
	return z
}
