package main

import (
	"go/parser"
	"go/token"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func TestCheck(t *testing.T) {
	for body, want := range map[string]int{
		"if err := f(); err != nil {}":               0,
		"if a.b++; a.b > 1 {}":                       0,
		"if _, found := m[k]; x && !found {}":        0,
		"switch n := f(); { case x: case n > 1: }":   0,
		"_ = map[int]bool{}":                         0,
		"if draw(); x {}":                            1,
		"if a.b = 1; a.c {}":                         1,
		"if x {} else if y := f(); z {}":             1,
		"switch n := f(); kind { case 1: print(n) }": 1,
		"_ = map[bool]int{true: 1}[x]":               1,
	} {
		file := testenv.Must(parser.ParseFile(token.NewFileSet(), "", "package p; func _() { "+body+" }", 0))
		if got := check(file); len(got) != want {
			t.Errorf("%s: %v", body, got)
		}
	}
}
