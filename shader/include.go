package shader

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/regress/regress/shader/internal/spirv"
)

// The compiler would follow an #include anywhere. So it is given a folder with copies of the files that the
// shader may have, and a name that could lead out of that folder is refused.

const maxIncludes = 1000

var errTooLarge = fmt.Errorf("the source is over the limit of %d MiB", spirv.MaxBytes>>20)

func readLimited[F io.ReadCloser](file F, err error) ([]byte, error) {
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		return nil, pathError.Err
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, spirv.MaxBytes+1))
	if len(data) > spirv.MaxBytes {
		return nil, errTooLarge
	}
	return data, err
}

type includer struct {
	from   fs.FS // may be nil
	dir    string
	copied map[string]bool
	bytes  int
}

var (
	continuation = regexp.MustCompile(`\\(\r\n?|\n)`)
	// It may match in a comment or in code that is left out, where the file need not be there.
	includeLine = regexp.MustCompile(`(?is)#(?:\s|/\*.*?\*/)*include\b(?:\s|/\*.*?\*/)*["<]([^\n]*)`)
)

// write copies a file, and then those that it includes.
func (c *includer) write(name string, text []byte, mayInclude bool) error {
	c.copied[name], c.bytes = true, c.bytes+len(text)
	if len(c.copied) > maxIncludes || c.bytes > spirv.MaxBytes {
		return fmt.Errorf("with what it includes, it is over the limit of %d files or %d MiB",
			maxIncludes, spirv.MaxBytes>>20)
	}
	text, target := asUTF8(text), filepath.Join(c.dir, filepath.FromSlash(name))
	if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), os.WriteFile(target, text, 0o600)); err != nil {
		return err
	}
	if !mayInclude {
		return nil
	}
	for _, found := range includeLine.FindAllSubmatch(continuation.ReplaceAll(text, nil), -1) {
		if err := c.include(path.Dir(name), strings.ReplaceAll(string(found[1]), `\`, "/")); err != nil {
			return err
		}
	}
	return nil
}

// include takes the rest of the line, from the name on.
func (c *includer) include(folder, rest string) error {
	name, _, _ := strings.Cut(strings.ReplaceAll(rest, ">", `"`), `"`)
	// The compiler also looks from the folders of the outer files, where .. would lead further up.
	climbs := strings.Contains(rest, "..")
	outside := fmt.Errorf("it includes %q, which is not in the shader's folder", name)
	if path.IsAbs(name) || strings.Contains(name, ":") {
		return outside
	}
	for _, candidate := range [...]string{path.Join(folder, name), path.Clean(name)} {
		if c.copied[candidate] {
			return nil
		}
		if c.from != nil && fs.ValidPath(candidate) {
			if text, err := readLimited(c.from.Open(candidate)); err == nil {
				return c.write(candidate, text, true)
			}
		}
		if climbs {
			return outside
		}
	}
	return nil
}
