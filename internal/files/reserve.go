package files

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// ErrInputAndOutput is why a file is neither read nor replaced.
var ErrInputAndOutput = errors.New("this input would be replaced by an output: write that elsewhere")

// reserved holds the files that this process is going to replace.
var reserved struct {
	sync.RWMutex
	files []fs.FileInfo
}

// Reserve makes Read refuse a file, under any name, because it is going to be replaced. A command calls it for its
// outputs, since it cannot list its inputs: a case names a model, which names its textures. It lasts for the process.
func Reserve(path string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	reserved.Lock()
	defer reserved.Unlock()
	reserved.files = append(reserved.files, info)
}

func isReserved(info fs.FileInfo) bool {
	reserved.RLock()
	defer reserved.RUnlock()
	return slices.ContainsFunc(reserved.files, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}
