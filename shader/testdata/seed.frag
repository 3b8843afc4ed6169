#version 450
layout(location = 0) in Block { vec2 uv; flat ivec2 id; } last;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D maps[2];
layout(binding = 1) uniform texture2D plain;
layout(binding = 2) uniform sampler state;
layout(binding = 3) uniform Lights { vec4 lights[3]; };
mediump float shade(mediump vec3 n, inout float sum) {
	for (int i = 0; i < 3; i++) {
		if (n[i] > 2) return sum;
		sum += pow(dot(normalize(n), lights[i].xyz), 2);
	}
	return smoothstep(0, 1, sum);
}
void main() {
	if (gl_FragCoord.x > 4) discard;
	colour = texture(maps[int(gl_FragCoord.y) & 1], last.uv) + textureGather(sampler2D(plain, state), last.uv, 1);
	switch (last.id.x + int(gl_FragCoord.x)) {
	case 1: colour += texelFetch(maps[0], last.id, 0);
	case 2: colour.xy += dFdx(interpolateAtOffset(last.uv, vec2(0.25))); break;
	default: colour.z = shade(colour.xyz, colour.w);
	}
	gl_FragDepth = gl_FrontFacing ? 0.5 : textureSize(maps[1], 0).x;
}
