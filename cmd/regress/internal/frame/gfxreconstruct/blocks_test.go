package gfxreconstruct

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/internal/testenv"
)

func FuzzBlocks(f *testing.F) {
	file := testenv.Must(os.ReadFile("../capture/testdata/vulkan-bug.gfxr"))
	functions := slices.Sorted(maps.Keys(omissions))
	for i := range functions {
		f.Add(file, uint8(i))
	}
	f.Fuzz(func(t *testing.T, file []byte, which uint8) {
		b, err := openBlocks(bytes.NewReader(file))
		for calls := 0; err == nil; calls++ {
			if calls > len(file) {
				t.Fatal("the walk does not advance")
			}
			info := call.Value{Name: "pCreateInfo", Items: []call.Value{call.Int(20).Named("codeSize")}}
			err = b.complete(&call.Call{Name: functions[int(which)%len(functions)], Args: []call.Value{info}})
		}
	})
}
