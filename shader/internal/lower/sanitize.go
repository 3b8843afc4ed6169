package lower

import (
	"strings"

	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
	"github.com/regress/regress/span"
)

// The sanitizer gives each value a taint, which is 0 or names the site that made it doubtful. Taints flow
// with the values, and are reported only at a sink: an output, a branch or an address.

// A Site is a place in a shader where a hazard may arise.
type Site struct {
	*Hazard
	Subject string
	Line    spirv.Line
}

// Message says what is wrong.
func (s Site) Message() string { return strings.Replace(s.Problem, "%s", s.Subject, 1) }

// SiteOf returns the site that a taint names.
func (s *Shader) SiteOf(taint uint32) Site {
	index := int(taint % ir.Sticky)
	if index < firstSite || index >= len(s.Sites) {
		return Site{Hazard: uninitialized, Subject: "a variable"}
	}
	return s.Sites[index]
}

const (
	// What is undefined outranks what is merely not finite.
	undefinedBits = 3 * ir.Sticky
	// neverWritten is the taint of a new variable. The first load from it gives that a site.
	neverWritten = undefinedBits | 1
	firstSite    = 2
)

type siteKey struct {
	in      *spirv.Instruction
	hazard  *Hazard
	subject string
}

// site returns the taint for a hazard at the present instruction.
func (l *Lowerer) site(hazard *Hazard, subject string) node {
	key := siteKey{l.in, hazard, subject}
	if l.sites[key] == 0 {
		site := Site{Hazard: hazard, Subject: subject}
		if l.in != nil {
			site.Line = l.in.Line
		}
		l.sites[key], l.Sites = uint32(len(l.Sites)), append(l.Sites, site)
	}
	if hazard.Fades || hazard == notFinite || hazard == halfOverflow {
		return l.b.Bits(l.sites[key])
	}
	return l.b.Bits(l.sites[key] | undefinedBits)
}

func (l *Lowerer) sanitizes() bool { return l.planes > taint }

func (l *Lowerer) worst(taints ...node) node {
	worst := l.b.Bits(0)
	for _, t := range taints {
		worst = l.b.Op(ir.MaxUnsigned, worst, t)
	}
	return worst
}

// either keeps the first taint if there is one, since that is the earlier cause.
func (l *Lowerer) either(first, second node) node {
	return l.b.Select(l.b.Op(ir.LessUnsigned, first, l.b.Bits(undefinedBits)), l.worst(first, second), first)
}

// doubted taints a scalar where a truth holds.
func (l *Lowerer) doubted(x scalar, where node, hazard *Hazard, subject string) scalar {
	if l.sanitizes() && !where.Is(0) {
		x[taint] = l.either(x[taint], l.b.Op(ir.And, where, l.site(hazard, subject)))
	}
	return x
}

// followTaints gives results those of their operands, and their own.
func (l *Lowerer) followTaints(results []scalar, kind Kind, args []scalar, doubts []doubt) {
	from := scalar{taint: l.worst(plane(args, taint)...)}
	for _, d := range doubts {
		from = l.doubted(from, d.where, d.hazard, "")
	}
	for k := range results {
		results[k][taint] = l.tracked(results[k][plain], kind, from[taint])
	}
}

func (l *Lowerer) tracked(x node, kind Kind, from node) node {
	hazard := notFinite
	switch {
	case kind != Float && from.Is(0):
		return from
	case kind != Float:
		x = l.b.Float(0)
	case l.relaxed && l.options.Half:
		hazard = halfOverflow
	}
	return l.b.Op(ir.Track, x, from, l.site(hazard, ""))
}

// unwrittenScalar is what a new variable holds.
func (l *Lowerer) unwrittenScalar() scalar {
	x := l.clean(l.b.Bits(0))
	if l.sanitizes() {
		x[taint] = l.b.Bits(neverWritten)
	}
	return x
}

// blame gives a site to a scalar of a variable, if nothing has been stored in it.
func (l *Lowerer) blame(x scalar, variable string) scalar {
	if !l.sanitizes() || x[taint].IsComputed() || x[taint].Is(0) {
		return x
	}
	isNew := l.b.Op(ir.EqualInt, x[taint], l.b.Bits(neverWritten))
	x[taint] = l.b.Select(isNew, l.site(uninitialized, variable), x[taint])
	return x
}

// sink reports the taints of the active lanes.
func (l *Lowerer) sink(x scalar, kind Kind, what string) {
	if !l.sanitizes() {
		return
	}
	found := x[taint]
	if kind == Float {
		found = l.tracked(x[plain], kind, found)
	}
	if l.planes > half && !x[halfTaint].Is(0) {
		matters := l.b.Op(ir.And, l.differs(x, kind), x[halfTaint])
		found = l.b.Select(l.b.Op(ir.EqualInt, found, l.b.Bits(0)), matters, found)
	}
	if found.Is(0) {
		return
	}
	l.b.Call(&ir.Call{Effect: true, Run: func(h *host.Host, _, args []*span.Float) {
		h.Sink(args[0].AsMask(), args[1].AsInt(), what)
	}}, l.at.path.mask, found)
}

// differs is where half precision gives another result by more than rounding would explain.
func (l *Lowerer) differs(x scalar, kind Kind) node {
	m := maths{Builder: l.b}
	if kind != Float {
		return m.Not(m.Op(ir.EqualInt, x[plain], x[half]))
	}
	allowed := m.plus(m.scale(m.abs(x[plain]), 1./32), 1./256)
	return m.Not(m.atMost(m.abs(m.sub(x[half], x[plain])), allowed))
}

// inPartOfQuad is where some lanes of the quad have gone another way. Discarded lanes count as still running,
// as they do under Direct3D and on most GPUs.
func (l *Lowerer) inPartOfQuad() node {
	mask := l.at.path.mask
	if _, known := mask.Constant(); known || !l.sanitizes() {
		return l.b.Truth(false)
	}
	if l.Discards {
		discarded := l.b.Call(&ir.Call{Results: 1, Run: func(h *host.Host, results, _ []*span.Float) {
			results[0].AsMask().Copy(&h.Discarded)
		}})
		mask = l.b.Op(ir.Or, mask, discarded[0])
	}
	return l.b.Not(l.b.Op(ir.WholeQuad, mask))
}
