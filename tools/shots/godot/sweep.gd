# Runs inside Godot 3, and draws each job in the file that SHOTS names.
extends SceneTree

const OWN_TURN = -90
const TONES = {
	"": Environment.TONE_MAPPER_LINEAR,
	"reinhard": Environment.TONE_MAPPER_REINHARDT,
	"filmic": Environment.TONE_MAPPER_FILMIC,
	"aces": Environment.TONE_MAPPER_ACES,
}
# As a SpatialMaterial's, but the colour is linear. Godot compiles each new Shader anew.
const SHADER = """
shader_type spatial;
uniform vec3 color;
uniform float roughness;
uniform float metallic;
uniform float specular;
void fragment() {
	ALBEDO = color;
	ROUGHNESS = roughness;
	METALLIC = metallic;
	SPECULAR = specular;
}
"""
# Shows a picture that is already encoded as if it were linear.
const ENCODE = """
shader_type canvas_item;
void fragment() {
	vec3 c = texture(TEXTURE, UV).rgb;
	COLOR = vec4(mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308))), 1.0);
}
"""

var skies = {}


func _initialize():
	var file = File.new()
	file.open(OS.get_environment("SHOTS"), File.READ)
	var jobs = parse_json(file.get_as_text())
	for job in jobs:
		file.open(OS.get_environment("SHADER_EDITS"), File.WRITE)
		file.store_string(job.edits)
		file.close()
		var view = sweep(job)
		if job.encodes == 2:
			view = encoded_again(view)
		root.add_child(view)
		yield(self, "idle_frame")
		yield(VisualServer, "frame_post_draw")
		var picture = view.get_texture().get_data()
		picture.convert(Image.FORMAT_RGB8)
		picture.save_png(job.file)
		view.queue_free()
	quit()


func viewport():
	var view = Viewport.new()
	view.size = Vector2(864, 288)
	view.own_world = true
	view.render_target_v_flip = true
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	return view


func sweep(job):
	var view = viewport()
	view.msaa = Viewport.MSAA_4X if job.antialias else Viewport.MSAA_DISABLED
	view.keep_3d_linear = job.encodes == 0
	var camera = Camera.new()
	camera.set_orthogonal(3, 990, 1010)
	camera.translation.z = 1000
	camera.environment = environment(job)
	view.add_child(camera)

	var mesh = SphereMesh.new()
	mesh.radius = 0.45
	mesh.height = 0.9
	mesh.radial_segments = job.segments
	mesh.rings = job.segments / 2 - 1
	var shader = Shader.new()
	shader.code = SHADER
	for cell in job.cells:
		var material = ShaderMaterial.new()
		material.shader = shader
		material.set_shader_param("color", Vector3(job.color[0], job.color[1], job.color[2]))
		material.set_shader_param("roughness", cell.roughness)
		material.set_shader_param("metallic", cell.metallic)
		material.set_shader_param("specular", sqrt(job.f0 / 0.16))
		var ball = MeshInstance.new()
		ball.mesh = mesh
		ball.material_override = material
		ball.translation = Vector3(cell.x, cell.y, 0)
		view.add_child(ball)
	return view


func environment(job):
	var result = Environment.new()
	result.background_mode = Environment.BG_COLOR_SKY
	result.background_color = Color.black
	result.background_sky = sky(job.panorama)
	result.background_sky_rotation_degrees = Vector3(0, job.turn - OWN_TURN, 0)
	result.background_energy = job.gain
	result.tonemap_mode = TONES[job.tone]
	return result


func sky(path):
	if not skies.has(path):
		var image = Image.new()
		image.load(path)
		var texture = ImageTexture.new()
		texture.create_from_image(image, Texture.FLAG_FILTER)
		skies[path] = PanoramaSky.new()
		skies[path].panorama = texture
	return skies[path]


func encoded_again(inner):
	var view = viewport()
	view.usage = Viewport.USAGE_2D
	view.add_child(inner)
	var sprite = Sprite.new()
	sprite.centered = false
	sprite.texture = inner.get_texture()
	sprite.material = ShaderMaterial.new()
	sprite.material.shader = Shader.new()
	sprite.material.shader.code = ENCODE
	view.add_child(sprite)
	return view
