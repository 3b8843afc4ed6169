#version 450
// The images and the samplers are apart, and meet in a function.
layout(set = 0, binding = 0) uniform sampler samplers[2];
layout(set = 0, binding = 1) uniform texture2D albedo;
layout(set = 0, binding = 2) uniform textureCube radiance;
layout(set = 0, binding = 3) uniform texture2D unused;
layout(location = 0) out vec4 colour;

vec4 at(textureCube t, sampler s, float level) { return textureLod(samplerCube(t, s), vec3(1), level); }

void main() {
	colour = texture(sampler2D(albedo, samplers[0]), gl_FragCoord.xy) * at(radiance, samplers[1], gl_FragCoord.x);
}
