package golden

import (
	"sync"

	"github.com/regress/regress/internal/store"
)

// A use is what this process has done with one test's goldens.
type use struct {
	sync.Mutex
	file     string // the common golden
	variants map[store.Variant]*history
}

// A history is what became of a test's pictures under one variant.
type history struct {
	passed, failed bool
	needsOwn       bool // the variant's golden was needed, or nobody looked whether it was
}

// uses holds a *use under the folded path of each common golden.
var uses sync.Map

func useOf(file string) *use {
	u, _ := uses.LoadOrStore(store.Fold(file), &use{file: file, variants: map[store.Variant]*history{}})
	return u.(*use)
}

func (u *use) under(variant store.Variant) *history {
	if u.variants[variant] == nil {
		u.variants[variant] = new(history)
	}
	return u.variants[variant]
}
