package metric

// The tuned numbers of Shape, Ink and Detail. go run ./tools/slips -gate measures what a change to one does.

// The places that are looked at.
const (
	leastPeak       = 8    // codes of blurred difference that make a place
	mostPlaces      = 2000 // that are measured
	wholesaleChange = 0.5  // a Mean above this says that the whole picture has changed
	fewPlaces       = 150  // that are measured in such a picture
)

// border is the width of the picture's edge that has no places, since the least move brings new content in there.
const border = 2

// Shape.
const (
	shapeRidge = 0.1 // the fit's ridge term, as a share of the difference's mean square
	shapeFloor = 16  // codes of contrast

	// Anti-aliasing changes edges all over a picture, and the worst of many is worse than the worst of a few.
	calmPlaces    = 16
	crowdedPlaces = 100
	crowdDiscount = 2.2
)

// Ink.
const (
	inkFloor       = 12   // codes of contrast
	deviationFloor = 4    // codes
	clutter        = 1.6  // Ink is at most this many times the relative change in the window's deviation
	fewestInked    = 20   // pixels that count in full. A highlight that FXAA dims has fewer
	mostlyOneWay   = 0.75 // the net change over the total
	faintestInk    = 0.05 // an upper bound below this counts as 0, which saves the fit
)

// Detail.
const (
	mostSquares   = 300     // that are measured
	fewestSquares = 8       // that count in full
	leastChange   = 1       // codes, on average over a square
	leastTexture  = 5       // the median Laplacian, in codes, that dither does not reach
	outlineStep   = 64      // codes between neighbours that make an outline
	powerFloor    = 16      // the Laplacian's mean square in an empty square
	fullPower     = 64 * 64 // the mean square at which a square has its full weight

	// Detail is 0 if more than this share of the difference is in the squares' means, as the colours have changed.
	mostDrift     = 0.4
	mostDriftDeep = 0.8 // the same share under a deep blur, which moves light between squares
	deepBlur      = 1.2 // stops that a deep blur loses

	fullyTextured   = 0.4  // of the squares that changed. FXAA on spheres gives under 0.2
	outlineWeight   = 0.3  // FXAA takes up to 0.8 stops from outlines
	driversWeight   = 0.45 // llvmpipe's anisotropic filter is up to 0.65 stops softer than SwiftShader's
	driversOutlines = 0.7  // stops; those two drivers' outlines differ by up to 0.5

	// Pictures count as one driver's if enough of their smoothly shaded 4 x 4 blocks are identical.
	leastShading, mostShading = 2, 16 // the range of luma in such a block, in codes
	sameDriverShare           = 0.08  // of those blocks
	blocksVisited             = 2500  // the size of the sample
)
