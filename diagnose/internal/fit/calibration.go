package fit

// The tuned numbers of the search and the description are in this file. The penalties and the healthy ranges of
// single faults are in the rows of package cause. tools/confusion measures what a change to one does.
// Costs and penalties are in stops of misfit: a penalty of 1 must be paid for by halving the misfit.

// A strictness is how closely a shot must match what it should be.
type strictness struct {
	// floor is added to each sphere's misfit, in codes, so that gains below it count for little.
	floor float32
	// convention is the penalty of each departure that healthy engines also make.
	convention float32
	// tolerated is the share of a form's healthy range that is no fault.
	tolerated float32
	// toleratedBesideGross takes its place beside a gross fault, which changes which of our model's errors show.
	toleratedBesideGross float32
	// changed is how far a description must be from what is expected before the difference is reported.
	changed tolerance
}

// A tolerance has a limit for each part of a description.
type tolerance struct {
	roughness, gain, angle float32 // in stops
	face                   float32 // as a loss of correlation
}

var (
	alone = strictness{
		floor: 0.4, convention: 0.02, tolerated: 1, toleratedBesideGross: 1,
		changed: tolerance{roughness: 0.5, gain: 0.6, angle: 1, face: 0.4},
	}
	besideGolden = strictness{
		floor: 0.3, convention: 0.08, tolerated: 0.3, toleratedBesideGross: 0.7,
		changed: tolerance{roughness: 0.2, gain: 0.08, angle: 0.3, face: 0.2},
	}
)

// Beside a golden, the floor depends on the mean change from it, in codes:
//
//	min(floor, leastFloor + change/2) + min(floorShare change, mostFloor)
//
// The first term lets a very small change be resolved. The second allows for predicting a large one only roughly.
const leastFloor, floorShare, mostFloor = 0.03, 0.1, 0.4

// contradiction is how far the shot's description may be from that of the candidate which explains it.
var contradiction = tolerance{roughness: 0.7, gain: 0.7, angle: 2, face: 0.5}

// onlyRoughness is how far the gains may move in a change that is put down to roughness alone.
var onlyRoughness = tolerance{gain: 0.45, angle: 2}

// The penalties that belong to no row.
const (
	laterFaultPenalty = 0.15 // is paid for each fault after the first, since one is far likelier than two
	slightShare       = 0.3  // is the share of its penalty that a fault pays at the end of its healthy range
	hiddenShare       = 0.4  // is the share of its penalty that a fault pays when another one hides it
	holeMisfit        = 2    // is the misfit, in codes, of a sphere that is nearly all holes
)

// The search.
const (
	// A move is prescreened on the fewest points of some spheres, screened on a few points of every
	// sphere, and then scored on all points. Most moves drop out early, where they cost little time.
	allPoints, fewPoints, fewestPoints = 192, 40, 24
	// A variation passes the prescreen with a little more misfit than its origin. A fault must have less.
	variationMargin, faultMargin = 0.03, -0.005

	beamWidth    = 4     // how many candidates, each with other faults, are improved at a time
	beamReach    = 0.45  // how much more than the best a candidate may cost, and still be improved
	simplerReach = 1     // the same, for one that has a fault less than the best
	faultReach   = 0.2   // how much more it may cost, and have further faults tried on it
	screenMargin = 0.02  // how much worse than its origin a move may screen, and still be scored in full
	mostScored   = 10    // how many of a candidate's moves are scored in full
	leastGain    = 0.003 // the smallest fall in cost that counts as an improvement
	leastHelp    = 0.02  // by how much a fault must cut the screened misfit to be scored in full
	mostRetries  = 3     // how many other engines are tried when the best candidate fits badly
	mostRounds   = 14    // how often the beam is improved

	// diffuseDiscount is how much of the error in the shape of diffuse light is taken for our model's own.
	// The rest is kept, since it still shows a wrong pose.
	diffuseDiscount = 0.75
	// mostDiscounted is the largest multiple of a known error of our model's that is taken from a residual.
	mostDiscounted = 1.5
)

// typicalEngines each have every fault tried on them at the start.
var typicalEngines = []string{"three-r188", "khronos"}

// tuningSteps are the factors by which a tuned value's distance from neutral is multiplied and divided.
var tuningSteps = [...]float32{1.35, 1.1}

// The solvers.
const (
	poseStep  = 5   // degrees between the turns that are tried
	mostPoses = 4   // how many poses are kept
	poseReach = 0.1 // how much less than the best their correlation may be

	mostLayouts      = 2    // how many swaps of faces are proposed, and how many flips
	leastLayoutShare = 0.03 // the share of the mirror ball's misfit that each must remove
	flippedShare     = 0.2  // the share of one face's misfit that a flip must remove, when several are flipped
	turnedSwapShare  = 0.9  // scales the gain of a swap that also turns the faces, since that is freer to fit

	// sunShare is how much of all light must come from small sources for an engine's sampling of them to matter.
	sunShare = 0.1
)

// When a candidate is believed.
const (
	// leastMirrorCorrelation is how well the mirror ball must correlate with the panorama. Any blurred,
	// clipped or tone-mapped reflection of the right panorama is far above it.
	leastMirrorCorrelation = 0.5
	// leastShotCorrelation is how well a candidate must correlate with the whole shot, if the mirror ball falls short
	// or the shot is not reproduced. A fall in misfit is not enough: turns and gains give one under any panorama.
	leastShotCorrelation = 0.88

	// A shot is reproduced if its misfit is under fairCodes + fairBrightness brightness + fairGrain grain.
	// That is how near we come to a healthy engine that has no preset, after resampling and JPEG.
	fairCodes, fairBrightness, fairGrain = 2, 0.03, 0.6

	// convincingCut is the factor by which a fault must cut the misfit, to be named for a shot that is not reproduced.
	convincingCut = 1.8

	// SlightChange is the most codes by which anti-aliasing or compression changes a sphere.
	SlightChange = 2
	// LeastChange is the fewest codes that count as a change to a sphere.
	LeastChange = 0.2
	// A candidate is close, or exact, if it leaves less than this share of the change from a golden.
	closeShare, exactShare = 0.4, 0.12

	// likelyShare is how much of a healthy candidate's misfit a fault may leave, to be named for a shot that fails.
	likelyShare = 0.65

	// One sphere is unexplained if its misfit is over oddSphere + oddSphereMultiple times the mean, in codes.
	oddSphere, oddSphereMultiple = 20, 2

	// A sphere has holes if leastHole of its pixels are black, though the candidate
	// predicts at least litCodes + holeMargin times its misfit all over it.
	leastHole, litCodes, holeMargin = 4, 14, 3
	// A sharp reflection has no dark detail if its darkest point has this share of its mean.
	plainShare = 0.75
)

// The description.
const (
	// mirrorRoughness is the roughness whose blur is lost in the patch that a point is averaged over.
	mirrorRoughness = 0.11
	// intentPull, in codes for each unit of roughness, keeps a column that shows no detail at its intended roughness.
	intentPull = 0.3
	// A column is a flat step if its roughness should rise by leastRise stops or more, and rises by under flatShare
	// of that. Columns rougher than mostStepped are left out, since they look alike in many healthy engines.
	flatShare, leastRise, mostStepped = 0.25, 0.15, 0.7
	// leastMove is the fewest stops by which a column's roughness is seen to differ from the golden's.
	leastMove = 0.03
	// A description is vague if its misfit is over vagueMultiple times the expected one, plus vagueCodes.
	vagueMultiple, vagueCodes = 1.5, 0.7
	// patchRoughness is added to two roughnesses before their ratio is taken, since a point's patch hides how
	// smooth spheres differ. dimGain is likewise added to gains, since a smaller one is hard to tell from none.
	patchRoughness, dimGain = 0.2, 0.15
	// leastTerm is how many codes a term must add to a row for its gain to be measured.
	leastTerm = 3
	// leastContrast is the deviation, in codes, that a face's reflection needs for its agreement to be measured.
	leastContrast = 6
)
