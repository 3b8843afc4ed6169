package calls

import "math"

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

// valueSize is about what a Value takes in a slice that has grown by appending.
const valueSize = 128

// value reads one. Its text and items are left out unless it is to be kept.
func (d *Decoder) value(keep bool, depth int) Value {
	if depth > maxDepth {
		d.fail("values are nested more than %d deep", maxDepth)
	}
	switch kind := d.byte(); kind {
	case typeNull:
	case typeFalse:
		return Value{Kind: Integer}
	case typeTrue:
		return Value{Kind: Integer, bits: 1}
	case typeNegative:
		return Value{Kind: Integer, bits: -d.uint()}
	case typePositive, typePointer:
		return Value{Kind: Integer, bits: d.uint()}
	case typeFloat:
		return Value{Kind: Real, bits: math.Float64bits(float64(math.Float32frombits(uint32(d.fixed(4)))))}
	case typeDouble:
		return Value{Kind: Real, bits: d.fixed(8)}
	case typeString:
		return d.string(keep)
	case typeBlob:
		size := d.uint()
		d.skip(size)
		return Value{Kind: Blob, bits: size}
	case typeEnum:
		d.skipEnumNames(depth)
		return d.value(keep, depth+1)
	case typeBitmask:
		d.skipFlagNames()
		return Value{Kind: Integer, bits: d.uint()}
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
		return Value{Kind: Text}
	default:
		d.fail("%d is not a type of value", kind)
	}
	return Value{}
}

func (d *Decoder) string(keep bool) Value {
	if !keep {
		d.skipText()
		return Value{Kind: Text}
	}
	text := d.text(maxHeld / 2)
	d.hold(len(text))
	return Value{Kind: Text, Text: text}
}

func (d *Decoder) list(length uint64, keep bool, depth int) Value {
	list := Value{Kind: List}
	for ; length > 0 && d.err == nil; length-- {
		item := d.value(keep, depth+1)
		if keep {
			d.hold(valueSize)
			list.Items = append(list.Items, item)
		}
	}
	return list
}

func (d *Decoder) skipEnumNames(depth int) {
	if !d.isNew(d.enums, maxSignatures) {
		return
	}
	for n := d.uint(); n > 0 && d.err == nil; n-- {
		d.skipText()
		d.value(false, depth+1)
	}
}

func (d *Decoder) skipFlagNames() {
	if !d.isNew(d.bitmasks, maxSignatures) {
		return
	}
	for n := d.uint(); n > 0 && d.err == nil; n-- {
		d.skipText()
		d.uint()
	}
}

// members reads a structure's signature, and returns how many members it has.
func (d *Decoder) members() int {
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
