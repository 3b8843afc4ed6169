package graph

// Live returns the nodes that some store depends on.
func Live(body *Block) map[*Node]bool {
	live, sources := map[*Node]bool{}, map[*Node][]*Node{}
	var roots []*Node
	body.Walk(func(step Step) {
		switch s := step.(type) {
		case *Store:
			roots = append(roots, s.Base, s.Lane, s.Value)
		case *Loop:
			roots = append(roots, s.From, s.To)
			for _, c := range s.Carried {
				sources[c.Final], sources[c.Current] = []*Node{c.Current}, []*Node{c.Initial, c.Next}
			}
		case *Branch:
			roots = append(roots, s.Condition)
			for _, m := range s.Merged {
				sources[m.Result] = m.From[:]
			}
		}
	})
	var mark func(nodes []*Node)
	mark = func(nodes []*Node) {
		for _, n := range nodes {
			if !live[n] {
				live[n] = true
				mark(n.Operands())
				mark(sources[n])
			}
		}
	}
	mark(roots)
	return live
}

// Walk visits the steps of a block and of those inside it.
func (b *Block) Walk(visit func(Step)) {
	for _, step := range b.Steps {
		visit(step)
		switch s := step.(type) {
		case *Loop:
			s.Body.Walk(visit)
		case *Branch:
			s.Arms[0].Walk(visit)
			s.Arms[1].Walk(visit)
		}
	}
}

// Contains reports whether a block is b, or lies inside it.
func (b *Block) Contains(inner *Block) bool {
	for inner != nil && inner != b {
		inner = inner.Parent
	}
	return inner == b
}
