package apitrace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/frame/call"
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
	maxText       = 16 << 20 // bytes of one string, such as a shader
	maxTexels     = 16 << 20 // bytes that are looked at, of an upload of any size
	maxHeld       = 64 << 20 // bytes of all names, and again of the wanted calls that are pending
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

// A decoder reads a trace. Its memory does not grow with the number of calls.
type decoder struct {
	stream
	version uint64
	wants   func(function string) bool

	functions map[uint64]signature
	enums     map[uint64]map[uint64]string
	bitmasks  set
	frames    set
	structs   map[uint64]int // how many members each has

	begun   int // calls
	pending []*pendingCall
	spare   []*pendingCall
	held    int // bytes of values
	named   int // bytes of names

	texels     []byte
	texelsLent bool // to a call that is pending
}

type set map[uint64]struct{}

type signature struct {
	name       string
	parameters int
	wanted     bool
}

type pendingCall struct {
	call.Call
	wanted    bool
	held      int
	hasTexels bool
}

// newDecoder reads a trace's header. It asks wants once about each function, and passes over the calls of the others.
func newDecoder(ctx context.Context, file io.Reader, wants func(function string) bool) (*decoder, error) {
	source, err := decompress(file)
	d := &decoder{
		stream: stream{ctx: ctx, source: source, err: err}, wants: wants,
		functions: map[uint64]signature{}, enums: map[uint64]map[uint64]string{}, structs: map[uint64]int{},
		bitmasks: set{}, frames: set{},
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
		return nil, errors.New("the trace is empty, or cut off before its first call")
	}
	if d.err != nil {
		return nil, fmt.Errorf("this is not a trace by apitrace, or its start is damaged: %w", d.err)
	}
	return d, nil
}

// next returns the next wanted call, which is good until it is asked again. The end is io.EOF, or
// io.ErrUnexpectedEOF in the middle of a call or with one that never returned.
func (d *decoder) next() (*call.Call, error) {
	for d.err == nil && !d.ended() {
		switch event := d.byte(); {
		case d.err != nil:
		case event == eventEnter:
			d.enter()
		case event == eventLeave:
			if c := d.leave(); d.err == nil && c.wanted {
				return &c.Call, nil
			}
		default:
			d.fail("%d is not a kind of event", event)
		}
	}
	switch {
	case d.err == nil && len(d.pending) == 0:
		return nil, io.EOF
	case d.err == nil || errors.Is(d.err, io.ErrUnexpectedEOF):
		return nil, io.ErrUnexpectedEOF
	}
	return nil, fmt.Errorf("the trace is damaged after %d calls: %w", d.begun, d.err)
}

func (d *decoder) enter() {
	c := d.newCall()
	if d.version >= withThreads {
		c.Thread = d.uint()
	}
	function := d.function()
	c.Name, c.wanted, c.Number = function.name, function.wanted, int64(d.begun)
	if c.wanted {
		c.Args = append(c.Args, make([]call.Value, function.parameters)...)
	}
	d.details(c)
	if len(d.pending) == maxPending {
		d.fail("more than %d calls have begun and not returned", maxPending)
	}
	d.pending = append(d.pending, c)
	d.begun++
}

func (d *decoder) newCall() *pendingCall {
	if len(d.spare) == 0 {
		return new(pendingCall)
	}
	c := d.spare[len(d.spare)-1]
	d.spare = d.spare[:len(d.spare)-1]
	*c = pendingCall{Call: call.Call{Args: c.Args[:0]}}
	return c
}

func (d *decoder) leave() *pendingCall {
	number := d.uint()
	for i, c := range slices.Backward(d.pending) {
		if uint64(c.Number) == number {
			d.details(c)
			d.pending = slices.Delete(d.pending, i, i+1)
			d.spare = append(d.spare[:min(len(d.spare), 1)], c) // two are enough, and they keep old values alive
			d.held -= c.held
			d.texelsLent = d.texelsLent && !c.hasTexels
			return c
		}
	}
	d.fail("call %d returns, but had not begun", number)
	return nil
}

func (d *decoder) function() signature {
	id := d.uint()
	if known, ok := d.functions[id]; ok {
		return known
	}
	d.checkRoom(len(d.functions), maxSignatures)
	function := signature{name: d.name(), parameters: d.count(maxParameters, "parameters")}
	for range function.parameters {
		d.skipText()
	}
	function.wanted = d.err == nil && d.wants(function.name)
	d.functions[id] = function
	return function
}

func (d *decoder) name() string {
	name := d.text(maxName)
	d.named += len(name) + valueSize
	if d.named > maxHeld {
		d.fail("its functions and enums have more than %d MiB of names", maxHeld>>20)
	}
	return name
}

func (d *decoder) checkRoom(signatures, limit int) {
	if signatures >= limit {
		d.fail("it declares more than %d signatures of one kind", limit)
	}
}

func (d *decoder) hold(bytes int) {
	d.held += bytes
	if d.held > maxHeld {
		d.fail("a call's arguments take more than %d MiB", maxHeld>>20)
	}
}

func (d *decoder) details(c *pendingCall) {
	before, wasLent := d.held, d.texelsLent
	for detail := d.byte(); detail != detailEnd; detail = d.byte() {
		switch detail {
		case detailArgument:
			d.argument(c)
		case detailResult:
			c.Result = d.value(c.wanted, 0)
		case detailThread:
			c.Thread = d.uint()
		case detailBacktrace:
			d.skipBacktrace()
		case detailFlags:
			d.uint()
		default:
			d.fail("%d is not a part of a call", detail)
		}
	}
	c.held += d.held - before
	c.hasTexels = c.hasTexels || d.texelsLent && !wasLent
}

func (d *decoder) argument(c *pendingCall) {
	place := d.count(maxParameters, "arguments")
	value := d.value(c.wanted, 0)
	if place < len(c.Args) {
		c.Args[place] = value
	}
}

// isNew reads the id of a signature, and reports whether its definition follows.
func (d *decoder) isNew(known set, limit int) bool {
	id := d.uint()
	if _, ok := known[id]; ok {
		return false
	}
	d.checkRoom(len(known), limit)
	known[id] = struct{}{}
	return true
}

func (d *decoder) skipBacktrace() {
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
