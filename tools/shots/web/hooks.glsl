// What the faults' expressions use, besides ../plain/tones.glsl.
const vec3 srgb = vec3(0xE0, 0xB0, 0x80) / 255.0;

vec3 turned(vec3 d, float degrees) {
  float c = cos(radians(degrees)), s = sin(radians(degrees));
  return vec3(c * d.x - s * d.z, d.y, s * d.x + c * d.z);
}

// The axes s, t and outwards of one of OpenGL's cube faces.
mat3 faceAxes(int face) {
  vec3 outwards = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 == 0 ? 1.0 : -1.0);
  vec3 t = face / 2 == 1 ? vec3(0, 0, outwards.y) : vec3(0, -1, 0);
  return mat3(cross(outwards, t), t, outwards);
}

// misfiled addresses the wrong face, or the right one flipped (1), mirrored (2), or turned by a half or a quarter.
vec3 misfiled(vec3 d, int from[6], int move[6]) {
  vec3 size = abs(d);
  int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  int face = 2 * axis + int(d[axis] < 0.0);
  vec3 p = d * faceAxes(face);
  vec2 moved[5] = vec2[](p.xy, vec2(p.x, -p.y), vec2(-p.x, p.y), -p.xy, vec2(-p.y, p.x));
  return faceAxes(from[face]) * vec3(moved[move[face]], p.z);
}
