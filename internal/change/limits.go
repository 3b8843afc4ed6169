package change

// The tuned numbers are in this file. go run ./tools/slips measures what a change to one does.

// Sampling.
const (
	rounding       = 2      // a pixel that differs by no more codes than this counts as kept
	edgeStep       = 6      // neighbours that differ by this many codes make an edge
	outlineStep    = 48     // pixels near each other that differ by this many codes make an outline
	visited        = 40_000 // about this many pixels are read, to draw samples from
	changedSamples = 600    // this many are drawn from changed edges, and as many from changed flat areas
	keptSamples    = 300    // the same, for the pixels that are kept
	fewSamples     = 200    // a list of fewer samples is not thinned
	fewestChanged  = 24     // if fewer pixels have changed, no slip of the whole picture is sought
)

// The most that a candidate may leave of the difference between the pictures, or may add where they agreed.
const (
	mostLeft         = 0.55 // for any candidate that is named
	mostLeftUnfailed = 0.3  // for a change of colour that the gate passes
	mostLeftByCurve  = 0.35 // for a free curve
	mostLeftByMask   = 0.15 // for an unsharp mask; it leaves 0.29 or more when anti-aliasing was only turned off
	mostBroken       = 0.5  // for any candidate that is named
	mostBrokenByMask = 0.3  // for an unsharp mask
)

// Choosing among candidates. Errors are shares of the difference between the pictures.
const (
	errorCap       = 64   // no sample counts as more codes off than this
	leastSharpened = 0.01 // an unsharp mask is sought only if this share of the edges has changed
	notablyBroken  = 0.02 // more added error than this is mentioned in the evidence
	hudShare       = 0.2  // about this much added error is put down to a HUD
	hudDiscount    = 0.1  // the weight of that error in the cost
	clearlyBetter  = 1.3  // a simpler candidate must cost this many times as much, for a freer one to win
	negligible     = 1e-3 // a margin on top of that factor
	tie            = 1e-5 // costs that differ by less are equal
	settled        = 0.05 // if a candidate leaves no more than this, no move is sought
	looseMove      = 0.3  // if a move leaves more than this, a blur is looked for
	looseCurve     = 0.1  // if a change of colour leaves more than this, another ink is looked for
	hopeless       = 0.9  // a candidate that leaves more than this is not worth more work
)

// Colour.
const (
	darkest      = 16    // a darker code is too coarse to take a ratio of
	leastGain    = 0.005 // under a smaller gain something has gone, and is not merely dark
	leastTint    = 1.03  // the largest channel's gain over the smallest's, for a tint
	coincidence  = 0.3   // a free curve must remove this much more of the difference than an sRGB curve does
	decisive     = 0.1   // it beats a gain by removing this much more, if it then leaves next to nothing
	curveGap     = 3     // two curves are not the same if they differ by more codes than this inside shapes
	outlineGap   = 7     // the same, on outlines
	wideExtent   = 0.3   // a change to this share of the picture is more than local
	wideEdges    = 0.2   // so is a change to this share of its edges
	sceneColours = 100   // this many colours among the samples tell a shaded scene from a flat drawing
)

// Moves. All but the last are in pixels.
const (
	leastShift         = 0.375 // between a camera's jitter and a half-texel offset
	leastShiftUnfailed = 0.5   // for a pair that passes, since a quarter pixel can measure 3/8 on small text
	farthestShift      = 512   // no longer shift is sought
	leastGrowth        = 1.5   // a change of scale must add this much across what changed
	leastMoved         = 0.03  // a move is sought only if this share of the edges has changed
)

// A blank shot.
const (
	blankStrays   = 0.03 // this share of the changed samples may have another colour
	blankUnderHUD = 0.8  // this share of the whole shot must have the one colour
	blankEdges    = 0.5  // this share of the golden's edges must have gone
	barePage      = 0.98 // a golden with this much in one colour has too little else to tell a HUD by
	blankRemnant  = 0.2  // this share of what the golden showed may be left
)

// The limits of the default level. Causes use them too, so that a cause agrees with its verdict.
const (
	harmlessColour = 2    // in codes
	HarmlessShape  = 0.32 // FXAA and a coarse mesh give 0.24, and another digit 0.4 or more
	HarmlessInk    = 0.21 // a font library's noise gives 0.15, and ink paler by a third 0.28
	HarmlessDetail = 0.32 // another driver gives up to 0.29, and a mip bias of 1 gives 0.4 or more
	slightDetail   = 0.1  // a change of detail between this and the last is named only in a picture that has failed
)

// Local changes.
const (
	regionSide  = 32 // the side of a region in pixels, where no gate has given regions
	fewRegions  = 4  // a change may be local in so few failing regions, however much of the picture they cover
	manyRegions = 12 // more failing regions than this speak for a change of detail

	slightShape  = 0.16 // this smaller change of shape counts where only one patch has changed
	patchExtent  = 0.1  // such a patch covers less than this share of the picture, and of its edges
	patchPixels  = 300  // it has at least this many changed pixels
	patchDensity = 0.1  // they are at least this share of it

	mostFailed   = 0.6 // a change is not local if failing regions cover more of the picture
	mostLocal    = 0.4 // nor if its marked cells cover more
	fewBoxes     = 3   // so few boxes are believed even amid a driver's noise
	mostBoxes    = 40  // a change with more boxes is not local
	outlineRatio = 2   // something went or came if one picture's edges at the rim are this many times the other's
)
