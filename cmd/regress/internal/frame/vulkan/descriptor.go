package vulkan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

// A kind is a type of descriptor.
type kind uint8

const (
	other kind = iota
	samplerOnly
	combined
	sampledImage
	storageImage
	inputAttachment
	inlineBlock
	mutable
)

var kinds = map[string]kind{
	"SAMPLER": samplerOnly, "COMBINED_IMAGE_SAMPLER": combined, "SAMPLED_IMAGE": sampledImage,
	"STORAGE_IMAGE": storageImage, "INPUT_ATTACHMENT": inputAttachment, "INLINE_UNIFORM_BLOCK": inlineBlock,
	"MUTABLE": mutable, "MUTABLE_VALVE": mutable,
}

func kindOf(v call.Value) kind {
	return kinds[strings.TrimSuffix(strings.TrimPrefix(v.Text, "VK_DESCRIPTOR_TYPE_"), "_EXT")]
}

func (k kind) hasImageInfo() bool { return k >= samplerOnly && k <= inputAttachment }

// A setLayout has its bindings in order.
type setLayout struct{ bindings []binding }

type binding struct {
	number, count int
	kind          kind
	immutable     []*frame.Sampler
}

func (l *setLayout) index(number int) (int, bool) {
	return slices.BinarySearchFunc(l.bindings, number, func(b binding, n int) int { return cmp.Compare(b.number, n) })
}

// A cursor is an element of a binding.
type cursor struct{ binding, element int }

// settle carries an element that is past its binding's end into the next bindings (Vulkan 1.3 §14.2.4).
func (l *setLayout) settle(c cursor) cursor {
	i, _ := l.index(c.binding)
	for ; i+1 < len(l.bindings) && c.element >= l.bindings[i].count; i++ {
		c = cursor{l.bindings[i+1].number, c.element - l.bindings[i].count}
	}
	return c
}

type descriptor struct {
	view    *frame.View
	sampler *frame.Sampler
}

type set struct {
	layout *setLayout
	held   map[int]map[int]descriptor // by binding and element
	listed map[listing]bool           // large arrays that were reported since the last write
}

type listing struct {
	pipeline *pipeline
	binding  int
}

func newSet(layout *setLayout) *set {
	return &set{layout: cmp.Or(layout, new(setLayout)), held: map[int]map[int]descriptor{}}
}

func (s *set) put(c cursor, d descriptor) {
	s.listed = nil
	if d == (descriptor{}) {
		delete(s.held[c.binding], c.element)
		return
	}
	if s.held[c.binding] == nil {
		s.held[c.binding] = map[int]descriptor{}
	}
	s.held[c.binding][c.element] = d
}

func (s *set) binding(number int) binding {
	if i, found := s.layout.index(number); found {
		return s.layout.bindings[i]
	}
	return binding{}
}

func (s *set) get(c cursor) descriptor {
	d, b := s.held[c.binding][c.element], s.binding(c.binding)
	if b.kind == sampledImage || b.kind == storageImage { // their writes may hold any sampler handle
		d.sampler = nil
	}
	d.sampler = cmp.Or(at(b.immutable, c.element), d.sampler)
	return d
}

// A write is a run of descriptors.
type write struct {
	first       cursor
	descriptors []descriptor
}

func (s *set) apply(writes ...write) {
	for _, w := range writes {
		c := w.first
		for _, d := range w.descriptors {
			c = s.layout.settle(c)
			s.put(c, d)
			c.element++
		}
	}
}

func (t *Tracker) descriptors(infos []call.Value) []descriptor {
	found := make([]descriptor, len(infos))
	for i, info := range infos {
		found[i] = descriptor{t.views[info.Field("imageView").Uint()], t.samplers[info.Field("sampler").Uint()]}
	}
	return found
}

func cursorOf(v call.Value, side string) cursor {
	binding, element := v.Field(side+"Binding"), v.Field(side+"ArrayElement")
	return cursor{binding.Within(math.MaxInt32), element.Within(maxDescriptors)}
}

func (t *Tracker) write(v call.Value) write {
	if !kindOf(v.Field("descriptorType")).hasImageInfo() {
		return write{}
	}
	return write{cursorOf(v, "dst"), t.descriptors(v.Field("pImageInfo").All())}
}

// maxDescriptors is above any device's limit for a set.
const maxDescriptors = 1 << 22

// A template lists where its images go.
type template struct {
	entries []templateEntry
	point   bindPoint
}

type templateEntry struct {
	first cursor
	count int
}

// writes returns a list of writes, or those that a template makes of its data.
func (t *Tracker) writes(data call.Value, through *template) (writes []write) {
	if data.Kind == call.List {
		for _, w := range data.Items {
			writes = append(writes, t.write(w))
		}
		return writes
	}
	if through == nil || len(through.entries) == 0 {
		return nil
	}
	infos := t.descriptors(data.Field("imageInfos").All())
	if len(infos) == 0 {
		t.recorder.Skip("descriptors written through templates, whose data the conversion leaves out")
	}
	for _, entry := range through.entries {
		n := min(entry.count, len(infos))
		writes = append(writes, write{entry.first, infos[:n]})
		infos = infos[n:]
	}
	return writes
}

var descriptorCalls = map[string]handler{
	"vkCreateDescriptorSetLayout": (*Tracker).createSetLayout,
	"vkCreatePipelineLayout": func(t *Tracker, c *call.Call) {
		t.layouts[c.Field("pPipelineLayout").Uint()] = lookUp(t.setLayouts, c.Field("pCreateInfo", "pSetLayouts"))
	},
	"vkDestroyDescriptorSetLayout": func(t *Tracker, c *call.Call) {
		delete(t.setLayouts, c.Field("descriptorSetLayout").Uint())
	},
	"vkDestroyPipelineLayout": func(t *Tracker, c *call.Call) { delete(t.layouts, c.Field("pipelineLayout").Uint()) },

	"vkAllocateDescriptorSets": (*Tracker).allocateSets,
	"vkFreeDescriptorSets":     free("descriptorPool", "pDescriptorSets"),
	"vkResetDescriptorPool":    freeAll("descriptorPool"),
	"vkDestroyDescriptorPool":  freeAll("descriptorPool"),
	"vkUpdateDescriptorSets":   (*Tracker).updateSets,

	"vkCreateDescriptorUpdateTemplate": (*Tracker).createTemplate,
	"vkDestroyDescriptorUpdateTemplate": func(t *Tracker, c *call.Call) {
		delete(t.templates, c.Field("descriptorUpdateTemplate").Uint())
	},
	"vkUpdateDescriptorSetWithTemplate": func(t *Tracker, c *call.Call) {
		if s := t.sets[c.Field("descriptorSet").Uint()]; s != nil {
			s.apply(t.writes(c.Field("pData"), t.templates[c.Field("descriptorUpdateTemplate").Uint()])...)
		}
	},

	"vkCmdBindDescriptorSets": func(t *Tracker, c *call.Call) {
		t.bindSets(c, call.Value{Items: c.Args}, pointOf(c.Field("pipelineBindPoint")))
	},
	"vkCmdBindDescriptorSets2": func(t *Tracker, c *call.Call) {
		info := c.Field("pBindDescriptorSetsInfo")
		t.bindSets(c, info, pointsOf(info.Field("stageFlags"))...)
	},
	"vkCmdPushDescriptorSet": func(t *Tracker, c *call.Call) {
		writes := t.writes(c.Field("pDescriptorWrites"), nil)
		t.push(c, call.Value{Items: c.Args}, writes, pointOf(c.Field("pipelineBindPoint")))
	},
	"vkCmdPushDescriptorSet2": func(t *Tracker, c *call.Call) {
		info := c.Field("pPushDescriptorSetInfo")
		t.push(c, info, t.writes(info.Field("pDescriptorWrites"), nil), pointsOf(info.Field("stageFlags"))...)
	},
	"vkCmdPushDescriptorSetWithTemplate": func(t *Tracker, c *call.Call) {
		t.pushThroughTemplate(c, call.Value{Items: c.Args})
	},
	"vkCmdPushDescriptorSetWithTemplate2": func(t *Tracker, c *call.Call) {
		t.pushThroughTemplate(c, c.Field("pPushDescriptorSetWithTemplateInfo"))
	},
	"vkCmdBindDescriptorBuffers": skip("descriptor buffers"),
}

func (t *Tracker) createSetLayout(c *call.Call) {
	layout := new(setLayout)
	for _, b := range c.Field("pCreateInfo", "pBindings").All() {
		layout.bindings = append(layout.bindings, binding{
			number: b.Field("binding").Within(math.MaxInt32), count: b.Field("descriptorCount").Within(maxDescriptors),
			kind: kindOf(b.Field("descriptorType")), immutable: lookUp(t.samplers, b.Field("pImmutableSamplers")),
		})
	}
	slices.SortFunc(layout.bindings, func(a, b binding) int { return cmp.Compare(a.number, b.number) })
	t.setLayouts[c.Field("pSetLayout").Uint()] = layout
}

func (t *Tracker) allocateSets(c *call.Call) {
	info := c.Field("pAllocateInfo")
	for i, handle := range c.Field("pDescriptorSets").All() {
		t.sets[handle.Uint()] = newSet(t.setLayouts[info.Field("pSetLayouts").At(i).Uint()])
		t.allocate(info.Field("descriptorPool").Uint(), handle.Uint())
	}
}

func (t *Tracker) updateSets(c *call.Call) {
	for _, w := range c.Field("pDescriptorWrites").All() {
		if s := t.sets[w.Field("dstSet").Uint()]; s != nil {
			s.apply(t.write(w))
		}
	}
	for _, v := range c.Field("pDescriptorCopies").All() {
		from, to := t.sets[v.Field("srcSet").Uint()], t.sets[v.Field("dstSet").Uint()]
		if from != nil && to != nil {
			to.copyFrom(from, cursorOf(v, "src"), cursorOf(v, "dst"), v.Field("descriptorCount").Int())
		}
	}
}

// copyFrom copies consecutive descriptors, as far as both sets have them.
func (s *set) copyFrom(from *set, src, dst cursor, count int) {
	for {
		src, dst = from.layout.settle(src), s.layout.settle(dst)
		source := from.binding(src.binding)
		n := min(count, source.count-src.element, s.binding(dst.binding).count-dst.element)
		if n <= 0 || source.kind == other || source.kind == inlineBlock {
			return
		}
		for _, i := range s.occupied(dst, n) {
			s.put(cursor{dst.binding, dst.element + i}, descriptor{})
		}
		for _, i := range from.occupied(src, n) {
			s.put(cursor{dst.binding, dst.element + i}, from.get(cursor{src.binding, src.element + i}))
		}
		src.element += n
		dst.element += n
		count -= n
	}
}

// occupied returns the offsets from a cursor, below n, that may hold a descriptor.
// A heap has room for millions, so the work follows what it holds when that is less.
func (s *set) occupied(c cursor, n int) (offsets []int) {
	held := s.held[c.binding]
	if n <= max(len(held), len(s.binding(c.binding).immutable)) {
		for i := range n {
			offsets = append(offsets, i)
		}
		return offsets
	}
	for element := range held {
		if i := element - c.element; i >= 0 && i < n {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

// FillSet gives a set all its descriptors, as VkDescriptorImageInfo, in the order of its bindings.
// An inline block counts as one.
func (t *Tracker) FillSet(handle uint64, infos []call.Value) {
	s := t.sets[handle]
	if s == nil {
		return
	}
	for _, b := range s.layout.bindings {
		n := min(b.count, len(infos))
		if b.kind == inlineBlock {
			n = min(n, 1)
		}
		s.apply(write{cursor{b.number, 0}, t.descriptors(infos[:n])})
		infos = infos[n:]
	}
}

func (t *Tracker) createTemplate(c *call.Call) {
	info := c.Field("pCreateInfo")
	made := &template{point: pointOf(info.Field("pipelineBindPoint"))}
	for _, e := range info.Field("pDescriptorUpdateEntries").All() {
		if kindOf(e.Field("descriptorType")).hasImageInfo() {
			entry := templateEntry{cursorOf(e, "dst"), e.Field("descriptorCount").Within(maxDescriptors)}
			made.entries = append(made.entries, entry)
		}
	}
	t.templates[c.Field("pDescriptorUpdateTemplate").Uint()] = made
}

func (t *Tracker) bindSets(c *call.Call, args call.Value, points ...bindPoint) {
	first, sets := args.Field("firstSet").Within(maxSets), lookUp(t.sets, args.Field("pDescriptorSets"))
	t.record(c, func(e *execution) {
		for _, point := range points {
			copy(e.bound[point].sets[first:], sets)
		}
	})
}

func (t *Tracker) pushThroughTemplate(c *call.Call, args call.Value) {
	if through := t.templates[args.Field("descriptorUpdateTemplate").Uint()]; through != nil {
		t.push(c, args, t.writes(args.Field("pData"), through), through.point)
	}
}

func (t *Tracker) push(c *call.Call, args call.Value, writes []write, points ...bindPoint) {
	n := args.Field("set").Within(maxSets - 1)
	layout := at(t.layouts[args.Field("layout").Uint()], n)
	t.record(c, func(e *execution) {
		for _, point := range points {
			b := &e.bound[point]
			if b.pushed == nil || b.sets[n] != b.pushed {
				b.pushed = newSet(layout)
			}
			b.pushed.layout = cmp.Or(layout, b.pushed.layout)
			b.pushed.apply(writes...)
			b.sets[n] = b.pushed
		}
	})
}
