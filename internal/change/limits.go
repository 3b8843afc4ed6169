package change

// The tuned numbers. go run ./tools/slips measures what a change to one does.

// Sampling.
const (
	rounding       = 2      // codes by which a pixel may differ and still count as kept
	edgeStep       = 6      // codes between neighbours that make an edge
	outlineStep    = 48     // and that make an outline
	visited        = 40_000 // pixels that are read to draw samples from
	changedSamples = 600    // from each stratum
	keptSamples    = 300
	fewSamples     = 200 // are not thinned
	fewestChanged  = 24  // pixels, below which no slip of the whole picture is sought
)

// Accounts. Errors are shares of the difference between the pictures.
const (
	errorCap         = 64   // codes
	mostLeft         = 0.55 // by an account that is named
	mostLeftUnfailed = 0.3  // by a change of colour that the gate passes
	mostLeftByCurve  = 0.35
	mostBroken       = 0.5
	notablyBroken    = 0.02 // is mentioned in the evidence
	hudShare         = 0.2  // of breakage is put down to a HUD,
	hudDiscount      = 0.1  // and costs only this much
	clearlyBetter    = 1.3  // times less error, for a freer account to win,
	negligible       = 1e-3 // and this much less again
	tie              = 1e-5
	settled          = 0.05 // left by an account, after which no move is sought
	looseMove        = 0.3  // left by a move, after which a blur is looked for
	hopeless         = 0.9  // left by an account that is not worth more work
)

// Colour.
const (
	darkest      = 16   // code that a ratio is taken of
	leastTint    = 1.03 // the largest channel's gain over the smallest's
	coincidence  = 0.3  // of the difference, that a free curve must remove beyond an sRGB curve
	decisive     = 0.1  // and beyond a gain, if it then leaves next to nothing
	curveGap     = 3    // codes between two curves that are not the same,
	outlineGap   = 7    // or this many where only outlines show it
	wideExtent   = 0.3  // of a picture,
	wideEdges    = 0.2  // or of its edges, is more than a part
	sceneColours = 100  // among the samples tell a shaded scene from a flat drawing
)

// Moves.
const (
	leastShift    = 0.375 // pixels: between a camera's jitter and a half-texel offset
	farthestShift = 512
	leastGrowth   = 1.5  // pixels, across what changed
	leastMoved    = 0.03 // of the edges
)

// A blank shot.
const (
	blankStrays   = 0.03 // of the changed samples may have another colour
	blankUnderHUD = 0.8  // of the whole must have its colour
	blankEdges    = 0.5  // of the edges must have gone
	barePage      = 0.98 // of a golden in one colour leaves too little to tell a HUD by
	blankRemnant  = 0.2  // of what the golden showed may be left
)

// Detail.
const (
	mostTiles       = 400 // that are measured
	fewestTiles     = 8
	leastTileChange = 1       // codes
	leastTexture    = 5       // the median Laplacian, in codes, that dither does not reach
	powerFloor      = 16      // the Laplacian's mean square in an empty tile,
	fullPower       = 64 * 64 // and in one with a whole vote
	mostDrift       = 0.4
	mostDriftWide   = 0.8 // under a wide blur
	sameDriverShare = 0.1

	// In stops.
	wideBlur         = 1.2
	harmlessTexture  = 0.5 // on one driver
	driversTexture   = 0.7 // llvmpipe's anisotropic filter is up to 0.52 softer than SwiftShader's
	harmlessOutlines = 0.9 // turning MSAA off gives 0.58
	leastUnrest      = 0.25
)

// Local changes.
const (
	harmlessColour     = 2  // the default gate's limit
	leastShapeChange   = 24 // codes
	mostSuspects       = 1000
	shapeRidge         = 0.1
	contrastFloor      = 12   // codes
	harmlessShape      = 0.52 // turning MSAA off gives 0.39, and another digit 0.67 or more
	harmlessShapeAlone = 0.17 // where only one patch changed, which
	patchExtent        = 0.1  // covers at most this share of the picture and its edges,
	patchPixels        = 300  // has at least so many changed pixels,
	patchDensity       = 0.1  // and is at least so full of them
	mostFailed         = 0.6  // of the picture, in failing regions
	mostLocal          = 0.4  // of the picture, in marked cells
	fewBoxes           = 3    // are believed even amid a driver's noise
	mostBoxes          = 40
	outlineRatio       = 2 // between the pictures at a change's rim, for something to have gone or come
)
