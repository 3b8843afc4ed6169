package gltf

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/shell"
)

// Extensions returns those that are understood.
func Extensions() []string {
	return []string{
		"EXT_mesh_gpu_instancing", "EXT_texture_webp", "KHR_lights_punctual", "KHR_materials_emissive_strength",
		"KHR_materials_ior", "KHR_materials_specular", "KHR_materials_unlit", "KHR_mesh_quantization",
		"KHR_texture_basisu", "KHR_texture_transform",
	}
}

const (
	draco   = "KHR_draco_mesh_compression"
	meshopt = "EXT_meshopt_compression"
)

// remedies are the commands of gltf-transform that write a model again without an extension.
var remedies = map[string][]string{
	draco:                                 {"copy"},
	meshopt:                               {"copy"},
	"EXT_texture_avif":                    {"png", "--formats", "avif"},
	"KHR_materials_pbrSpecularGlossiness": {"metalrough"},
}

// checkExtensions refuses what cannot be drawn at all, and warns of the rest. Another material extension
// only refines the core material, so that is drawn even if the file requires more.
func (r *reader) checkExtensions() error {
	for _, name := range r.ExtensionsRequired {
		refines := strings.HasPrefix(name, "KHR_materials_") && remedies[name] == nil
		if !refines && !slices.Contains(Extensions(), name) {
			return r.unsupported(name)
		}
	}
	for _, name := range slices.Concat(r.ExtensionsRequired, r.ExtensionsUsed) {
		if !slices.Contains(Extensions(), name) {
			r.warn("the extension " + enum.Quote(name) + " is ignored" + r.remedy(name))
		}
	}
	return nil
}

func (r *reader) unsupported(extension string) error {
	return fmt.Errorf("it requires the extension %s, which is not supported%s",
		enum.Quote(extension), r.remedy(extension))
}

// remedy returns the end of a message, or nothing.
func (r *reader) remedy(extension string) string {
	verb := remedies[extension]
	if verb == nil {
		return ""
	}
	from := r.dir.model
	if strings.HasPrefix(from, "-") {
		from = "./" + from
	}
	to := strings.TrimSuffix(from, filepath.Ext(from)) + ".plain.glb"
	command := slices.Concat([]string{"npx", "@gltf-transform/cli", verb[0], from, to}, verb[1:])
	return "; convert the model with: " + shell.Command(command...)
}
