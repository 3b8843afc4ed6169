// The split sum (Karis 2013), and two forms of irradiance. Each void function fills one texture.
#if FRAGMENT
uniform int face;
uniform float level;

vec2 hammersley(uint i, uint count) {
  uint bits = i << 16 | i >> 16;
  bits = (bits & 0x00ff00ffu) << 8 | (bits >> 8 & 0x00ff00ffu);
  bits = (bits & 0x0f0f0f0fu) << 4 | (bits >> 4 & 0x0f0f0f0fu);
  bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
  bits = (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
  return vec2((float(i) + 0.5) / float(count), float(bits) / 4294967296.0);
}

vec3 aboutZ(float cosine, float turns) {
  return vec3(sqrt(max(1.0 - cosine * cosine, 0.0)) * vec2(cos(2.0 * PI * turns), sin(2.0 * PI * turns)), cosine);
}

vec3 halfwayGGX(vec2 xi, float a2) { return aboutZ(sqrt((1.0 - xi.x) / (1.0 + (a2 - 1.0) * xi.x)), xi.y); }

// lobe returns a direction about +Z, which is both normal and view, and its density.
vec4 lobe(vec2 xi, float a2) {
  float blinn = 2.0 / a2 - 2.0;
  if (BAKE_LOBE == PHONG) {
    float n = blinn / 4.0;
    vec3 l = aboutZ(pow(xi.x, 1.0 / (n + 1.0)), xi.y);
    return vec4(l, (n + 1.0) / (2.0 * PI) * pow(l.z, n));
  }
  vec3 h = BAKE_LOBE == GGX ? halfwayGGX(xi, a2) : aboutZ(pow(xi.x, 1.0 / (blinn + 2.0)), xi.y);
  float k = h.z * h.z * (a2 - 1.0) + 1.0;
  float d = BAKE_LOBE == GGX ? a2 / (PI * k * k) : pow(h.z, blinn) / (PI * a2);
  return vec4(reflect(vec3(0, 0, -1), h), d / 4.0);
}

float roughnessOf(float level) {
  float r = 0.5;
  for (float stride = 0.25; stride > 1e-4; stride /= 2.0) r += levelOf(r) < level ? stride : -stride;
  return r;
}

vec3 linear(vec3 c) { return BAKE_GAMMA == 1 ? c : pow(c, vec3(BAKE_GAMMA)); }

void project() {
  vec3 sum = vec3(0);
  for (int i = 0; i < 4; i++) {
    vec3 d = normalize(fromCube(face, uv + (vec2(i & 1, i >> 1) - 0.5) / float(2 * BAKE_SOURCE_SIZE)));
    sum += textureLod(panorama, toEquirect(BAKE_DIRECTION), 0.0).rgb / 4.0;
  }
  color = vec4(BAKE_GAMMA == 1 ? sum : pow(sum, vec3(1.0 / BAKE_GAMMA)), 1);
}

void prefilter() {
  vec3 n = normalize(fromCube(face, uv));
  if (BAKE_LAYOUT != CUBE) n = BAKE_LAYOUT == EQUIRECT ? fromEquirect(uv) : fromOctahedral(uv);
  float faceSize = float(BAKE_SIZE) / (BAKE_LAYOUT == CUBE ? 1.0 : 2.0);
  float sameSize = level + log2(float(BAKE_SOURCE_SIZE) / faceSize);
  if (level == 0.0) {
    color = stored(linear(textureLod(source, n, sameSize).rgb));
    return;
  }
  vec3 tangent = normalize(cross(abs(n.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0), n));
  mat3 basis = mat3(tangent, cross(n, tangent), n);
  float r = roughnessOf(level);
  float texel = 4.0 * PI / float(6 * BAKE_SOURCE_SIZE * BAKE_SOURCE_SIZE);
  uint count = uint(BAKE_SAMPLES);
  vec4 sum = vec4(0);
  for (uint i = 0u; i < count; i++) {
    vec4 l = lobe(hammersley(i, count), r * r * r * r);
    float byDensity = 0.5 * log2(1.0 / (float(count) * l.w * texel)); // Krivanek and Colbert 2008
    if (l.z > 0.0) sum += l.z * vec4(textureLod(source, basis * l.xyz, BAKE_SOURCE_LEVEL).rgb, 1);
  }
  color = stored(linear(sum.rgb / sum.a));
}

// Irradiance is summed over the texels of the source's level of this size.
const int COARSE = 16;

vec3 flux(int texel, out vec3 direction) {
  vec3 p = fromCube(texel / (COARSE * COARSE), (vec2(texel % COARSE, texel / COARSE % COARSE) + 0.5) / float(COARSE));
  direction = normalize(p);
  float solidAngle = 4.0 / (float(COARSE * COARSE) * pow(length(p), 3.0));
  return linear(textureLod(source, p, log2(float(BAKE_SOURCE_SIZE / COARSE))).rgb) * solidAngle;
}

void convolve() {
  vec3 n = normalize(fromCube(face, uv)), sum = vec3(0), l;
  for (int i = 0; i < 6 * COARSE * COARSE; i++) {
    vec3 light = flux(i, l);
    sum += light * max(dot(n, l), 0.0);
  }
  color = vec4(sum / PI, 1);
}

// Ramamoorthi and Hanrahan 2001.
void expand() {
  int index = int(gl_FragCoord.x);
  vec3 sum = vec3(0), l;
  for (int i = 0; i < 6 * COARSE * COARSE; i++) {
    vec3 light = flux(i, l);
    sum += light * harmonic(index, l);
  }
  color = vec4(sum * (index == 0 ? 1.0 : index < 4 ? 2.0 / 3.0 : 0.25), 1);
}

float visibility(float nv, float nl, float a) {
  if (BAKE_CORRELATED == 0) return 0.25 / (mix(nv, 1.0, a / 2.0) * mix(nl, 1.0, a / 2.0));
  return 0.5 / (nl * sqrt(mix(nv * nv, 1.0, a * a)) + nv * sqrt(mix(nl * nl, 1.0, a * a))); // Heitz 2014
}

void integrate() {
  const uint count = 256u;
  float a = uv.y * uv.y;
  vec3 v = aboutZ(uv.x, 0.0);
  vec2 sum = vec2(0);
  for (uint i = 0u; i < count; i++) {
    vec3 h = halfwayGGX(hammersley(i, count), a * a), l = reflect(-v, h);
    float vh = clamp(dot(v, h), 0.0, 1.0), fresnel = pow(1.0 - vh, 5.0);
    if (l.z > 0.0) sum += 4.0 * visibility(v.z, l.z, a) * l.z * vh / h.z * vec2(1.0 - fresnel, fresnel);
  }
  color = vec4(sum / float(count), 0, 1);
}
#endif
