package frame

import "strings"

// Curves says which of sRGB's curves a shader seems to compute itself. It is empty if the shader was not seen.
type Curves uint8

const (
	Seen Curves = 1 << iota
	Encodes
	Decodes
)

// CurveOf returns the curve that a constant in a shader gives away, if any (IEC 61966-2-1, and plain gamma 2.2).
func CurveOf(constant float64) Curves {
	within := func(low, high float64) bool { return constant >= low && constant <= high }
	switch {
	case within(0.00313, 0.003131), within(0.416, 0.417), within(0.454, 0.455):
		return Encodes
	case within(0.0404, 0.0405), within(2.1999, 2.2001), within(2.3999, 2.4001):
		return Decodes
	case within(0.3053, 0.30531): // of the cubic that Godot and Unity use
		return Decodes
	}
	return 0
}

// CurvesNamed returns both curves for a name that speaks of gamma, whose power may be a uniform.
func CurvesNamed(name string) Curves {
	if strings.Contains(name, "amma") || strings.Contains(name, "GAMMA") {
		return Encodes | Decodes
	}
	return 0
}
