package apitrace

import (
	"math"

	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

const (
	typeNull = iota
	typeFalse
	typeTrue
	typeNegative
	typePositive
	typeFloat
	typeDouble
	typeString
	typeBlob
	typeEnum
	typeBitmask
	typeArray
	typeStruct
	typePointer
	typeTwoForms
	typeWideString
)

// valueSize is about what a value takes in a slice that has grown by appending.
const valueSize = 192

func whole(bits uint64) call.Value { return call.Value{Kind: call.Whole, Bits: bits} }

// value reads one. Its text and items are left out unless it is to be kept.
func (d *decoder) value(keep bool, depth int) call.Value {
	if depth > maxDepth {
		d.fail("values are nested more than %d deep", maxDepth)
	}
	switch kind := d.byte(); kind {
	case typeNull:
	case typeFalse:
		return whole(0)
	case typeTrue:
		return whole(1)
	case typeNegative:
		return whole(-d.uint())
	case typePositive, typePointer:
		return whole(d.uint())
	case typeFloat:
		return call.Float(float64(math.Float32frombits(uint32(d.fixed(4)))))
	case typeDouble:
		return call.Float(math.Float64frombits(d.fixed(8)))
	case typeString:
		return d.string(keep)
	case typeBlob:
		return d.blob(keep)
	case typeEnum:
		return d.enum(keep, depth)
	case typeBitmask:
		d.skipFlagNames()
		return whole(d.uint())
	case typeArray:
		return d.list(d.uint(), keep, depth)
	case typeStruct:
		return d.list(uint64(d.members()), keep, depth)
	case typeTwoForms: // one for people, and one for machines
		d.value(false, depth+1)
		return d.value(keep, depth+1)
	case typeWideString:
		for n := d.uint(); n > 0 && d.err == nil; n-- {
			d.uint()
		}
		return call.Text("")
	default:
		d.fail("%d is not a type of value", kind)
	}
	return call.Value{}
}

func (d *decoder) string(keep bool) call.Value {
	if !keep {
		d.skipText()
		return call.Value{}
	}
	text := d.text(maxText)
	d.hold(len(text))
	return call.Text(text)
}

// blob keeps the start of an upload's texels, for one call at a time.
func (d *decoder) blob(keep bool) call.Value {
	size := d.uint()
	if !keep || d.texelsLent {
		d.skip(size)
		return call.Bytes(nil)
	}
	d.texels, d.texelsLent = d.appendBytes(d.texels[:0], int(min(size, maxTexels))), true
	d.skip(size - uint64(len(d.texels)))
	return call.Bytes(d.texels)
}

func (d *decoder) list(length uint64, keep bool, depth int) call.Value {
	list := call.Array()
	for ; length > 0 && d.err == nil; length-- {
		item := d.value(keep, depth+1)
		if keep {
			d.hold(valueSize)
			list.Items = append(list.Items, item)
		}
	}
	return list
}

func (d *decoder) enum(keep bool, depth int) call.Value {
	id := d.uint()
	names := d.enums[id]
	if names == nil {
		d.checkRoom(len(d.enums), maxSignatures)
		names = d.enumNames(depth)
		d.enums[id] = names
	}
	value := whole(d.value(false, depth+1).Bits)
	if keep {
		value.Text = names[value.Bits]
	}
	return value
}

// enumNames gives a number the first of its names, as apitrace dump does.
func (d *decoder) enumNames(depth int) map[uint64]string {
	names := map[uint64]string{}
	for n := d.uint(); n > 0 && d.err == nil; n-- {
		name := d.name()
		if number := d.value(false, depth+1).Bits; names[number] == "" {
			names[number] = name
		}
	}
	return names
}

func (d *decoder) skipFlagNames() {
	if !d.isNew(d.bitmasks, maxSignatures) {
		return
	}
	for n := d.uint(); n > 0 && d.err == nil; n-- {
		d.skipText()
		d.uint()
	}
}

// members reads a structure's signature, and returns how many members it has.
func (d *decoder) members() int {
	id := d.uint()
	if n, ok := d.structs[id]; ok {
		return n
	}
	d.checkRoom(len(d.structs), maxSignatures)
	d.skipText()
	d.structs[id] = d.count(maxSignatures, "members")
	for i := 0; i < d.structs[id] && d.err == nil; i++ {
		d.skipText()
	}
	return d.structs[id]
}
