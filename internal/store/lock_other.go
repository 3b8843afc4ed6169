//go:build !windows && (!unix || aix || solaris)

package store

// lockDir holds nothing: these systems, wasm among them, cannot lock a directory.
func lockDir(string, lockMode) (release func()) { return func() {} }
