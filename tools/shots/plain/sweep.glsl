// Draws the standard sweep. The names in capitals are settings, and most are expressions of the variables near them.
#if !FRAGMENT
out vec3 position, normal;
flat out vec2 material;

void place() {
  const ivec2 corners[] = ivec2[](ivec2(0, 0), ivec2(0, 1), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(1, 0));
  int quad = gl_VertexID / 6, column = gl_InstanceID % 9, row = gl_InstanceID / 9;
  ivec2 corner = ivec2(quad % SEGMENTS, quad / SEGMENTS) + corners[gl_VertexID % 6];
  normal = fromEquirect(vec2(corner.x % SEGMENTS, 2 * corner.y) / float(SEGMENTS));
  position = vec3(column - 4, 1 - row, 0) + 0.45 * normal;
  material = vec2(float(column) / 8.0, 1.0 - float(row) / 2.0);
  gl_Position = vec4(position.xy / vec2(4.5, 1.5), 0, PERSPECTIVE == 1 ? 1.0 - position.z / float(EYE) : 1.0);
}
#else
in vec3 position, normal;
flat in vec2 material;

vec3 radianceAt(vec3 d, float lod) {
  d = normalize(DIRECTION);
#if BAKE_LAYOUT == CUBE
  vec4 texel = textureLod(radiance, d, lod);
#else
  vec4 texel = textureLod(radiance, BAKE_LAYOUT == EQUIRECT ? toEquirect(d) : toOctahedral(d), lod);
#endif
  return TEXEL;
}

vec3 fromLastLevel(vec3 d) { return radianceAt(d, LAST); }

vec3 fromIrradianceCube(vec3 d) { return textureLod(irradiance, DIRECTION, 0.0).rgb; }

vec3 fromHarmonics(vec3 d) {
  vec3 sum = vec3(0);
  for (int i = 0; i < 9; i++) sum += texelFetch(harmonics, ivec2(i, 0), 0).rgb * harmonic(i, DIRECTION);
  return max(sum, 0.0);
}

// These give the scale and the bias of F0.
vec2 fromTable(float nv, float r) { return textureLod(table, vec2(nv, r), 0.0).rg; }

// Karis 2014.
vec2 mobileFit(float nv, float r) {
  vec4 k = r * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
  return vec2(-1.04, 1.04) * (min(k.x * k.x, exp2(-9.28 * nv)) * k.x + k.y) + k.zw;
}

// Narkowicz 2014.
vec2 polynomialFit(float nv, float r) {
  float g = 1.0 - sqrt(r);
  float bias = clamp(min(g * (1.895 * g - 0.1688), 0.9903 + nv * (nv * (8.404 - 5.069 * nv) - 4.853)), 0.0, 1.0);
  float total = 0.6045 + g * (1.699 + 1.404 * nv + g * (2.661 * g - 3.603)) + nv * (0.1939 * nv - 0.5228);
  return vec2(clamp(total, 0.0, 1.0) - bias, bias);
}

vec3 displayed(vec3 light) {
  vec3 c = light * float(EXPOSURE);
  c = TONE;
  c = OUTPUT;
  float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))); // Jimenez 2014
  return c + float(DITHER) * (noise - 0.5) / 255.0;
}

void shade() {
  vec3 srgb = vec3(0xE0, 0xB0, 0x80) / 255.0, base = BASE_COLOR.BASE_CHANNELS;
  float r = material.x, m = material.y;
  vec2 given = vec2(ROUGHNESS, METALLIC);
  r = given.x;
  m = given.y;
  vec3 n = normalize(normal) * float(NORMAL_LENGTH), v = normalize(vec3(0, 0, EYE) - position);
  float nv = clamp(dot(n, v), 1e-4, 1.0), a = r * r;
  vec3 reflected = mix(REFLECTED, n, BEND);
  float lod = levelOf(READ_ROUGHNESS);
  vec3 mirrored = radianceAt(reflected, LEVEL), ambient = IRRADIANCE(n);

  vec3 f0 = mix(vec3(F0), base, m);
  vec3 fresnel = f0 + (max(vec3(1.0 - r), f0) - f0) * pow(1.0 - nv, 5.0); // Lagarde 2011
  vec2 dfg = DFG(DFG_ARGUMENTS);
  vec3 single = SINGLE, multiple = vec3(0);
  float albedo = max(dfg.x + dfg.y, 1e-3);
  if (SCATTERING == SCALED) single *= 1.0 + f0 * (1.0 / albedo - 1.0); // Turquin 2019
  if (SCATTERING == ADDED) { // Fdez-Aguera 2019
    vec3 average = f0 + (1.0 - f0) / 21.0;
    multiple = single * average * (1.0 - albedo) / (1.0 - average * (1.0 - albedo));
  }
  vec3 specular = single * mirrored + multiple * ambient;
  vec3 diffuse = (KD) * (1.0 - m) * base * ambient;
  vec3 light = specular * float(SPECULAR_GAIN) + diffuse * float(DIFFUSE_GAIN);
  color = vec4(FLOAT_FRAME == 1 ? light : displayed(light), 1);
}

void present() { color = vec4(displayed(texture(frame, uv).rgb), 1); }
#endif
