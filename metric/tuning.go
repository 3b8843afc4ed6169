package metric

// The tuned numbers of Shape, Ink and Detail. go run ./tools/slips -gate measures what a change to one does.

// The places that are looked at.
const (
	leastPeak       = 8    // codes of blurred difference
	mostPlaces      = 2000 // or, in a picture that has
	wholesaleChange = 0.5  // this Mean,
	fewPlaces       = 150  // only so many
)

// border is the pixels at the edge of a picture that are no places: the least move brings something new in there.
const border = 2

// Shape.
const (
	shapeRidge = 0.1
	shapeFloor = 16 // codes of contrast

	// Anti-aliasing changes edges all over a picture, and the worst of many is worse than the worst of a few.
	calmPlaces    = 16
	crowdedPlaces = 100
	crowdDiscount = 2.2
)

// Ink.
const (
	inkFloor       = 12   // codes of contrast
	deviationFloor = 4    // codes
	clutter        = 1.6  // times less change in a window's deviation than in its strokes, over a busy page
	fewestInked    = 20   // pixels that count in full. A highlight that FXAA dims has fewer
	mostlyOneWay   = 0.75 // the net change over the total
	faintestInk    = 0.05
)

// Detail.
const (
	mostSquares   = 300 // that are measured
	fewestSquares = 8   // that count in full
	leastChange   = 1   // codes, on average over a square
	leastTexture  = 5   // the median Laplacian, in codes, that dither does not reach
	outlineStep   = 64  // codes between neighbours that make an outline
	powerFloor    = 16  // the Laplacian's mean square in an empty square,
	fullPower     = 64 * 64

	// Shares of the difference that may be left in the squares' means.
	mostDrift     = 0.4
	mostDriftDeep = 0.8 // under a blur of
	deepBlur      = 1.2 // stops

	fullyTextured   = 0.4  // of the squares that changed. FXAA on spheres gives under 0.2
	outlineWeight   = 0.3  // FXAA takes up to 0.8 stops from outlines
	driversWeight   = 0.45 // llvmpipe's anisotropic filter is up to 0.65 stops softer than SwiftShader's,
	driversOutlines = 0.7  // and its outlines 0.5 stops

	// A block that is shaded has a range of so many codes, and one driver keeps such a share of them.
	leastShading, mostShading = 2, 16
	sameDriverShare           = 0.08
	blocksVisited             = 2500
)
