//go:build !linux

package png

func preferHugePages([]byte) {}
