// Transfer functions, and tone curves from linear light to linear light.
vec3 fromSRGB(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }
vec3 toSRGB(vec3 c) { return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308))); }
vec3 decode(vec3 c) { return EXACT_SRGB == 1 ? fromSRGB(c) : pow(c, vec3(2.2)); }
vec3 encode(vec3 c) { return EXACT_SRGB == 1 ? toSRGB(c) : pow(c, vec3(1.0 / 2.2)); }

vec3 reinhard(vec3 c) { return c / (1.0 + c); }
vec3 reinhardOnLuminance(vec3 c) { return c / (1.0 + dot(c, vec3(0.2126, 0.7152, 0.0722))); }
vec3 reinhardExtended(vec3 c, float white) { return reinhard(c) * (1.0 + c / (white * white)); }
vec3 narkowicz(vec3 c) { return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14); }

vec3 hable(vec3 c, float shoulder, float slope, float toe) {
  return (c * (shoulder * c + 0.1 * slope) + 0.2 * toe) / (c * (shoulder * c + slope) + 0.06) - toe / 0.3;
}

vec3 uncharted(vec3 c) { return hable(2.0 * c, 0.15, 0.5, 0.02) / hable(vec3(11.2), 0.15, 0.5, 0.02); }
vec3 godotFilmic(vec3 c, float white) { return hable(c, 0.88, 0.6, 0.01) / hable(vec3(white), 0.88, 0.6, 0.01); }

// A sigmoid of stops, in the manner of Blender's Filmic: middle grey shows as 0.5, and 1 as 0.8.
vec3 logFilmic(vec3 c) { return decode(1.0 / (1.0 + exp(-0.56 * log2(max(c, 1e-9) / 0.18)))); }

// Uchimura 2017: a toe, a straight part from 0.22 to 0.532, and a shoulder.
vec3 uchimura(vec3 c) {
  vec3 low = mix(0.22 * pow(c / 0.22, vec3(1.33)), c, smoothstep(0.0, 0.22, c));
  return mix(low, 1.0 - 0.468 * exp((0.532 - c) / 0.468), step(0.532, c));
}

// Lottes 2016, through (0.18, 0.267) and (8, 1).
vec3 lottes(vec3 c) {
  const float contrast = 1.6, shoulder = 0.977;
  vec2 x = pow(vec2(0.18, 8.0), vec2(contrast)), denominator = x / vec2(0.267, 1.0), xd = pow(x, vec2(shoulder));
  float b = (denominator.y - denominator.x) / (xd.y - xd.x);
  return pow(c, vec3(contrast)) / (b * (pow(c, vec3(contrast * shoulder)) - xd.x) + denominator.x);
}
