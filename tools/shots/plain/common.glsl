// What baking and drawing share: the textures, their layouts and their encoding.
const float PI = 3.14159265;
const float LAST = float(BAKE_LEVELS - 1);

uniform sampler2D panorama, harmonics, table, frame;
uniform samplerCube source, irradiance;
#if BAKE_LAYOUT == CUBE
uniform samplerCube radiance;
#else
uniform sampler2D radiance;
#endif

#if FRAGMENT
in vec2 uv;
out vec4 color;
#else
out vec2 uv;
void cover() {
  uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(2.0 * uv - 1.0, 0, 1);
}
#endif

float levelOf(float r) { return BAKE_MAPPING; }

vec3 turned(vec3 d, float degrees) {
  float c = cos(radians(degrees)), s = sin(radians(degrees));
  return vec3(c * d.x - s * d.z, d.y, s * d.x + c * d.z);
}

vec2 toEquirect(vec3 d) { return vec2(atan(d.z, d.x) / (2.0 * PI), asin(clamp(d.y, -1.0, 1.0)) / PI) + 0.5; }

vec3 fromEquirect(vec2 at) {
  vec2 angle = (at - 0.5) * vec2(2.0 * PI, PI);
  return vec3(cos(angle.x) * cos(angle.y), sin(angle.y), sin(angle.x) * cos(angle.y));
}

// The octahedron's lower half folds over the corners (Cigolle et al. 2014).
vec2 fold(vec2 p) { return (1.0 - abs(p.yx)) * (2.0 * step(0.0, p) - 1.0); }

vec2 toOctahedral(vec3 d) {
  vec2 p = d.xz / dot(abs(d), vec3(1));
  return 0.5 + 0.5 * (d.y < 0.0 ? fold(p) : p);
}

vec3 fromOctahedral(vec2 at) {
  vec2 p = 2.0 * at - 1.0;
  float y = 1.0 - abs(p.x) - abs(p.y);
  return normalize(vec3(y < 0.0 ? fold(p) : p, y).xzy);
}

vec3 fromCube(int face, vec2 at) {
  float s = 2.0 * at.x - 1.0, t = 2.0 * at.y - 1.0;
  if (face < 2) return face == 0 ? vec3(1, -t, -s) : vec3(-1, -t, s);
  if (face < 4) return face == 2 ? vec3(s, 1, t) : vec3(s, -1, -t);
  return face == 4 ? vec3(s, -t, 1) : vec3(-s, -t, -1);
}

// RGBM holds the square root of the light, up to BAKE_RGBM.
vec4 stored(vec3 light) {
  if (BAKE_RGBM == 0) return vec4(light, 1);
  vec3 c = sqrt(light) / float(BAKE_RGBM);
  float m = ceil(clamp(max(c.r, max(c.g, c.b)), 1e-3, 1.0) * 255.0) / 255.0;
  return vec4(c / m, m);
}

vec3 loaded(vec4 texel) {
  vec3 root = texel.rgb * texel.a * float(BAKE_RGBM);
  return BAKE_RGBM == 0 ? texel.rgb : root * root;
}

// The real spherical harmonics of the first three bands.
float harmonic(int i, vec3 d) {
  if (i == 0) return 0.282095;
  if (i < 4) return 0.488603 * d[i - 1];
  if (i < 7) return 1.092548 * (d * d.yzx)[i - 4];
  return i == 7 ? 0.315392 * (3.0 * d.z * d.z - 1.0) : 0.546274 * (d.x * d.x - d.y * d.y);
}
