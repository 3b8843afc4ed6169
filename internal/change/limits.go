package change

// The tuned numbers. go run ./tools/slips measures what a change to one does.

// Sampling.
const (
	rounding       = 2      // codes by which a pixel may differ and still count as kept
	edgeStep       = 6      // codes between neighbours that make an edge
	visited        = 40_000 // pixels that are read to draw samples from
	changedSamples = 600    // from each stratum
	keptSamples    = 300
	fewSamples     = 200 // are not thinned
	fewestChanged  = 24  // pixels, below which no slip of the whole picture is sought
)

// Accounts. Errors are shares of the difference between the pictures.
const (
	errorCap         = 64   // codes
	mostLeft         = 0.55 // of the difference, by an account that is named
	mostLeftUnfailed = 0.3  // by a change of colour that a gate would pass
	mostLeftByCurve  = 0.35
	mostBroken       = 0.5
	hudShare         = 0.2  // of breakage is put down to a HUD,
	hudDiscount      = 0.1  // and costs only this much
	clearlyBetter    = 1.3  // times less error, for a freer account to win,
	negligible       = 1e-3 // and this much less again
	tie              = 1e-5
	settled          = 0.05 // left by an account, after which no move is sought
	hopeless         = 0.9  // the cost of a change of scale that is not worth refining
)

// Colour.
const (
	darkest      = 16   // code that a ratio is taken of
	leastTint    = 1.03 // the largest channel's gain over the smallest's
	wideExtent   = 0.3  // of a picture, or of its edges
	sceneColours = 100  // among the samples tell a shaded scene from a flat drawing
)

// Moves, in pixels.
const (
	leastShift    = 0.375 // between a camera's jitter and a half-texel offset
	farthestShift = 512
	leastGrowth   = 1.5
)

// A blank shot.
const (
	blankChanged  = 0.97 // of the changed pixels have its colour,
	blankUnderHUD = 0.8  // and so much of the whole
	blankRemnant  = 0.2  // of what the golden showed may be left
)

// Detail.
const (
	mostTiles       = 600
	fewestTiles     = 8
	leastTileChange = 1 // codes
	leastTexture    = 5 // the median Laplacian, in codes, that dither does not reach
	textureFloor    = 2
	edgeFloor       = 16
	mostDrift       = 0.4
	harmlessTexture = 0.3 // stops
	harmlessEdges   = 0.6
)

// Local changes.
const (
	harmlessColour   = 2 // the default gate's limit
	leastShapeChange = 24
	mostSuspects     = 1000
	shapeRidge       = 0.1
	contrastFloor    = 12
	harmlessShape    = 0.4
	mostFailed       = 0.6 // of the picture, in failing regions
	mostLocal        = 0.4 // of the picture, in marked cells
	mostBoxes        = 40
	outlineRatio     = 2
)
