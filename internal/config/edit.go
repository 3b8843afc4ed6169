package config

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/enum"
)

// field returns the path of indices to the field that has a dotted key. It goes into no map.
func field(t reflect.Type, key []string) (index []int, err error) {
	for _, part := range key {
		var fields []reflect.StructField
		if t.Kind() == reflect.Struct {
			fields = keyed(t)
		}
		i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return f.Tag.Get("key") == part })
		if i < 0 {
			return nil, fmt.Errorf("unknown key %s", enum.Quote(strings.Join(key, ".")))
		}
		index, t = append(index, fields[i].Index...), fields[i].Type
	}
	return index, nil
}

// Compile returns what applies KEY=VALUE, quickly, for a search that applies it many times.
func Compile[T any](assignment string) (func(*T), error) {
	settings, err := Parse("", assignment)
	if err != nil {
		return nil, err
	}
	index, err := field(reflect.TypeFor[T](), settings[0].Key)
	if err != nil {
		return nil, err
	}
	var model T
	if err := Apply(&model, settings[0]); err != nil {
		return nil, err
	}
	value := reflect.ValueOf(&model).Elem().FieldByIndex(index)
	return func(target *T) { reflect.ValueOf(target).Elem().FieldByIndex(index).Set(value) }, nil
}

// Float returns what finds the number that has a dotted key.
func Float[T any](key string) (func(*T) *float32, error) {
	index, err := field(reflect.TypeFor[T](), strings.Split(key, "."))
	if err != nil {
		return nil, err
	}
	if reflect.TypeFor[T]().FieldByIndex(index).Type != reflect.TypeFor[float32]() {
		return nil, fmt.Errorf("%s is not a number", key)
	}
	return func(target *T) *float32 {
		return reflect.ValueOf(target).Elem().FieldByIndex(index).Addr().Interface().(*float32)
	}, nil
}

// Diff returns the assignments, as KEY=VALUE, that make base into changed. It leaves out maps, and
// gives numbers to four digits.
func Diff[T any](base, changed *T) []string {
	return diff(reflect.ValueOf(base).Elem(), reflect.ValueOf(changed).Elem(), "")
}

func diff(base, changed reflect.Value, prefix string) (assignments []string) {
	for _, f := range keyed(base.Type()) {
		was, is, key := base.FieldByIndex(f.Index), changed.FieldByIndex(f.Index), prefix+f.Tag.Get("key")
		switch {
		case f.Type.Kind() == reflect.Map:
		case isTable(f.Type):
			assignments = append(assignments, diff(was, is, key+".")...)
		case format(was) != format(is):
			assignments = append(assignments, key+"="+format(is))
		}
	}
	return assignments
}

func format(v reflect.Value) string {
	if name, ok := v.Interface().(fmt.Stringer); ok {
		return name.String()
	}
	var items []string
	switch v.Kind() {
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', 4, 32)
	case reflect.Array, reflect.Slice:
		for _, item := range v.Seq2() {
			items = append(items, format(item))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			items = append(items, format(v.Field(i)))
		}
	default:
		return fmt.Sprint(v)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
