package lower

// A Hazard is a way for GPUs to disagree.
type Hazard struct {
	Name    string // of the finding
	Problem string // %s stands for the site's subject, if it has one
	Fix     string
	// Fades says that the result is an infinity, which does no harm once it has been clamped or divided by.
	Fades bool
}

func undefinedMath(problem, fix string) *Hazard {
	return &Hazard{Name: "undefined-math", Problem: problem, Fix: fix}
}

var (
	uninitialized = &Hazard{
		Name: "uninitialized", Problem: "%s has not been given a value",
		Fix: "give it a value on every path, or where it is declared",
	}
	notPassed = &Hazard{
		Name: "uninitialized", Problem: "the vertex shader has no output for %s",
		Fix: "declare the output with the same location, and write it",
	}

	badIndex = &Hazard{
		Name: "out-of-bounds", Problem: "an index of %s is outside it",
		Fix: "clamp the index, or test it first",
	}
	pastBuffer = &Hazard{
		Name: "out-of-bounds", Problem: "an access to %s is past the end of its buffer",
		Fix: "test the index against the array's length, or bind a larger buffer",
	}
	outsideImage = &Hazard{
		Name: "out-of-bounds", Problem: "a texel's coordinates, level or layer are outside the image",
		Fix: "clamp them to the image's size less 1: a fetch, unlike a filtered lookup, has no address mode",
	}

	divergentDerivative = &Hazard{
		Name: "divergent-derivative", Problem: "a derivative is taken where only some pixels of a quad are running",
		Fix: "take it before the branch or the loop",
	}
	divergentLookup = &Hazard{
		Name:    "divergent-derivative",
		Problem: "a lookup finds its level of detail where only some pixels of a quad are running",
		Fix:     "sample before the branch or the loop, or use textureGrad or textureLod (SampleGrad, SampleLevel)",
	}

	notFinite = &Hazard{
		Name: "non-finite", Problem: "a result is NaN or infinite",
		Fix: "keep divisors away from 0, as with max(x, 1e-6), and clamp what can grow without limit",
	}
	halfOverflow = &Hazard{
		Name: "half-overflow", Problem: "a result of medium precision overflows as a half float, whose limit is 65504",
		Fix: "make it highp, or scale or clamp it: " +
			"squares, lengths and divisions by small numbers are the usual causes",
	}

	negativePower = undefinedMath("pow has a negative base", "use pow(max(x, 0.0), y), or multiply out a whole power")
	zeroPower     = undefinedMath("pow has a base of 0 and an exponent that is not above 0", "keep either above 0")
	negativeRoot  = undefinedMath("a square root is taken of a negative number", "take it of max(x, 0.0)")
	negativeLog   = undefinedMath("a logarithm is taken of a negative number", "take it of max(x, 1e-20)")
	pastOne       = undefinedMath("asin or acos is given a number outside -1 to 1", "clamp it to that range first")
	noAngle       = undefinedMath("atan is given the origin, which has no angle", "test for x and y both being 0")
	outsideDomain = undefinedMath("acosh or atanh is given a number outside its domain", "clamp it first")
	crossedLimits = undefinedMath("clamp has a lower limit above its upper one", "put the limits in order")
	crossedEdges  = undefinedMath("smoothstep has a first edge that is not below its second",
		"put the edges in order, and use 1.0 - smoothstep(...) for a falling step")
	zeroLength = undefinedMath("normalize is given a vector of length 0",
		"test the length first, or use v * inversesqrt(max(dot(v, v), 1e-20))")
	singular     = undefinedMath("inverse is given a matrix that has none", "test its determinant first")
	zeroDivisor  = undefinedMath("an integer is divided by 0", "test the divisor, or divide by max(n, 1)")
	tooNegative  = undefinedMath("the least integer is divided by -1", "test for that pair")
	negativeMod  = undefinedMath("% has a negative operand", "use a - b * (a / b), or make both unsigned")
	longShift    = undefinedMath("a shift is by a count outside 0 to 31", "mask the count with & 31")
	longBitField = undefinedMath("a bit field reaches outside its 32 bits", "keep offset + bits within 32")
	noSuchInt    = undefinedMath("a float is converted to an integer that cannot hold it",
		"clamp it first, and to 0 or more for an unsigned one")

	logOfZero = &Hazard{
		Name: "undefined-math", Problem: "a logarithm or an inverse square root is taken of 0",
		Fix: "take it of max(x, 1e-20)", Fades: true,
	}
)
