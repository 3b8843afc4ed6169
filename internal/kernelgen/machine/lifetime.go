package machine

import "slices"

// lifetimes number a program's steps in the order in which they are written out.
type lifetimes struct {
	uses       map[*value][]int
	born, last map[*value]int // what is used in a loop, and born before it, lasts to its end
	starts     map[step]int
	ends       map[*block]int
	now        int
}

func measure(root *block) *lifetimes {
	l := &lifetimes{map[*value][]int{}, map[*value]int{}, map[*value]int{}, map[step]int{}, map[*block]int{}, 0}
	l.block(root)
	return l
}

// tick is a step that defines a value, if that is not nil, from others.
func (l *lifetimes) tick(defined *value, used ...*value) {
	l.now++
	if defined != nil {
		l.born[defined] = l.now
	}
	l.use(used...)
}

func (l *lifetimes) use(values ...*value) {
	for _, v := range values {
		l.uses[v], l.last[v] = append(l.uses[v], l.now), l.now
	}
}

func (l *lifetimes) block(b *block) {
	for _, step := range b.steps {
		l.starts[step] = l.now + 1
		switch s := step.(type) {
		case *instruction:
			l.tick(s.result, s.args...)
		case *loop:
			l.loop(s)
		case *branch:
			l.branch(s)
		}
	}
	l.tick(nil)
	l.ends[b] = l.now
}

func (l *lifetimes) loop(s *loop) {
	for _, c := range s.carried {
		l.tick(c.current, c.initial)
	}
	l.tick(nil, s.bounds[:]...)
	top := l.now
	for _, c := range s.carried {
		l.use(c.current)
	}
	l.block(s.body)
	for _, c := range s.carried {
		l.use(c.next)
		l.born[c.final] = l.now
	}
	for v, last := range l.last {
		if last >= top && l.born[v] < l.starts[s] {
			l.last[v] = l.now
		}
	}
}

func (l *lifetimes) branch(s *branch) {
	l.tick(nil, s.condition)
	for arm := range s.arms {
		l.block(s.arms[arm])
		for _, m := range s.merged {
			l.use(m.from[arm])
			l.born[m.result] = l.now
		}
	}
}

// nextUse is when a value is needed again, from a step on.
func (l *lifetimes) nextUse(v *value, now int) int {
	if i, _ := slices.BinarySearch(l.uses[v], now); i < len(l.uses[v]) {
		return l.uses[v][i]
	}
	return l.last[v] + 1
}

func (l *lifetimes) usesBetween(v *value, from, to int) int {
	first, _ := slices.BinarySearch(l.uses[v], from)
	end, _ := slices.BinarySearch(l.uses[v], to+1)
	return end - first
}

// pressure is the most values of a class that are born between two steps and alive at once.
func (l *lifetimes) pressure(c class, from, to int) (most int) {
	changes := make([]int, to-from+2)
	for v, last := range l.last {
		if born := l.born[v]; classOf(v) == c && born >= from && born < to {
			changes[born-from]++
			changes[min(last, to)-from]--
		}
	}
	alive := 0
	for _, change := range changes {
		alive += change
		most = max(most, alive)
	}
	return most
}
