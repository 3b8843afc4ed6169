package config

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/files"
)

// Apply stores a setting in the struct that target points to. Fields take part
// through their tags:
//
//	key:"name"      the key; a struct or a map of structs is a table
//	range:"1 64"    the least and greatest number allowed
//	zero:"advice"   0 stands for a default, so a file may not ask for it
//	path:"true"     a file's name, relative to the file that holds the setting
//	path:"extension" the same if it has an extension, and otherwise a name
//
// The keys of a map of anything but structs are the user's own names, and keep their letter case and their dots.
// An embedded struct lends its keys to the table that it is in. A field that is
// an encoding.TextUnmarshaler gets a list's items joined by commas.
func Apply[T any](target *T, s Setting) error {
	err := apply(reflect.ValueOf(target).Elem(), "", s.Key, s)
	if errors.Is(err, errUnknownKey) {
		nearest := enum.Nearest(Keys[T](), s.Name())
		return s.locate(fmt.Errorf("unknown key %s; the nearest is %q", enum.Quote(s.Name()), nearest))
	}
	return err
}

// BuiltIn starts the name of something that the program makes, where a path is expected.
const BuiltIn = "builtin:"

var errUnknownKey = errors.New("unknown key")

func apply(v reflect.Value, tag reflect.StructTag, key []string, s Setting) error {
	switch {
	case isTable(v.Type()) != (len(key) > 0):
		return errUnknownKey
	case len(key) == 0:
		return assign(v, tag, s)
	case v.Kind() == reflect.Map:
		return applyToEntry(v, tag, key, s)
	}
	for _, field := range keyed(v.Type()) {
		if enum.Fold(field.Tag.Get("key")) == enum.Fold(key[0]) {
			return apply(v.FieldByIndex(field.Index), field.Tag, key[1:], s)
		}
	}
	return errUnknownKey
}

func applyToEntry(v reflect.Value, tag reflect.StructTag, key []string, s Setting) error {
	name, rest := strings.ToLower(key[0]), key[1:]
	if !isTable(v.Type().Elem()) {
		name, rest = strings.Join(key, "."), nil
	}
	entry := reflect.New(v.Type().Elem()).Elem()
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	} else if old := v.MapIndex(reflect.ValueOf(name)); old.IsValid() {
		entry.Set(old)
	}
	err := apply(entry, tag, rest, s)
	v.SetMapIndex(reflect.ValueOf(name), entry)
	return err
}

// keyedFields remembers what keyed found for each type, since that is most of the time of loading a case.
var keyedFields sync.Map

func keyed(t reflect.Type) (fields []reflect.StructField) {
	if known, ok := keyedFields.Load(t); ok {
		return known.([]reflect.StructField)
	}
	for _, field := range reflect.VisibleFields(t) {
		if field.Tag.Get("key") != "" {
			fields = append(fields, field)
		}
	}
	keyedFields.Store(t, fields)
	return fields
}

func isText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func isTable(t reflect.Type) bool {
	return !isText(t) && (t.Kind() == reflect.Map || t.Kind() == reflect.Struct && len(keyed(t)) > 0)
}

// Keys lists the dotted keys of T, with NAME for the name of a map's entry.
func Keys[T any]() []string { return keys(reflect.TypeFor[T](), "") }

func keys(t reflect.Type, prefix string) (all []string) {
	switch {
	case !isTable(t):
		return []string{strings.TrimSuffix(prefix, ".")}
	case t.Kind() == reflect.Map:
		return keys(t.Elem(), prefix+"NAME.")
	}
	for _, field := range keyed(t) {
		all = append(all, keys(field.Type, prefix+field.Tag.Get("key")+".")...)
	}
	return all
}

func assign(v reflect.Value, tag reflect.StructTag, s Setting) error {
	if isText(v.Type()) {
		s.Values = []string{strings.Join(s.Values, ",")}
	} else if length, item := listItems(v, len(s.Values)); item != nil {
		if length != len(s.Values) {
			return s.Errorf("want a list of %d, not %d", length, len(s.Values))
		}
		for i := range length {
			one := s
			one.Values = s.Values[i : i+1]
			if err := assign(item(i), tag, one); err != nil {
				return err
			}
		}
		return nil
	}
	text, err := s.Scalar()
	if err != nil {
		return err
	}
	isPath := tag.Get("path") == "true" || tag.Get("path") == "extension" && filepath.Ext(text) != ""
	if isPath && s.File != "" && !strings.HasPrefix(text, BuiltIn) {
		text = files.Beside(s.File, text)
	}
	if err = parse(v, text); err == nil {
		err = checkRange(v, tag)
	}
	if advice := tag.Get("zero"); err == nil && advice != "" && v.IsZero() {
		err = fmt.Errorf("0 is ambiguous: leave the key out for the default; %s", advice)
	}
	if err != nil {
		return s.Errorf("%w", err)
	}
	return nil
}

// listItems returns the items of a slice (remade with that length), an array or
// a vector, or nil for a scalar.
func listItems(v reflect.Value, length int) (int, func(int) reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		return length, v.Index
	case reflect.Array:
		return v.Len(), v.Index
	case reflect.Struct:
		return v.NumField(), v.Field
	}
	return 0, nil
}

func parse(v reflect.Value, text string) error {
	switch {
	case isText(v.Type()):
		return v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			return fmt.Errorf("want true or false, not %s", enum.Quote(text))
		}
		v.SetBool(b)
	default:
		x, err := Number(text)
		if err != nil {
			return err
		}
		if v.CanFloat() {
			v.SetFloat(x)
		} else if x == math.Floor(x) && math.Abs(x) < 1<<53 {
			v.SetInt(int64(x))
		} else {
			return fmt.Errorf("want a whole number, not %s", enum.Quote(text))
		}
	}
	return nil
}

// Number reads a number as TOML, JSON or C writes it. It may be infinite, but not NaN.
func Number(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		if whole, err := strconv.ParseInt(text, 0, 64); err == nil { // hexadecimal, or with underscores
			return float64(whole), nil
		}
		x, err = strconv.ParseFloat(strings.ReplaceAll(strings.TrimRight(text, "fF"), "_", ""), 64)
	}
	if err != nil || x != x {
		return 0, fmt.Errorf("want a number, not %s", enum.Quote(text))
	}
	return x, nil
}

// Overlay copies from src to dst the fields that have those keys.
func Overlay[T any](dst, src *T, keys []string) {
	to, from := reflect.ValueOf(dst).Elem(), reflect.ValueOf(src).Elem()
	for _, field := range keyed(reflect.TypeFor[T]()) {
		if _, err := enum.Find(keys, field.Tag.Get("key")); err == nil {
			to.FieldByIndex(field.Index).Set(from.FieldByIndex(field.Index))
		}
	}
}

// Check reports the first field of a struct that is outside its range, for
// values that did not come through Apply.
func Check[T any](target *T) error { return check(reflect.ValueOf(target).Elem(), "") }

func check(table reflect.Value, prefix string) error {
	for _, field := range keyed(table.Type()) {
		v, key := table.FieldByIndex(field.Index), prefix+field.Tag.Get("key")
		if v.Kind() == reflect.Struct && isTable(v.Type()) {
			if err := check(v, key+"."); err != nil {
				return err
			}
		} else if err := checkRange(v, field.Tag); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func checkRange(v reflect.Value, tag reflect.StructTag) error {
	if name, ok := v.Interface().(fmt.Stringer); ok && v.CanUint() && enum.IsInvalid(name.String()) {
		return fmt.Errorf("%d is not a value of %s", v.Uint(), v.Type())
	}
	least, greatest, hasRange := strings.Cut(tag.Get("range"), " ")
	if !hasRange {
		return nil
	}
	lo, _ := strconv.ParseFloat(least, 64) // the tags are our own
	hi, _ := strconv.ParseFloat(greatest, 64)
	var x float64
	switch {
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		for i := range v.Len() {
			if err := checkRange(v.Index(i), tag); err != nil {
				return err
			}
		}
		return nil
	case v.CanInt():
		x = float64(v.Int())
	default:
		x = v.Float()
	}
	if !(float32(x) >= float32(lo) && float32(x) <= float32(hi)) {
		return fmt.Errorf("%v is outside the range %g to %g", v, lo, hi)
	}
	return nil
}
