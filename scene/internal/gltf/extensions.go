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

// remedies are what npx must run to write the model IN as OUT, without an extension.
var remedies = map[string]string{
	draco:                                 "@gltf-transform/cli copy IN OUT",
	meshopt:                               "@gltf-transform/cli copy IN OUT",
	"KHR_meshopt_compression":             "gltfpack -noq -i IN -o OUT", // which gltf-transform 4.5 cannot read
	"EXT_texture_avif":                    "@gltf-transform/cli png IN OUT --formats avif",
	"KHR_materials_pbrSpecularGlossiness": "@gltf-transform/cli metalrough IN OUT",
}

// checkExtensions refuses what cannot be drawn at all, and warns of the rest. Another material extension
// only refines the core material, so that is drawn even if the file requires more.
func (r *reader) checkExtensions() error {
	for _, name := range r.ExtensionsRequired {
		refines := strings.HasPrefix(name, "KHR_materials_") && remedies[name] == ""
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
	if remedies[extension] == "" {
		return ""
	}
	from := r.dir.model
	if strings.HasPrefix(from, "-") {
		from = "./" + from
	}
	command := strings.Fields("npx " + remedies[extension])
	in, out := slices.Index(command, "IN"), slices.Index(command, "OUT")
	command[in], command[out] = from, strings.TrimSuffix(from, filepath.Ext(from))+".plain.glb"
	return "; convert the model with: " + shell.Command(command...)
}
