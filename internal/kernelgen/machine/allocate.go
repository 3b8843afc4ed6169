package machine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/regress/regress/internal/kernelgen/graph"
)

// A class is a set of registers.
type class uint8

const (
	general class = iota
	vector
)

func classOf(v *value) class {
	if v.kind.IsScalar() {
		return general
	}
	return vector
}

// An assembler is a target with registers. Its texts take placeholders, as an instruction's do.
type assembler interface {
	target
	registers(c class) int
	registerName(c class, number int, form string) string
	slot(offset int) string
	move(c class) string
	reload(v *value, from string) string
	spill(c class, to string) string
	jump(label string) string
	jumpUnlessLess(label string) string
	jumpUnlessSet(label string) string
}

// A state is where the values are.
type state struct {
	held   [2][]*value // by class and register
	stored map[*value]bool
}

func (s state) clone() state {
	return state{[2][]*value{slices.Clone(s.held[0]), slices.Clone(s.held[1])}, maps.Clone(s.stored)}
}

// register returns -1 for a value that is only in memory.
func (s state) register(v *value) int { return slices.Index(s.held[classOf(v)], v) }

// An allocator writes assembly in one pass. With no register free, it evicts the value that is needed
// last (Belady 1966). A loop's body, and each arm of a branch, ends by putting back what it found.
type allocator struct {
	assembler
	state
	life   *lifetimes
	now    int
	slots  []*value
	homes  map[*value]int // which slot
	prefer map[*value]int // the register in which a loop expects its next value
	lines  []string
}

func allocate(root *block, a assembler) (lines []string, frame int) {
	al := &allocator{assembler: a, life: measure(root), homes: map[*value]int{}, prefer: map[*value]int{}}
	al.state = state{[2][]*value{make([]*value, a.registers(general)), make([]*value, a.registers(vector))}, nil}
	al.stored = map[*value]bool{}
	al.block(root)
	return al.lines, len(al.slots) * al.slotSize()
}

func (a *allocator) slotSize() int { return 4 * a.lanes() }

func (a *allocator) block(b *block) {
	for _, step := range b.steps {
		a.now = a.life.starts[step]
		switch s := step.(type) {
		case *instruction:
			a.instruction(s)
		case *loop:
			a.loop(s)
		case *branch:
			a.branch(s)
		}
	}
	a.now = a.life.ends[b]
}

func (a *allocator) isDead(v *value) bool { return v == nil || a.life.last[v] < a.now }

// home is where a value lies in memory.
func (a *allocator) home(v *value, offset int) string {
	if v.constant != "" {
		return strings.Replace(v.constant, "(SB)", fmt.Sprintf("+%d(SB)", offset), 1)
	}
	if _, has := a.homes[v]; !has {
		free := slices.IndexFunc(a.slots, a.isDead)
		if free < 0 {
			free, a.slots = len(a.slots), append(a.slots, nil)
		}
		a.homes[v], a.slots[free] = free, v
	}
	return a.slot(a.homes[v]*a.slotSize() + offset)
}

// write outputs a move, a spill or a reload, between registers of one class.
func (a *allocator) write(text string, c class, to, from int) {
	in := instruction{text: text, result: &value{id: to}, args: []*value{{id: from}}}
	a.lines = append(a.lines, in.fill(func(v *value, form string) string { return a.registerName(c, v.id, form) }))
}

func (a *allocator) save(v *value) {
	if v.constant == "" && !a.stored[v] {
		a.write(a.spill(classOf(v), a.home(v, 0)), classOf(v), 0, a.register(v))
		a.stored[v] = true
	}
}

func (a *allocator) evict(v *value) {
	a.save(v)
	a.held[classOf(v)][a.register(v)] = nil
}

// copyTo puts a value in a register, from wherever it is.
func (a *allocator) copyTo(register int, v *value) {
	switch from := a.register(v); {
	case from < 0:
		a.write(a.reload(v, a.home(v, 0)), classOf(v), register, 0)
	case from != register:
		a.write(a.move(classOf(v)), classOf(v), register, from)
	}
}

// claim returns a register for a value, but none that holds one of those needed.
func (a *allocator) claim(v *value, needed []*value) int {
	held := a.held[classOf(v)]
	if register, ok := a.prefer[v]; ok && a.isDead(held[register]) {
		return register
	}
	if free := slices.IndexFunc(held, a.isDead); free >= 0 {
		return free
	}
	victims := slices.DeleteFunc(slices.Clone(held), func(other *value) bool { return slices.Contains(needed, other) })
	if len(victims) == 0 {
		panic(graph.Refusal("a loop carries more values than there are registers"))
	}
	victim := slices.MaxFunc(victims, func(x, y *value) int {
		return a.life.nextUse(x, a.now) - a.life.nextUse(y, a.now)
	})
	register := a.register(victim)
	a.evict(victim)
	return register
}

func (a *allocator) fetch(v *value, needed []*value) {
	if a.register(v) < 0 {
		register := a.claim(v, needed)
		a.copyTo(register, v)
		a.held[classOf(v)][register] = v
	}
}

// staysInMemory reports whether an argument is used from there.
func (a *allocator) staysInMemory(v *value, form string) bool {
	mayStay := form == "m" || form == "i" && v.constant != ""
	return strings.HasPrefix(form, "@") || mayStay && a.register(v) < 0
}

func (a *allocator) instruction(in *instruction) {
	if in.commutes && a.register(in.args[0]) < 0 {
		in.args = []*value{in.args[1], in.args[0]}
	}
	for _, use := range placeholder.FindAllStringSubmatch(in.text, -1) {
		if use[1] == "d" {
			continue
		}
		if arg := in.args[use[1][0]-'0']; !a.staysInMemory(arg, use[2]) {
			a.fetch(arg, in.args)
		} else {
			a.save(arg)
		}
	}
	result := -1
	if in.result != nil {
		result = a.resultRegister(in)
	}
	text := in.fill(func(v *value, form string) string {
		if v == in.result {
			return a.registerName(classOf(v), result, form)
		}
		if a.staysInMemory(v, form) {
			offset := 0
			fmt.Sscanf(form, "@%d", &offset)
			return a.home(v, offset)
		}
		return a.registerName(classOf(v), a.register(v), form)
	})
	a.lines = append(a.lines, text)
	if in.result != nil {
		a.held[classOf(in.result)][result] = in.result
	}
}

// resultRegister takes over from an argument that is not needed again, where the instruction allows that.
func (a *allocator) resultRegister(in *instruction) int {
	isCopy, isEarly := strings.HasPrefix(in.text, "="), strings.HasPrefix(in.text, "&")
	var dying []int
	for i, arg := range in.args {
		reusable := classOf(arg) == classOf(in.result) && !isEarly && (i == 0 || !isCopy)
		if register := a.register(arg); reusable && register >= 0 && a.life.last[arg] == a.now {
			dying = append(dying, register)
		}
	}
	preferred, prefers := a.prefer[in.result]
	var register int
	switch {
	case prefers && (slices.Contains(dying, preferred) || a.isDead(a.held[classOf(in.result)][preferred])):
		register = preferred
	case len(dying) > 0:
		register = dying[0]
	default:
		register = a.claim(in.result, in.args)
	}
	if isCopy {
		a.copyTo(register, in.args[0])
	}
	return register
}

// restore fills the registers as they are wanted. Sources says which values have been replaced by others.
func (a *allocator) restore(wanted state, sources map[*value]*value) {
	for _, held := range wanted.held {
		want := make([]*value, len(held))
		for register, v := range held {
			if source := cmp.Or(sources[v], v); !a.isDead(source) {
				want[register] = source
			}
		}
		for register, v := range want {
			if v == nil {
				continue
			}
			// A value that is in the way of another goes through memory.
			if from := a.register(v); from >= 0 && from != register && want[from] != nil && want[from] != v {
				a.evict(v)
			}
		}
		for register, v := range want {
			if v != nil {
				a.copyTo(register, v)
			}
		}
	}
	a.state = wanted.clone()
}

// spareRegisters are left free in a loop, for reloading.
const spareRegisters = 1

// settle chooses which values from before a loop stay in registers, so that no turn has to evict them.
func (a *allocator) settle(s *loop, c class) {
	start, end := a.life.starts[s], a.life.ends[s.body]
	var outer []*value
	for v, last := range a.life.last {
		wanted := a.register(v) >= 0 || a.life.usesBetween(v, a.now, end) > 0
		if classOf(v) == c && a.life.born[v] < start && last >= a.now && wanted {
			outer = append(outer, v)
		}
	}
	slices.SortFunc(outer, func(x, y *value) int {
		return cmp.Or(a.life.usesBetween(y, a.now, end)-a.life.usesBetween(x, a.now, end), x.id-y.id)
	})
	// A constant that fits in an instruction needs no register.
	outer = slices.DeleteFunc(outer, func(v *value) bool {
		return c == general && v.constant != "" && a.register(v) < 0 && v != s.bounds[0]
	})
	room := min(max(a.registers(c)-spareRegisters-a.life.pressure(c, start, end), 0), len(outer))
	for _, v := range outer[room:] {
		if a.register(v) >= 0 {
			a.evict(v)
		}
	}
	needed := slices.Clone(outer[:room])
	for _, carried := range s.carried {
		if classOf(carried.current) == c {
			needed = append(needed, carried.current)
		}
	}
	for _, v := range needed {
		a.fetch(v, needed)
	}
}

func (a *allocator) loop(s *loop) {
	for _, c := range s.carried {
		a.instruction(&instruction{text: "=", result: c.current, args: []*value{c.initial}})
		a.now++
	}
	a.settle(s, general)
	a.settle(s, vector)
	sources := map[*value]*value{}
	for _, c := range s.carried {
		sources[c.current], a.prefer[c.next] = c.next, a.register(c.current)
		delete(a.stored, c.current)
	}
	top, exit := fmt.Sprint("loop", a.now), fmt.Sprint("done", a.now)
	entry := a.state.clone()
	a.lines = append(a.lines, top+":")
	a.instruction(&instruction{text: a.jumpUnlessLess(exit), args: s.bounds[:]})
	after := a.state.clone()
	a.block(s.body)
	a.restore(entry, sources)
	a.lines = append(a.lines, a.jump(top), exit+":")
	a.state = after
	for _, c := range s.carried {
		a.held[classOf(c.current)][a.register(c.current)] = c.final
	}
}

// branch passes merged values through memory.
func (a *allocator) branch(s *branch) {
	otherwise, end := fmt.Sprint("else", a.now), fmt.Sprint("end", a.now)
	for _, m := range s.merged {
		a.home(m.result, 0)
	}
	a.instruction(&instruction{text: a.jumpUnlessSet(otherwise), args: []*value{s.condition}})
	entry := a.state.clone()
	for arm, closing := range [2][]string{{a.jump(end), otherwise + ":"}, {end + ":"}} {
		a.block(s.arms[arm])
		for _, m := range s.merged {
			from := m.from[arm]
			a.fetch(from, nil)
			a.write(a.spill(classOf(from), a.home(m.result, 0)), classOf(from), 0, a.register(from))
		}
		a.now = a.life.ends[s.arms[1]] + 1
		a.restore(entry, nil)
		a.lines = append(a.lines, closing...)
	}
	for _, m := range s.merged {
		a.stored[m.result] = true
	}
}
