package span

// stackDepth is how many spans a Stack can lend at once.
const stackDepth = 128

// A Stack lends spans for intermediate values without allocating. What it lends
// holds arbitrary values. Borrowing more than 128 spans at once panics.
type Stack struct {
	spans [stackDepth]Float
	used  int
	_     [56]byte // keeps what follows a stack aligned to a cache line
}

// Floats lends n spans.
func (s *Stack) Floats(n int) []Float {
	s.used += n
	return s.spans[s.used-n : s.used : s.used]
}

// Float lends a Float.
func (s *Stack) Float() *Float { return &s.Floats(1)[0] }

// Uniform lends a Float that is set to k.
func (s *Stack) Uniform(k float32) *Float { return s.Float().Set(k) }

// Int lends an Int.
func (s *Stack) Int() *Int { return s.Float().AsInt() }

// Mask lends a Mask.
func (s *Stack) Mask() *Mask { return maskOf(s.Int()) }

// Vec3 lends a Vec3.
func (s *Stack) Vec3() *Vec3 { return (*Vec3)(s.Floats(3)) }

// Vec4 lends a Vec4.
func (s *Stack) Vec4() *Vec4 { return (*Vec4)(s.Floats(4)) }

// A Mark is a height of a Stack.
type Mark int

// Mark returns the present height. The idiom is: defer s.Release(s.Mark()).
func (s *Stack) Mark() Mark { return Mark(s.used) }

// Release takes back all that was lent since m, to be reused while it is still in the cache.
func (s *Stack) Release(m Mark) { s.used = int(m) }
