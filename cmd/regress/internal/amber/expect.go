package amber

import (
	"cmp"
	"fmt"
	"math"
)

// An Expectation is a command that judges buffers.
type Expectation interface {
	Action
	// Check says where the buffers differ from what is expected, and by how much. It returns nil if they do not.
	Check() error
}

// A tolerance is a distance, or a percentage.
type tolerance struct {
	limit   float64
	percent bool
}

// allows reports whether x is near the value of which a percentage is taken. NaN is near only NaN.
func (t tolerance) allows(x, base float64) bool {
	if math.IsNaN(x) || math.IsNaN(base) {
		return math.IsNaN(x) && math.IsNaN(base)
	}
	distance, limit := math.Abs(x-base), t.limit
	if t.percent {
		limit = t.limit / 100 * math.Abs(base)
	}
	return x == base || distance <= limit && !math.IsInf(distance, 0)
}

func (t tolerance) String() string {
	if t.percent {
		return fmt.Sprintf("%g%%", t.limit)
	}
	return fmt.Sprintf("%g", t.limit)
}

// tolerances takes TOLERANCE and up to four limits, if that comes next.
func (p *parser) tolerances() (all []tolerance) {
	if !p.accept("TOLERANCE") {
		return nil
	}
	for len(all) == 0 || len(all) < 4 && p.peek().isNumber() {
		all = append(all, tolerance{p.number("TOLERANCE").real, p.accept("%")})
	}
	return all
}

func (p *parser) expect() Action {
	b := named(p, "a buffer", p.Buffers)
	switch p.next().text {
	case "EQ_BUFFER":
		return sameBytes{p.pair(b)}
	case "RMSE_BUFFER":
		return nearBuffers{p.pair(b), "the root mean square error", pair.rootMeanSquare, p.pairTolerance()}
	case "EQ_HISTOGRAM_EMD_BUFFER":
		if e := b.element; len(e.fields) != 4 || e.size != 4 || e.fields[0].signed() {
			p.fail("histograms are only of four unsigned 8-bit channels, not of %s", b.Format())
		}
		return nearBuffers{p.pair(b), "the earth mover's distance", pair.earthMovers, p.pairTolerance()}
	case "IDX":
		x := p.natural("IDX")
		if p.peek().isNumber() {
			return p.colour(b, x, p.natural("IDX"))
		}
		return p.values(b, x)
	}
	p.unknown("a kind of expectation", "IDX", "EQ_BUFFER", "RMSE_BUFFER", "EQ_HISTOGRAM_EMD_BUFFER")
	return nil
}

// values expects the numbers from a byte offset on.
type values struct {
	buffer    *Buffer
	offset    int
	relation  relation
	wanted    []uint64
	tolerance *tolerance // if it is stated
}

// A relation says which orders of a value and its expectation pass.
type relation struct {
	phrase                       string
	less, equal, more, unordered bool
}

var relations = map[string]relation{
	"EQ": {phrase: "", equal: true},
	"NE": {phrase: "anything but ", less: true, more: true, unordered: true},
	"LT": {phrase: "less than ", less: true},
	"LE": {phrase: "at most ", less: true, equal: true},
	"GT": {phrase: "more than ", more: true},
	"GE": {phrase: "at least ", more: true, equal: true},
}

func (p *parser) values(b *Buffer, offset int) Action {
	v := values{buffer: b, offset: offset}
	stated := p.tolerances()
	v.relation = choose(&p.reader, "a comparison", relations)
	if stated != nil {
		v.tolerance = &stated[0]
		if v.relation != relations["EQ"] {
			p.fail("TOLERANCE goes only with EQ")
		}
		p.warnOfUnused(stated)
	}
	for p.err == nil && (v.wanted == nil || !p.peek().endsLine()) {
		field := b.element.fields[len(v.wanted)%len(b.element.fields)]
		p.next()
		v.wanted = append(v.wanted, p.value(field.widened()))
	}
	return v
}

func (p *parser) warnOfUnused(stated []tolerance) {
	for _, t := range stated {
		if t != stated[0] {
			p.warn("Amber takes the first tolerance for every value here, and so does regress")
		}
	}
}

// widened returns the type in which a scalar's expectations are kept: a half is compared as a float.
func (s scalar) widened() scalar {
	if s.float() {
		s.bytes = max(s.bytes, 4)
	}
	return s
}

func (v values) Check() error {
	b, e := v.buffer, v.buffer.element
	if v.offset%e.size != 0 {
		return fmt.Errorf("IDX %d is not a multiple of the %d bytes in an element of %s", v.offset, e.size, b.Name)
	}
	var first error
	wrong := 0
	for i, wanted := range v.wanted {
		field, start := e.fields[i%len(e.fields)], v.offset+i/len(e.fields)*e.size
		if start >= len(b.Data) {
			return fmt.Errorf("byte %d is outside %s, which has %d", start+field.offset, b.Name, len(b.Data))
		}
		got := field.load(b.Data[start:])
		if v.holds(field, got, wanted) {
			continue
		}
		wrong++
		if first == nil {
			first = fmt.Errorf("%s has %s at byte %d, not %s%s%s", b.Name, field.format(got), start+field.offset,
				v.relation.phrase, field.widened().format(wanted), within(v.tolerance))
		}
	}
	if wrong > 1 {
		return fmt.Errorf("%w; %d of %d values are wrong", first, wrong, len(v.wanted))
	}
	return first
}

func within(t *tolerance) string {
	if t == nil {
		return ""
	}
	return " within " + t.String()
}

// sameFloat is how near floats must be with no tolerance. It is less than a float32's last place.
var sameFloat = tolerance{1e-6, true}

func (v values) holds(field scalar, got, wanted uint64) bool {
	x, y := field.decode(got), field.widened().decode(wanted)
	order := cmp.Compare(got, wanted)
	switch {
	case v.tolerance != nil:
		return v.tolerance.allows(x, y)
	case field.signed():
		order = cmp.Compare(field.extend(got), field.extend(wanted))
	case !field.float():
	case v.relation.less == v.relation.more && sameFloat.allows(x, y):
		order = 0
	case math.IsNaN(x) || math.IsNaN(y):
		return v.relation.unordered
	default:
		order = cmp.Compare(x, y)
	}
	return order < 0 && v.relation.less || order == 0 && v.relation.equal || order > 0 && v.relation.more
}

func (v values) work() int { return len(v.wanted) }
