package shade

import (
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// Reflect replaces a normal, of any length, by the direction in which it mirrors a ray.
func Reflect(normal *span.Vec3, ray vec.Vec3) {
	n := normal.Len()
	reflectRay(normal, &ray, n)
	normal.Resize(n)
}

// PanoramaCoordinates sets dst to where an equirectangular picture shows a direction.
func PanoramaCoordinates(dst, direction *span.Vec3) *span.Vec3 {
	n := direction.Len()
	panoramaAngles(dst, direction, n)
	dst.Resize(n)[2].Set(0)
	return dst
}

// Unwrap takes the nearest whole number from a derivative, and so the jump where a coordinate wraps.
func Unwrap(derivative *span.Float) { unwrap(derivative, derivative.Len()) }
