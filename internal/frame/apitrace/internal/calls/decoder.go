package calls

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// Versions of the format. Version 3 dates from 2011.
const (
	oldestVersion  = 3
	withThreads    = 4
	withProperties = 6
	newestVersion  = 6
)

// Limits, far above what apitrace writes.
const (
	maxName       = 1 << 10
	maxParameters = 64
	maxSignatures = 1 << 16 // of each kind
	maxFrames     = 1 << 20 // different ones, in all backtraces
	maxPending    = 1 << 12 // calls that have begun and not returned
	maxDepth      = 32
	maxHeld       = 64 << 20 // bytes of signatures, and of the wanted calls that are pending
)

const (
	eventEnter = iota
	eventLeave
)

const (
	detailEnd = iota
	detailArgument
	detailResult
	detailThread
	detailBacktrace
	detailFlags
)

// ErrCutOff is the end of a trace that stops in the middle of a call, or with one that never returned.
var ErrCutOff = errors.New("the trace is cut off")

// A Decoder reads a trace. Its memory does not grow with the number of calls.
type Decoder struct {
	stream
	version uint64
	wants   func(*Function) bool

	functions map[uint64]signature
	enums     set
	bitmasks  set
	frames    set
	structs   map[uint64]int // how many members each has

	begun   int // calls
	pending []*pendingCall
	spare   []*pendingCall
	held    int // bytes, towards maxHeld
}

type set map[uint64]struct{}

type signature struct {
	*Function
	wanted bool
}

type pendingCall struct {
	Call
	wanted bool
	held   int
}

// NewDecoder reads a trace's header. It asks wants once about each function, and passes over the calls of the others.
func NewDecoder(file io.Reader, wants func(*Function) bool) (*Decoder, error) {
	source, err := decompress(file)
	d := &Decoder{
		stream: stream{source: source, err: err}, wants: wants,
		functions: map[uint64]signature{}, enums: set{}, bitmasks: set{}, frames: set{}, structs: map[uint64]int{},
	}
	d.version = d.uint()
	if d.err == nil && (d.version < oldestVersion || d.version > newestVersion) {
		return nil, fmt.Errorf("the trace is damaged, or of a format that is not read: it says version %d, "+
			"and versions %d to %d are known", d.version, oldestVersion, newestVersion)
	}
	if d.version >= withProperties {
		if semantic := d.uint(); semantic > d.version {
			d.fail("its semantic version, %d, is past its version", semantic)
		}
		for d.text(maxName) != "" {
			d.skipText()
		}
	}
	if errors.Is(d.err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%w before its first call", ErrCutOff)
	}
	if d.err != nil {
		return nil, fmt.Errorf("the trace is damaged in its header: %w", d.err)
	}
	return d, nil
}

// Begun returns how many calls have been met so far, wanted or not.
func (d *Decoder) Begun() int { return d.begun }

// Next returns the next wanted call, which is good until it is asked again. The end is io.EOF or ErrCutOff.
func (d *Decoder) Next() (*Call, error) {
	for d.err == nil && !d.ended() {
		switch event := d.byte(); {
		case d.err != nil:
		case event == eventEnter:
			d.enter()
		case event == eventLeave:
			if call := d.leave(); d.err == nil && call.wanted {
				return &call.Call, nil
			}
		default:
			d.fail("%d is not a kind of event", event)
		}
	}
	switch {
	case d.err == nil && len(d.pending) == 0:
		return nil, io.EOF
	case d.err == nil:
		last := d.pending[len(d.pending)-1]
		return nil, fmt.Errorf("%w: call %d, %q, never returned", ErrCutOff, last.Number, last.Name)
	case errors.Is(d.err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("%w after %d calls", ErrCutOff, d.begun)
	}
	return nil, fmt.Errorf("the trace is damaged after %d calls: %w", d.begun, d.err)
}

func (d *Decoder) enter() {
	call := d.newCall()
	if d.version >= withThreads {
		call.Thread = d.uint()
	}
	function := d.function()
	call.Function, call.wanted, call.Number = function.Function, function.wanted, d.begun
	if call.wanted {
		call.Arguments = append(call.Arguments, make([]Value, len(call.Parameters))...)
	}
	d.details(call)
	if len(d.pending) == maxPending {
		d.fail("more than %d calls have begun and not returned", maxPending)
	}
	d.pending = append(d.pending, call)
	d.begun++
}

func (d *Decoder) newCall() *pendingCall {
	if len(d.spare) == 0 {
		return new(pendingCall)
	}
	call := d.spare[len(d.spare)-1]
	d.spare = d.spare[:len(d.spare)-1]
	*call = pendingCall{Call: Call{Arguments: call.Arguments[:0]}}
	return call
}

func (d *Decoder) leave() *pendingCall {
	number := d.uint()
	for i, call := range slices.Backward(d.pending) {
		if uint64(call.Number) == number {
			d.details(call)
			d.pending = slices.Delete(d.pending, i, i+1)
			d.spare = append(d.spare[:min(len(d.spare), 1)], call) // two are enough, and they keep old values alive
			d.held -= call.held
			return call
		}
	}
	d.fail("call %d returns, but had not begun", number)
	return nil
}

func (d *Decoder) function() signature {
	id := d.uint()
	if known, ok := d.functions[id]; ok {
		return known
	}
	d.checkRoom(len(d.functions), maxSignatures)
	function := &Function{Name: d.name()}
	for range d.count(maxParameters, "parameters") {
		function.Parameters = append(function.Parameters, d.name())
	}
	d.functions[id] = signature{function, d.err == nil && d.wants(function)}
	return d.functions[id]
}

func (d *Decoder) name() string {
	name := d.text(maxName)
	d.hold(len(name) + valueSize)
	return name
}

func (d *Decoder) checkRoom(signatures, limit int) {
	if signatures >= limit {
		d.fail("it declares more than %d signatures of one kind", limit)
	}
}

func (d *Decoder) hold(bytes int) {
	d.held += bytes
	if d.held > maxHeld {
		d.fail("a call's arguments take more than %d MiB", maxHeld>>20)
	}
}

func (d *Decoder) details(call *pendingCall) {
	before := d.held
	for detail := d.byte(); detail != detailEnd; detail = d.byte() {
		switch detail {
		case detailArgument:
			d.argument(call)
		case detailResult:
			call.Result = d.value(call.wanted, 0)
		case detailThread:
			call.Thread = d.uint()
		case detailBacktrace:
			d.skipBacktrace()
		case detailFlags:
			d.uint()
		default:
			d.fail("%d is not a part of a call", detail)
		}
	}
	call.held += d.held - before
}

func (d *Decoder) argument(call *pendingCall) {
	place := d.count(maxParameters, "arguments")
	value := d.value(call.wanted, 0)
	if place < len(call.Arguments) {
		call.Arguments[place] = value
	}
}

// isNew reads the id of a signature, and reports whether its definition follows.
func (d *Decoder) isNew(known set, limit int) bool {
	id := d.uint()
	if _, ok := known[id]; ok {
		return false
	}
	d.checkRoom(len(known), limit)
	known[id] = struct{}{}
	return true
}

func (d *Decoder) skipBacktrace() {
	const end, module, function, file, line, offset = 0, 1, 2, 3, 4, 5
	for n := d.uint(); n > 0 && d.err == nil; n-- {
		if !d.isNew(d.frames, maxFrames) {
			continue
		}
		for detail := d.byte(); detail != end; detail = d.byte() {
			switch detail {
			case module, function, file:
				d.skipText()
			case line, offset:
				d.uint()
			default:
				d.fail("%d is not a part of a backtrace", detail)
			}
		}
	}
}
