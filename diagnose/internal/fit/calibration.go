package fit

// Every tuned number of the search and the description is in this file, but for the penalties
// and the healthy ranges, which are in the rows of package cause. tools/confusion measures them.
// Costs and penalties are in stops of misfit.

// A strictness is how closely a shot is held to what it should be.
type strictness struct {
	// floor is the misfit, in codes, below which less means nothing.
	floor float32
	// convention is the penalty of each departure that healthy engines also make.
	convention float32
	// tolerated is the share of a form's healthy range that is no fault, and toleratedLater is that beside a
	// gross fault, which changes which of our model's errors show.
	tolerated, toleratedLater float32
	// changed is how far a description must be from what is expected to be worth saying.
	changed tolerance
}

// A tolerance is one for each part of a description.
type tolerance struct {
	roughness, gain, angle float32 // in stops
	face                   float32 // of correlation
}

var (
	alone = strictness{
		floor: 0.4, convention: 0.02, tolerated: 1, toleratedLater: 1,
		changed: tolerance{roughness: 0.5, gain: 0.6, angle: 1, face: 0.4},
	}
	besideGolden = strictness{
		floor: 0.3, convention: 0.08, tolerated: 0.3, toleratedLater: 0.7,
		changed: tolerance{roughness: 0.2, gain: 0.08, angle: 0.3, face: 0.2},
	}
)

// Beside a golden the floor follows the change, in codes. It falls towards leastFloor for a very small one.
// A large one is predicted only to within a share of its size, which is added, up to mostFloor.
const leastFloor, floorShare, mostFloor = 0.03, 0.1, 0.4

// contradiction is how far the shot's description may be from that of the account that is given of it.
var contradiction = tolerance{roughness: 0.7, gain: 0.7, angle: 2, face: 0.5}

// onlyRoughness is how far the gains may move in a change that is put down to roughness alone.
var onlyRoughness = tolerance{gain: 0.45, angle: 2}

// The penalties that belong to no row.
const (
	laterFaultPenalty = 0.15 // for each fault after the first, since one is far likelier than two
	slightShare       = 0.3  // of its penalty, which a fault pays at the end of its healthy range
	hiddenShare       = 0.4  // of its penalty, which a fault pays when another one hides it
	holeMisfit        = 2    // in codes, which a sphere that is all hole is taken to have
)

// The search.
const (
	// A move is sifted on some spheres, screened on a few points of all, and then scored on all points.
	allPoints, fewPoints, fewestPoints = 192, 40, 24
	// A move passes the sieve with at most this much more misfit than its origin. A fault must have less.
	variationMargin, faultMargin = 0.03, -0.005

	beamWidth    = 4     // how many accounts, each with other faults, are improved at a time
	beamReach    = 0.45  // how far behind the best an account may be, and still be improved
	simplerReach = 1     // the same, for one that has a fault less than the best
	faultReach   = 0.2   // how far behind it may be, and have further faults tried on it
	screenMargin = 0.02  // how much worse than its origin a move may screen, and still be scored in full
	mostScored   = 10    // how many of an account's moves are scored in full
	leastGain    = 0.003 // that counts as an improvement
	leastHelp    = 0.02  // by which a fault must cut the screened misfit to be scored in full
	mostRetries  = 3
	mostRounds   = 14

	patternForgiven = 0.75 // of the error in the shape of diffuse light; the rest still tells a wrong pose
	mostForgiven    = 1.5  // the largest multiple of a known error of our model's
)

// typicalEngines each have every fault tried on them at the start.
var typicalEngines = []string{"three-r188", "khronos"}

// dialSteps are the factors by which a tuned value's distance from its rest is multiplied and divided.
var dialSteps = [...]float32{1.35, 1.1}

// The solvers.
const (
	// Poses are tried so many degrees apart. At most a few are kept, within this much correlation of the best.
	poseStep, mostPoses, poseReach = 5, 4, 0.1
	// At most so many swaps of faces are proposed, and so many flips. Each must remove that share of the misfit.
	mostLayouts, leastLayoutShare = 2, 0.03
	// One of several faces is flipped if that removes this share of its misfit. Turning two swapped faces as well
	// is credited with the second share of what it gains, since it has more to choose from.
	flippedShare, turnedSwapShare = 0.2, 0.9
	// sunShare is how much of all light must come from small sources for an engine's sampling of them to matter.
	sunShare = 0.1
)

// What is believed of an account.
const (
	// leastCorrelation is far below that of any blurred, clipped or tone-mapped reflection of the right panorama.
	leastCorrelation = 0.5
	// leastLikeness is how well an account must correlate with a shot whose mirror ball falls short of that,
	// or which it does not reproduce. Under another panorama, turns and gains still cut the misfit.
	leastLikeness = 0.88

	// A healthy engine that we have no preset for is reproduced to within this many codes, plus
	// these shares of its brightness and of the steps between its pixels, which resampling and JPEG spoil.
	fairCodes, fairBrightness, fairGrain = 2, 0.03, 0.6

	// A fault in an account that does not reproduce the shot must have cut the misfit by this factor.
	convincingCut = 1.8

	// SlightChange is the most codes by which anti-aliasing or compression moves a sphere.
	SlightChange = 2
	// LeastChange is the fewest codes that count as a move.
	LeastChange = 0.2
	// closeShare is how much of the change from a golden an account may leave, and be close or exact.
	closeShare, exactShare = 0.4, 0.12

	// likelyShare is how much of a healthy account's misfit a fault may leave, to be named for a shot that fails.
	likelyShare = 0.65

	// One sphere may be this many codes off, plus this multiple of the mean.
	oddSphere, oddSphereMultiple = 20, 2

	// A sphere has holes if this many of its pixels are black, though the account gives none of it
	// under so many codes, plus that multiple of its misfit.
	leastHole, litCodes, holeMargin = 4, 14, 3
	// A sharp reflection has no dark detail if its darkest point has this share of its mean.
	plainShare = 0.75
)

// The description.
const (
	// mirrorRoughness is no blurrier than the patch that a point is averaged over.
	mirrorRoughness = 0.11
	// intentPull, in codes for each unit of roughness, keeps a column that shows no detail at its intended roughness.
	intentPull = 0.3
	// A column is a flat step if its roughness rises by under that share of what it should, which must be so many
	// stops. Rougher columns than the last value look alike in many healthy engines.
	flatShare, leastRise, mostStepped = 0.25, 0.15, 0.7
	// leastMove is the fewest stops by which a column's roughness is seen to differ from the golden's.
	leastMove = 0.03
	// A description is vague if its misfit is over this multiple of the expected one, plus these codes.
	vagueMultiple, vagueCodes = 1.5, 0.7
	// patchRoughness is added to roughness that is compared, since a point's patch hides how smooth spheres differ.
	// dimGain is likewise added to gains, since less is hard to tell from none.
	patchRoughness, dimGain = 0.2, 0.15
	// leastTerm is how many codes a term must add to a row for its gain to be measured.
	leastTerm = 3
	// leastContrast is the deviation, in codes, that a face's reflection needs for its agreement to be measured.
	leastContrast = 6
)
