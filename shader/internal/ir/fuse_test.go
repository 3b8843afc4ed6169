package ir

import (
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/span"
)

// The same expression is built twice. Values that are outputs cannot be fused, so the second is the oracle.
func TestFusingChangesNoBit(t *testing.T) {
	const inputs = 6
	seen := map[fusion]bool{}
	for seed := range uint64(300) {
		var results [2][]float32
		for range testenv.Sets() {
			for k := range results {
				random, b := rand.New(rand.NewPCG(seed, 0)), NewBuilder()
				var leaves, made []*Node
				for number := range inputs {
					leaves = append(leaves, b.Input(number))
				}
				var grow func(depth int) *Node
				grow = func(depth int) *Node {
					if depth == 0 || depth < 3 && random.IntN(3) == 0 {
						return leaves[random.IntN(inputs)]
					}
					op := []Op{Add, Add, Sub, Mul, Mul, Mul, Min, Max}[random.IntN(8)]
					n := b.Op(op, grow(depth-1), grow(depth-1))
					made = append(made, n)
					return n
				}
				outputs := []*Node{grow(4)}
				if k == 1 {
					outputs = append(outputs, made...)
				}
				program := testenv.Must(b.Finish(outputs))
				for _, in := range program.body {
					seen[in.fused] = true
				}
				results[k] = runOnNoise(program, seed)
			}
			for i, want := range results[1] {
				if !testenv.SameBits(results[0][i], want) {
					t.Fatalf("seed %d, lane %d: %g, want %g", seed, i, results[0][i], want)
				}
			}
		}
	}
	for _, r := range rules {
		if !seen[r.result] {
			t.Errorf("fusion %d was never tried", r.result)
		}
	}
}

// runOnNoise makes every other input uniform.
func runOnNoise(program *Program, seed uint64) []float32 {
	const lanes = 40
	m := program.NewMachine()
	for k, number := range program.Inputs {
		random := rand.New(rand.NewPCG(seed, uint64(number)))
		noise := func(float32) float32 { return float32(random.NormFloat64()) }
		m.Input(k).Set(noise(0))
		if number%2 == 0 {
			m.Input(k).Map(new(span.Float).Load(make([]float32, lanes)), noise)
		}
	}
	m.Start(lanes)
	m.Run()
	return m.Output(0).Values(lanes)
}
