// Package vulkan follows the state of Vulkan through its calls, and reports each draw when it is submitted.
//
// It leaves out descriptor buffers and ray tracing.
package vulkan

import (
	"maps"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/cmd/regress/internal/frame/spirv"
)

// A Tracker is the state of a process's devices. No two of their objects may share a handle, as tools see to.
type Tracker struct {
	// Partial says that calls before the first were not recorded, so that no image's history is whole.
	Partial bool

	recorder *frame.Recorder
	formats  frame.Formats
	draw     frame.Draw

	images     map[uint64]*image
	swapchains map[uint64]image
	views      map[uint64]*frame.View
	samplers   map[uint64]*frame.Sampler

	setLayouts map[uint64]*setLayout
	layouts    map[uint64][]*setLayout
	sets       map[uint64]*set
	pools      map[uint64]map[uint64]bool // the sets or command buffers of each
	templates  map[uint64]*template

	modules      map[uint64]spirv.Module
	pipelines    map[uint64]*pipeline // and shader objects
	passes       map[uint64][]subpass
	framebuffers map[uint64][]*frame.View
	buffers      map[uint64]*commandBuffer
}

// New returns a tracker that reports to a recorder.
func New(recorder *frame.Recorder) *Tracker {
	return &Tracker{
		recorder: recorder,
		images:   map[uint64]*image{}, swapchains: map[uint64]image{}, views: map[uint64]*frame.View{},
		samplers: map[uint64]*frame.Sampler{}, setLayouts: map[uint64]*setLayout{}, layouts: map[uint64][]*setLayout{},
		sets: map[uint64]*set{}, pools: map[uint64]map[uint64]bool{}, templates: map[uint64]*template{},
		modules: map[uint64]spirv.Module{}, pipelines: map[uint64]*pipeline{}, passes: map[uint64][]subpass{},
		framebuffers: map[uint64][]*frame.View{}, buffers: map[uint64]*commandBuffer{},
	}
}

type handler func(*Tracker, *call.Call)

var handlers = func() map[string]handler {
	all := map[string]handler{}
	for _, table := range []map[string]handler{imageCalls, descriptorCalls, pipelineCalls, passCalls, commandCalls} {
		maps.Copy(all, table)
	}
	return all
}()

// Bare returns a function's name without the suffix of its extension.
func Bare(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, "KHR"), "EXT") }

func handlerOf(name string) handler {
	switch {
	case strings.HasPrefix(name, "vkCmdDraw"):
		return recordDraw(graphics)
	case strings.HasPrefix(name, "vkCmdDispatch"):
		return recordDraw(compute)
	}
	return handlers[Bare(name)]
}

// Wants reports whether Do looks at a function. A reader may skip the others.
func Wants(name string) bool { return handlerOf(name) != nil }

// Do follows a call that succeeded. Arguments and fields go by the API's names, enums by name, and flags by number.
// pCode is a blob. The pData of a template is either a list of writes, or a structure whose imageInfos are its images'
// entries in order.
func (t *Tracker) Do(c *call.Call) {
	if h := handlerOf(c.Name); h != nil {
		h(t, c)
	}
}

func skip(what string) handler { return func(t *Tracker, _ *call.Call) { t.recorder.Skip(what) } }

// chained returns a field of whichever structure in a pNext chain has it.
func chained(v call.Value, field string) call.Value {
	for v = v.Field("pNext"); v.Kind == call.Struct; v = v.Field("pNext") {
		if found := v.Field(field); found.Kind != call.Null {
			return found
		}
	}
	return call.Value{}
}

// lookUp returns the objects of a list of handles.
func lookUp[T any](objects map[uint64]T, handles call.Value) (found []T) {
	for _, handle := range handles.All() {
		found = append(found, objects[handle.Uint()])
	}
	return found
}

// at returns an item, or the zero value if there is none.
func at[T any](items []T, i int) (item T) {
	if i >= 0 && i < len(items) {
		return items[i]
	}
	return item
}

// allocate records that a pool owns a set or a command buffer.
func (t *Tracker) allocate(pool, handle uint64) {
	if t.pools[pool] == nil {
		t.pools[pool] = map[uint64]bool{}
	}
	t.pools[pool][handle] = true
}

func (t *Tracker) release(pool, handle uint64) {
	delete(t.pools[pool], handle)
	delete(t.sets, handle)
	delete(t.buffers, handle)
}

func free(pool, handles string) handler {
	return func(t *Tracker, c *call.Call) {
		for _, handle := range c.Field(handles).All() {
			t.release(c.Field(pool).Uint(), handle.Uint())
		}
	}
}

func freeAll(pool string) handler {
	return func(t *Tracker, c *call.Call) {
		for handle := range t.pools[c.Field(pool).Uint()] {
			t.release(c.Field(pool).Uint(), handle)
		}
		delete(t.pools, c.Field(pool).Uint())
	}
}
