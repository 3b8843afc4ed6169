package spirv

import (
	"errors"
	"fmt"
	"slices"
)

// A Function has its blocks in structured order: each comes after all that lead to it, but for a loop's way
// back, and the blocks of a loop lie together.
type Function struct {
	Parameters []ID
	Blocks     []*Block
	Index      map[ID]int // of each label in Blocks
}

// A Block is instructions that run one after another.
type Block struct {
	Label      ID
	Phis, Body []Instruction
	Exit       Instruction
	// LoopEnd is the index of the first block after the loop that this one heads, or else 0.
	LoopEnd int

	merges []ID // the merge block, and a loop's continue target
	isLoop bool
}

func (b *Block) successors() (labels []ID) {
	switch in := &b.Exit; in.Op {
	case OpBranch:
		return []ID{in.ID(0)}
	case OpBranchConditional:
		return []ID{in.ID(2), in.ID(1)}
	case OpSwitch:
		for k := 1; k < len(in.Words); k += 2 {
			labels = append(labels, in.ID(k))
		}
	}
	return labels
}

// order is reverse post-order. Visiting a construct's merge block first puts it after the whole construct.
func (f *Function) order() error {
	if len(f.Blocks) == 0 {
		return errors.New("a function has no body")
	}
	unvisited, known := map[ID]*Block{}, map[ID]bool{}
	for _, b := range f.Blocks {
		unvisited[b.Label], known[b.Label] = b, true
	}
	var ordered []*Block
	var missing []ID
	var visit func(label ID)
	visit = func(label ID) {
		if !known[label] {
			missing = append(missing, label)
		}
		if b := unvisited[label]; b != nil {
			delete(unvisited, label)
			for _, next := range slices.Concat(b.merges, b.successors()) {
				visit(next)
			}
			ordered = append(ordered, b)
		}
	}
	visit(f.Blocks[0].Label)
	if missing != nil {
		return fmt.Errorf("a branch goes to %%%d, which is no block of its function", missing[0])
	}
	slices.Reverse(ordered)
	f.Blocks, f.Index = ordered, map[ID]int{}
	for i, b := range ordered {
		f.Index[b.Label] = i
	}
	for i, b := range ordered {
		if b.isLoop {
			b.LoopEnd = max(f.Index[b.merges[0]], i+1)
		}
	}
	return nil
}
