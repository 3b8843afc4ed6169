package bc

// A bc6hMode says how a BC6H block stores its endpoints.
type bc6hMode struct {
	subsets   int
	precision int         // the width of an endpoint's channels
	delta     [3]int      // the widths of differences from endpoint 0, if the others are stored so
	layout    []bc6hField // what follows the mode number; nil in a reserved mode
}

// A bc6hField is a run of bits in the block. Its first goes to the bit first of
// the target, and its last to the bit last, which may be the lower.
type bc6hField struct{ target, last, first int }

// The targets: a channel and an endpoint's number.
const (
	r0 = iota
	g0
	b0
	r1
	g1
	b1
	r2
	g2
	b2
	r3
	g3
	b3
)

// bc6hModes has the table "Block descriptions for BC6H block modes", by mode number.
var bc6hModes = [32]bc6hMode{
	0: {subsets: 2, precision: 10, delta: [3]int{5, 5, 5}, layout: []bc6hField{
		{g2, 4, 4}, {b2, 4, 4}, {b3, 4, 4}, {r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 4, 0}, {g3, 4, 4},
		{g2, 3, 0}, {g1, 4, 0}, {b3, 0, 0}, {g3, 3, 0}, {b1, 4, 0}, {b3, 1, 1}, {b2, 3, 0}, {r2, 4, 0},
		{b3, 2, 2}, {r3, 4, 0}, {b3, 3, 3},
	}},
	1: {subsets: 2, precision: 7, delta: [3]int{6, 6, 6}, layout: []bc6hField{
		{g2, 5, 5}, {g3, 4, 4}, {g3, 5, 5}, {r0, 6, 0}, {b3, 0, 0}, {b3, 1, 1}, {b2, 4, 4}, {g0, 6, 0},
		{b2, 5, 5}, {b3, 2, 2}, {g2, 4, 4}, {b0, 6, 0}, {b3, 3, 3}, {b3, 5, 5}, {b3, 4, 4}, {r1, 5, 0},
		{g2, 3, 0}, {g1, 5, 0}, {g3, 3, 0}, {b1, 5, 0}, {b2, 3, 0}, {r2, 5, 0}, {r3, 5, 0},
	}},
	2: {subsets: 2, precision: 11, delta: [3]int{5, 4, 4}, layout: []bc6hField{
		{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 4, 0}, {r0, 10, 10}, {g2, 3, 0}, {g1, 3, 0}, {g0, 10, 10},
		{b3, 0, 0}, {g3, 3, 0}, {b1, 3, 0}, {b0, 10, 10}, {b3, 1, 1}, {b2, 3, 0}, {r2, 4, 0}, {b3, 2, 2},
		{r3, 4, 0}, {b3, 3, 3},
	}},
	6: {subsets: 2, precision: 11, delta: [3]int{4, 5, 4}, layout: []bc6hField{
		{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 3, 0}, {r0, 10, 10}, {g3, 4, 4}, {g2, 3, 0}, {g1, 4, 0},
		{g0, 10, 10}, {g3, 3, 0}, {b1, 3, 0}, {b0, 10, 10}, {b3, 1, 1}, {b2, 3, 0}, {r2, 3, 0}, {b3, 0, 0},
		{b3, 2, 2}, {r3, 3, 0}, {g2, 4, 4}, {b3, 3, 3},
	}},
	10: {subsets: 2, precision: 11, delta: [3]int{4, 4, 5}, layout: []bc6hField{
		{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 3, 0}, {r0, 10, 10}, {b2, 4, 4}, {g2, 3, 0}, {g1, 3, 0},
		{g0, 10, 10}, {b3, 0, 0}, {g3, 3, 0}, {b1, 4, 0}, {b0, 10, 10}, {b2, 3, 0}, {r2, 3, 0}, {b3, 1, 1},
		{b3, 2, 2}, {r3, 3, 0}, {b3, 4, 4}, {b3, 3, 3},
	}},
	14: {subsets: 2, precision: 9, delta: [3]int{5, 5, 5}, layout: []bc6hField{
		{r0, 8, 0}, {b2, 4, 4}, {g0, 8, 0}, {g2, 4, 4}, {b0, 8, 0}, {b3, 4, 4}, {r1, 4, 0}, {g3, 4, 4},
		{g2, 3, 0}, {g1, 4, 0}, {b3, 0, 0}, {g3, 3, 0}, {b1, 4, 0}, {b3, 1, 1}, {b2, 3, 0}, {r2, 4, 0},
		{b3, 2, 2}, {r3, 4, 0}, {b3, 3, 3},
	}},
	18: {subsets: 2, precision: 8, delta: [3]int{6, 5, 5}, layout: []bc6hField{
		{r0, 7, 0}, {g3, 4, 4}, {b2, 4, 4}, {g0, 7, 0}, {b3, 2, 2}, {g2, 4, 4}, {b0, 7, 0}, {b3, 3, 3},
		{b3, 4, 4}, {r1, 5, 0}, {g2, 3, 0}, {g1, 4, 0}, {b3, 0, 0}, {g3, 3, 0}, {b1, 4, 0}, {b3, 1, 1},
		{b2, 3, 0}, {r2, 5, 0}, {r3, 5, 0},
	}},
	22: {subsets: 2, precision: 8, delta: [3]int{5, 6, 5}, layout: []bc6hField{
		{r0, 7, 0}, {b3, 0, 0}, {b2, 4, 4}, {g0, 7, 0}, {g2, 5, 5}, {g2, 4, 4}, {b0, 7, 0}, {g3, 5, 5},
		{b3, 4, 4}, {r1, 4, 0}, {g3, 4, 4}, {g2, 3, 0}, {g1, 5, 0}, {g3, 3, 0}, {b1, 4, 0}, {b3, 1, 1},
		{b2, 3, 0}, {r2, 4, 0}, {b3, 2, 2}, {r3, 4, 0}, {b3, 3, 3},
	}},
	26: {subsets: 2, precision: 8, delta: [3]int{5, 5, 6}, layout: []bc6hField{
		{r0, 7, 0}, {b3, 1, 1}, {b2, 4, 4}, {g0, 7, 0}, {b2, 5, 5}, {g2, 4, 4}, {b0, 7, 0}, {b3, 5, 5},
		{b3, 4, 4}, {r1, 4, 0}, {g3, 4, 4}, {g2, 3, 0}, {g1, 4, 0}, {b3, 0, 0}, {g3, 3, 0}, {b1, 5, 0},
		{b2, 3, 0}, {r2, 4, 0}, {b3, 2, 2}, {r3, 4, 0}, {b3, 3, 3},
	}},
	30: {subsets: 2, precision: 6, layout: []bc6hField{
		{r0, 5, 0}, {g3, 4, 4}, {b3, 0, 0}, {b3, 1, 1}, {b2, 4, 4}, {g0, 5, 0}, {g2, 5, 5}, {b2, 5, 5},
		{b3, 2, 2}, {g2, 4, 4}, {b0, 5, 0}, {g3, 5, 5}, {b3, 3, 3}, {b3, 5, 5}, {b3, 4, 4}, {r1, 5, 0},
		{g2, 3, 0}, {g1, 5, 0}, {g3, 3, 0}, {b1, 5, 0}, {b2, 3, 0}, {r2, 5, 0}, {r3, 5, 0},
	}},
	3: {subsets: 1, precision: 10, layout: []bc6hField{
		{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 9, 0}, {g1, 9, 0}, {b1, 9, 0},
	}},
	7: {subsets: 1, precision: 11, delta: [3]int{9, 9, 9}, layout: []bc6hField{
		{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 8, 0}, {r0, 10, 10}, {g1, 8, 0}, {g0, 10, 10}, {b1, 8, 0},
		{b0, 10, 10},
	}},
	11: {subsets: 1, precision: 12, delta: [3]int{8, 8, 8}, layout: []bc6hField{
		{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 7, 0}, {r0, 10, 11}, {g1, 7, 0}, {g0, 10, 11}, {b1, 7, 0},
		{b0, 10, 11},
	}},
	15: {subsets: 1, precision: 16, delta: [3]int{4, 4, 4}, layout: []bc6hField{
		{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 3, 0}, {r0, 10, 15}, {g1, 3, 0}, {g0, 10, 15}, {b1, 3, 0},
		{b0, 10, 15},
	}},
}
