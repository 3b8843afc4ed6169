package shader

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/lower"
)

// A Sanitizer collects the places where GPUs may disagree on a shader's results. It notes only what reaches an
// output, a branch or an address. The zero value is ready, and is safe for concurrent use.
type Sanitizer struct {
	mutex    sync.Mutex
	findings map[cause]Finding
}

// A Finding is one such place, at the first pixel, vertex or invocation where it mattered.
type Finding struct {
	// Name is uninitialized, out-of-bounds, divergent-derivative, undefined-math, non-finite or half-overflow.
	Name    string
	Problem string
	Reaches string // the output, branch or address
	Fix     string

	Shader string
	Stage  Stage
	Line   int // in the shader's source, or 0 if that is unknown
	// Where is a pixel's x and y, a vertex's index and instance, or an invocation's global id.
	Where [3]int
}

// Message says what was found, and where.
func (f Finding) Message() string {
	source, where := f.Shader, fmt.Sprintf("pixel (%d, %d)", f.Where[0], f.Where[1])
	if f.Line > 0 {
		source = fmt.Sprintf("%s, line %d", source, f.Line)
	}
	switch f.Stage {
	case Vertex:
		where = fmt.Sprintf("vertex %d of instance %d", f.Where[0], f.Where[1])
	case Compute:
		where = fmt.Sprintf("invocation (%d, %d, %d)", f.Where[0], f.Where[1], f.Where[2])
	}
	return fmt.Sprintf("%s: %s, and that reaches %s, first at %s", source, f.Problem, f.Reaches, where)
}

type cause struct {
	shader, problem string
	stage           Stage
	line            int
}

func (s *Sanitizer) add(st *stage, site lower.Site, sink string, where [3]int) {
	f := Finding{
		Name: site.Name, Problem: site.Message(), Reaches: sink, Fix: site.Fix,
		Shader: st.name(), Stage: st.kind, Line: site.Line.Number, Where: where,
	}
	if file := site.Line.File; file != "" && file != st.module.mainFile {
		f.Shader = file
	} else {
		f.Line = st.module.line(f.Line)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.findings == nil {
		s.findings = map[cause]Finding{}
	}
	key := cause{f.Shader, f.Problem, f.Stage, f.Line}
	old, seen := s.findings[key]
	if !seen || host.Before(where, old.Where) || where == old.Where && sink < old.Reaches {
		s.findings[key] = f
	}
}

// line returns where a line of the source is in its file.
func (m *Module) line(number int) int {
	if number == 0 {
		return 0
	}
	return number + max(m.firstLine, 1) - 1
}

// Findings returns them by stage, shader and line. They do not depend on the number of threads.
func (s *Sanitizer) Findings() []Finding {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.SortedFunc(maps.Values(s.findings), func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Stage, b.Stage), cmp.Compare(a.Shader, b.Shader),
			cmp.Compare(a.Line, b.Line), cmp.Compare(a.Problem, b.Problem))
	})
}
