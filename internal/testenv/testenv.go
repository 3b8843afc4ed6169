// Package testenv is what the tests of several packages share.
package testenv

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"iter"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/internal/simd"
)

// Data returns a path in the folder that REGRESS_DATA names, which holds other
// people's files and the full captures. If that is unset, it is Missing.
func Data(t testing.TB, path string) string {
	t.Helper()
	dir := os.Getenv("REGRESS_DATA")
	if dir == "" {
		Missing(t, "REGRESS_DATA is not set")
	}
	return filepath.Join(dir, path)
}

// Tools lets a test go on if these programs are installed. Otherwise one is Missing.
func Tools(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Missing(t, err.Error())
		}
	}
}

// Missing skips a test that lacks its data or a tool. Under CI it fails instead.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Slow skips a test under -short.
func Slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes seconds")
	}
}

// root is the checkout. A test starts in its package's directory, and may leave it.
var root = func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "testdata", "standard.toml")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// Own returns a path in the project's testdata.
func Own(path string) string { return filepath.Join(root, "testdata", path) }

// Captures runs a test on the project's captures, and on the full set if there is one.
func Captures(t *testing.T, test func(t *testing.T, dir string)) {
	t.Run("own", func(t *testing.T) { test(t, Own("captures")) })
	t.Run("full", func(t *testing.T) { test(t, Data(t, "captures")) })
}

// Must returns a value, and panics if there is an error with it.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// JSON reads a file.
func JSON[T any](path string) (value T) {
	Must(0, json.Unmarshal(Must(os.ReadFile(path)), &value))
	return value
}

// Table reads a CSV file of numbers under a header.
func Table(path string) (rows [][]float32) {
	records := Must(csv.NewReader(strings.NewReader(string(Must(os.ReadFile(path))))).ReadAll())
	for _, record := range records[1:] {
		row := make([]float32, len(record))
		for i, field := range record {
			row[i] = float32(Must(strconv.ParseFloat(field, 32)))
		}
		rows = append(rows, row)
	}
	return rows
}

// File writes a temporary file and returns its path.
func File(t testing.TB, name, contents string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// WantError fails the test unless err mentions every part.
func WantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error = %v, want one that says %q", err, part)
		}
	}
}

// Portable runs f with portable code in place of the assembly.
func Portable(f func()) {
	defer func(was simd.Set) { simd.Level = was }(simd.Level)
	simd.Level = simd.Portable
	f()
}

// Sets makes the kernels run in each instruction set that this machine has, from the portable one on.
func Sets() iter.Seq[simd.Set] {
	return func(yield func(simd.Set) bool) {
		defer func(was simd.Set) { simd.Level = was }(simd.Level)
		for _, simd.Level = range simd.Available {
			if !yield(simd.Level) {
				return
			}
		}
	}
}

// BenchmarkSets times some work in each instruction set.
func BenchmarkSets(b *testing.B, work func()) {
	for set := range Sets() {
		b.Run(set.String(), func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}

// SameBits is equality that tells 0 from -0, and takes all NaNs for one.
func SameBits[F float32 | float64](x, y F) bool {
	a, b := float64(x), float64(y)
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

// Seeded is the TestMain of a package with property tests. It fixes their seed,
// which -rapid.seed overrides.
func Seeded(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		Must(0, flag.Set(name, value))
	}
	m.Run()
}
