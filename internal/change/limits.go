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
	mostLeftByMask   = 0.15 // anti-aliasing that is turned off leaves 0.29 or more
	mostBrokenByMask = 0.3
	leastSharpened   = 0.01 // of the edges
	mostBroken       = 0.5
	notablyBroken    = 0.02 // is mentioned in the evidence
	hudShare         = 0.2  // of breakage is put down to a HUD,
	hudDiscount      = 0.1  // and costs only this much
	clearlyBetter    = 1.3  // times less error, for a freer account to win,
	negligible       = 1e-3 // and this much less again
	tie              = 1e-5
	settled          = 0.05 // left by an account, after which no move is sought
	looseMove        = 0.3  // left by a move, after which a blur is looked for
	looseCurve       = 0.1  // left by a change of colour, after which another ink is looked for
	hopeless         = 0.9  // left by an account that is not worth more work
)

// Colour.
const (
	darkest      = 16    // code that a ratio is taken of
	leastGain    = 0.005 // below which something has gone, and is not merely dark
	leastTint    = 1.03  // the largest channel's gain over the smallest's
	coincidence  = 0.3   // of the difference, that a free curve must remove beyond an sRGB curve
	decisive     = 0.1   // and beyond a gain, if it then leaves next to nothing
	curveGap     = 3     // codes between two curves that are not the same,
	outlineGap   = 7     // or this many where only outlines show it
	wideExtent   = 0.3   // of a picture,
	wideEdges    = 0.2   // or of its edges, is more than a part
	sceneColours = 100   // among the samples tell a shaded scene from a flat drawing
)

// Moves.
const (
	leastShift         = 0.375 // pixels: between a camera's jitter and a half-texel offset
	leastShiftUnfailed = 0.5   // since a quarter pixel can measure 3/8 on small text
	farthestShift      = 512
	leastGrowth        = 1.5  // pixels, across what changed
	leastMoved         = 0.03 // of the edges
)

// A blank shot.
const (
	blankStrays   = 0.03 // of the changed samples may have another colour
	blankUnderHUD = 0.8  // of the whole must have its colour
	blankEdges    = 0.5  // of the edges must have gone
	barePage      = 0.98 // of a golden in one colour leaves too little to tell a HUD by
	blankRemnant  = 0.2  // of what the golden showed may be left
)

// The limits of the default level, which causes go by too, so that the two agree.
const (
	harmlessColour = 2
	HarmlessShape  = 0.32 // FXAA and a coarse mesh give 0.24, and another digit 0.4 or more
	HarmlessInk    = 0.21 // a font library's noise gives 0.15, and ink paler by a third 0.28
	HarmlessDetail = 0.32 // another driver gives up to 0.29, and a mip bias of 1 gives 0.4 or more
	slightDetail   = 0.1  // is named only in a picture that has failed
)

// Local changes.
const (
	regionSide  = 32 // where no gate has given regions
	fewRegions  = 4
	manyRegions = 12

	slightShape  = 0.16 // counts where only one patch changed, which
	patchExtent  = 0.1  // covers at most this share of the picture and its edges,
	patchPixels  = 300  // has at least so many changed pixels,
	patchDensity = 0.1  // and is at least so full of them
	mostFailed   = 0.6  // of the picture, in failing regions
	mostLocal    = 0.4  // of the picture, in marked cells
	fewBoxes     = 3    // are believed even amid a driver's noise
	mostBoxes    = 40
	outlineRatio = 2 // between the pictures at a change's rim, for something to have gone or come
)
