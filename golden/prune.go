package golden

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/regress/regress/internal/store"
)

// Main runs a package's tests, lists the goldens in testdata/golden that none of them
// asked for, and returns the exit status. With REGRESS_PRUNE=1 it deletes those.
//
//	func TestMain(m *testing.M) { os.Exit(golden.Main(m)) }
//
// It does neither after a failure, or under -run, -skip, -short or -list. It cannot
// see a test that skips itself or that build tags leave out: prune where all of them run.
func Main(m interface{ Run() int }) int {
	status := m.Run()
	prune, err := switchedOn(pruneVariable)
	whole := status == 0 && flagValue("test.short") != "true" && flagValue("test.count") != "0" &&
		flagValue("test.run")+flagValue("test.skip")+flagValue("test.list")+flagValue("test.fuzz") == ""
	if err == nil && whole {
		err = listUnused(prune)
	} else if prune {
		fmt.Println("golden: nothing is pruned, because not every test ran and passed")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "golden:", err)
		return max(status, 1)
	}
	return status
}

func listUnused(prune bool) error {
	dir, err := filepath.Abs(defaultDir)
	if err != nil {
		return err
	}
	unused, err := store.List(context.Background(), dir, func(file string) bool {
		_, used := uses.Load(store.Fold(file))
		return !used && filepath.Ext(file) == ".png" && !store.IsPending(file)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, file := range unused {
		slot := store.NewSlot(dir, strings.TrimSuffix(file, ".png"), filepath.Join(dir, file), "")
		if !prune {
			fmt.Printf("golden: %s is unused; %s=1 deletes it\n", slot.Golden, pruneVariable)
			continue
		}
		if err := errors.Join(store.Remove(slot.Golden), slot.Clear()); err != nil {
			return err
		}
		fmt.Printf("golden: deleted %s\n", slot.Golden)
	}
	return nil
}
