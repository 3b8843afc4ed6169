// The split sum of Karis, "Real Shading in Unreal Engine 4" (2013), for ue4.py.
// One of the stages below is chosen with a #define.

const float PI = 3.14159265358979;

#ifdef FULL_SCREEN
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }

#elif defined SPHERE
layout(location = 0) in vec3 position;
uniform vec2 centre, halfGrid;
out vec3 normal;

void main() {
  normal = position;
  vec2 p = (centre + 0.45 * position.xy) / halfGrid;
  gl_Position = vec4(p.x, -p.y, -0.45 * position.z, 1);  // row 0 is the top
}

#else
out vec4 colour;
uniform float roughness, size;
uniform int face, count;
uniform sampler2D flatMap;
uniform samplerCube cubeMap;

vec3 faceDirection(vec2 pixel) {
  vec2 p = 2 * pixel / size - 1;
  vec3 directions[6] = vec3[](vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),
                              vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1));
  return normalize(directions[face]);
}

// Half vector i of a Hammersley set that is distributed as GGX about +Z.
vec3 halfVector(int i, float alpha) {
  float turn = 2 * PI * (i + 0.5) / count, rise = bitfieldReverse(uint(i)) / 4294967296.0;
  float tan2 = alpha * alpha * rise / (1 - rise);
  return normalize(vec3(sqrt(tan2) * vec2(cos(turn), sin(turn)), 1));
}

#ifdef CAPTURE
void main() {
  colour = vec4(0);
  for (int i = 0; i < 16; i++) {
    vec3 d = faceDirection(floor(gl_FragCoord.xy) + (vec2(i % 4, i / 4) + 0.5) / 4);
    colour += textureLod(flatMap, vec2(atan(d.z, d.x) / (2 * PI) + 0.5, acos(d.y) / PI), 0) / 16;
  }
}

#elif defined PREFILTER
void main() {
  vec3 n = faceDirection(gl_FragCoord.xy);
  vec3 tangent = normalize(cross(abs(n.y) < 0.99 ? vec3(0, 1, 0) : vec3(1, 0, 0), n));
  mat3 frame = mat3(tangent, cross(n, tangent), n);
  vec4 sum = vec4(0);
  for (int i = 0; i < count; i++) {
    vec3 l = reflect(vec3(0, 0, -1), halfVector(i, roughness * roughness));
    sum += vec4(textureLod(cubeMap, frame * l, 0).rgb, 1) * max(l.z, 0);
  }
  colour = sum / sum.a;
}

#elif defined TABLE
void main() {
  vec2 at = gl_FragCoord.xy / size;
  float nv = at.x, alpha = at.y * at.y, k = alpha / 2;
  vec3 v = vec3(sqrt(1 - nv * nv), 0, nv);
  vec2 sum = vec2(0);
  for (int i = 0; i < count; i++) {
    vec3 h = halfVector(i, alpha);
    float vh = max(dot(v, h), 0), nl = max(reflect(-v, h).z, 0);
    float g = nv / mix(nv, 1, k) * nl / mix(nl, 1, k), grazing = pow(max(1 - vh, 0), 5);
    sum += vec2(1 - grazing, grazing) * g * vh / (h.z * nv);
  }
  colour = vec4(sum / count, 0, 1);
}

#elif defined SHADE
in vec3 normal;
uniform vec3 base, harmonics[9];
uniform float metallic;

void main() {
  vec3 n = normalize(normal), v = vec3(0, 0, 1);
  float alpha = roughness * roughness, level = log2(size) - 2 + 1.2 * log2(max(roughness, 0.001));
  vec3 peak = mix(n, reflect(-v, n), (1 - alpha) * (sqrt(1 - alpha) + alpha));
  vec2 ab = textureLod(flatMap, vec2(dot(n, v), roughness), 0).rg;
  vec3 f0 = mix(vec3(0.04), base, metallic);
  vec3 specular = textureLod(cubeMap, peak, level).rgb * (f0 * ab.x + min(50 * f0.g, 1) * ab.y);
  float basis[9] = float[](1, n.y, n.z, n.x, n.x * n.y, n.y * n.z, 3 * n.z * n.z - 1, n.x * n.z, n.x * n.x - n.y * n.y);
  vec3 irradiance = vec3(0);
  for (int i = 0; i < 9; i++) irradiance += harmonics[i] * basis[i];
  colour = vec4(specular + base * (1 - metallic) * max(irradiance, 0), 1);
}
#endif
#endif
