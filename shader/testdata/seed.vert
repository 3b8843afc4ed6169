#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out Block { vec2 uv; flat ivec2 id; } next;
layout(push_constant) uniform Push { layout(row_major) mat3 m; };
void main() {
	next.uv = (inverse(m + mat3(1)) * position.xyz).xy;
	next.id = ivec2(gl_VertexIndex, gl_InstanceIndex);
	gl_Position = position;
	gl_PointSize = 2;
	gl_ClipDistance[0] = 1;
}
