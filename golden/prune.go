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
// It does neither after a failure, under -run, -skip, -short or -list, or if no test asked for any golden
// there. It cannot see a test that skips itself or that build tags leave out: prune where all of them run.
func Main(m interface{ Run() int }) int {
	status := m.Run()
	prune, err := switchedOn(pruneVariable)
	whole := status == 0 && flagValue("test.short") != "true" && flagValue("test.count") != "0" &&
		flagValue("test.run")+flagValue("test.skip")+flagValue("test.list")+flagValue("test.fuzz") == ""
	if err == nil && whole {
		err = tidy(prune)
	} else if prune {
		fmt.Println("golden: nothing is pruned, because not every test ran and passed")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "golden:", err)
		return max(status, 1)
	}
	return status
}

// tidy goes through the goldens after a whole run, and deletes the unused and the needless ones if prune is set.
func tidy(prune bool) error {
	dir, err := filepath.Abs(defaultDir)
	if err != nil {
		return err
	}
	variant, err := store.ParseVariant(os.Getenv(store.VariantVariable))
	if err != nil {
		return err
	}
	isGolden := func(file string) bool { return filepath.Ext(file) == ".png" && store.IsTest(file) }
	found, err := store.Search{Wanted: isGolden, Variant: variant}.In(context.Background(), dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var policy Policy
	var used, unused []store.Slot
	for _, file := range found.Files {
		slot := store.NewSlot(dir, strings.TrimSuffix(file, ".png"), filepath.Join(dir, file), variant)
		if _, ok := uses.Load(store.Fold(slot.Golden)); ok {
			used = append(used, slot)
		} else {
			unused = append(unused, slot)
		}
		policy.Rules(dir, slot.Name, Default) // for its warnings; Assert has reported any error
	}
	for _, warning := range policy.Warnings(dir) {
		fmt.Println("golden:", warning)
	}
	switch {
	case len(used) == 0 && len(unused) > 0 && prune:
		fmt.Println("golden: nothing is pruned, because no test asked for any golden in", dir)
	case len(used) == 0:
	case prune:
		return errors.Join(deleteUnused(unused), deleteNeedless(used), deleteStale(dir, variant))
	default:
		for _, slot := range unused {
			fmt.Printf("golden: %s is unused; %s=1 deletes it\n", slot.Judged(), pruneVariable)
		}
	}
	return nil
}

func deleteUnused(unused []store.Slot) error {
	for _, slot := range unused {
		file := slot.Judged()
		if err := slot.Prune(); err != nil {
			return err
		}
		fmt.Printf("golden: deleted %s\n", file)
	}
	return nil
}

// deleteNeedless deletes the goldens of the variants whose pictures all passed against the common one too.
func deleteNeedless(used []store.Slot) error {
	for _, slot := range used {
		for variant, h := range useOf(slot.Golden).variants {
			slot.Variant = variant
			if h.needsOwn || !slot.HasOwn() {
				continue
			}
			if err := slot.DropOwn(); err != nil {
				return err
			}
			fmt.Printf("golden: deleted %s, because the common golden passes\n", slot.Own())
		}
	}
	return nil
}

// deleteStale deletes the pending pictures of tests that are gone before they had a golden.
func deleteStale(dir string, variant store.Variant) error {
	waiting, err := store.Waiting(context.Background(), dir)
	for _, slot := range waiting {
		_, used := uses.Load(store.Fold(slot.Golden))
		if !used && slot.Variant == variant && slot.Golden == filepath.Join(dir, slot.Name+".png") {
			err = errors.Join(err, slot.Clear())
		}
	}
	return err
}
