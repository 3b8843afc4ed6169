// The forms that each fault takes in a home-made renderer.
import { GL, choices } from './designs.js';

const form = (detail, settings, accept) => ({ detail, settings, accept });
const each = (key, detail, ...values) => values.map(value => form(`${detail} ${value}`, { [key]: value }));
const when = (possible, ...forms) => (possible ? forms.flat() : []);

const roughness = (...glsl) => each('ROUGHNESS', 'before all use, roughness becomes', ...glsl);
const readAt = (...glsl) => each('READ_ROUGHNESS', 'the level is chosen for roughness', ...glsl);
const level = (...glsl) => each('LEVEL', 'the level is', ...glsl);
const lookups = (...glsl) => each('DIRECTION', 'lighting is looked up at', ...glsl);
const projected = (...glsl) => each('BAKE_DIRECTION', 'before the bake, the panorama is read at', ...glsl);
const tones = (...glsl) => each('TONE', 'the tone curve is', ...glsl);

// See reload in plain.c for the notation. The faces are +X -X +Y -Y +Z -Z.
const swaps = {
  '+X and -X are swapped': '1.0.2.3.4.5.', '+Y and -Y are swapped': '0.1.3.2.4.5.',
  '+Z and -Z are swapped': '0.1.2.3.5.4.', '+X and +Z are swapped': '4.1.2.3.0.5.',
  '-X and -Z are swapped': '0.5.2.3.4.1.',
};
const flips = {
  'all faces are upside down': '0f1f2f3f4f5f', '+Z is upside down': '0.1.2.3.4f5.',
  '+Y and -Y are turned by a half': '0.1.2h3h4.5.', 'all faces are mirrored': '0m1m2m3m4m5m',
  '+Y is turned by a quarter': '0.1.2q3.4.5.', 'the four sides are upside down': '0f1f2.3.4f5f',
  '-X is mirrored': '0.1m2.3.4.5.', 'all faces are turned by a half': '0h1h2h3h4h5h',
  '+X is upside down': '0f1.2.3.4.5.',
};

function faces(ways, cube) {
  const before = ([detail, how]) => form(`${detail} in the sky that is baked`, { BAKE_SOURCE_FACES: how });
  const after = ([detail, how]) =>
    form(`${detail} in the baked cubes`, { BAKE_RADIANCE_FACES: how, BAKE_IRRADIANCE_FACES: how });
  const list = Object.entries(ways);
  const alternating = (even, odd) => list.map((way, i) => (cube && i % 2 ? odd : even)(way));
  return [...alternating(before, after), ...when(cube, alternating(after, before))];
}

// The mappings are arithmetic that JavaScript and GLSL read alike.
function levelOf(design, r) {
  const mapping = new Function('r', 'LAST', `const { sqrt, log2, max } = Math; return ${design.BAKE_MAPPING};`);
  return mapping(r, design.BAKE_LEVELS - 1);
}

// faults returns the forms that a design's settings allow, by name.
export function faults(design) {
  const cube = design.BAKE_LAYOUT === choices.CUBE;
  const table = design.DFG === 'fromTable';
  const floats = !design.BAKE_RGBM;
  const ownIrradiance = design.IRRADIANCE !== 'fromLastLevel';
  const clamps = [2, 1, 3].filter(lod => lod > levelOf(design, 0.15)); // a lower one leaves only mirrors
  const overflow = times => each('BAKE_OVERFLOW', "the panorama's peak overflows half floats by a factor of", times);
  const holes = count => each('BAKE_NAN_TEXELS', 'texels of the panorama that are NaN:', count);
  return {
    'max-lod-zero': [
      form('TEXTURE_MAX_LOD is 0', { MAX_LOD: 0 }), form('the min filter is LINEAR', { MIN_FILTER: GL.LINEAR }),
      form('TEXTURE_MAX_LEVEL is 0', { MAX_LEVEL: 0 }), ...level('0.0'),
    ],
    'max-lod-low': [
      ...each('MAX_LOD', 'TEXTURE_MAX_LOD is', ...clamps), ...roughness('min(r, 0.5)'),
      ...each('MAX_LEVEL', 'TEXTURE_MAX_LEVEL is', clamps[0]), ...readAt('min(r, 0.35)'),
    ],
    'roughness-mip-too-sharp': [
      ...roughness('r * r'), ...level('lod * 0.5'), ...readAt('r * r'), ...level('lod - 1.0'), ...readAt('r * sqrt(r)'),
    ],
    'roughness-mip-too-blurry': [
      ...roughness('sqrt(r)'), ...level('lod * 1.75', 'lod + 1.0'), ...readAt('sqrt(r)', 'r * (2.0 - r)'),
    ],
    'mip-nearest': [
      form('the min filter is LINEAR_MIPMAP_NEAREST', { MIN_FILTER: GL.LINEAR_MIPMAP_NEAREST }),
      ...level('floor(lod + 0.5)'),
    ],
    'mips-unfilled': [1, 1, 3].map(n => form(`the levels from ${n} on are left black`, { BAKE_FILLED_LEVELS: n })),
    'mips-not-prefiltered': [
      form('glGenerateMipmap makes the levels', { BAKE_FILLED_LEVELS: 1, BAKE_GENERATE_MIPMAP: 1 }),
    ],
    'gamma-mips': [form('the levels are filtered on values encoded with gamma 2.2', { BAKE_GAMMA: 2.2 })],
    'roughness-inverted': [...roughness('1.0 - r'), ...readAt('1.0 - r')],
    'metallic-roughness-swapped': [form('metallic and roughness are swapped', { ROUGHNESS: 'm', METALLIC: 'r' })],
    'metallic-missing': [form('metallic is always 0', { METALLIC: '0.0' })],
    'srgb-on-data': [
      form('metallic and roughness are decoded', { ROUGHNESS: 'decode(vec3(r)).x', METALLIC: 'decode(vec3(m)).x' }),
    ],
    'srgb-decode-missing': each('BASE_COLOR', 'the base colour is', 'srgb'),
    'srgb-decode-twice': each('BASE_COLOR', 'the base colour is', 'decode(decode(srgb))', 'decode(fromSRGB(srgb))'),
    'srgb-encode-missing': [form('the output is not encoded', { OUTPUT: 'c' })],
    'srgb-encode-twice': each('OUTPUT', 'the output is', 'toSRGB(encode(c))', 'encode(encode(c))'),
    'env-flipped-y': [...projected('d * vec3(1, -1, 1)'), ...lookups('d * vec3(1, -1, 1)')],
    'env-mirrored': lookups('d * vec3(-1, 1, 1)', 'd * vec3(1, 1, -1)'),
    'env-rotated': lookups(...[90, 180, -90, 40, -15, 135, 10].map(degrees => `turned(d, ${degrees}.0)`)),
    'env-clamped-ldr': each('BAKE_CEILING', 'before the bake, the panorama is clamped to', 1),
    'cube-faces-swapped': faces(swaps, cube),
    'cube-face-flipped': faces(flips, cube),
    'cube-seams': when(cube, form('seamless cube filtering is off', { SEAMLESS: 0 })),
    'exposure': each('EXPOSURE', 'all light is scaled by', 2, 0.7, 3.1416, 0.5, 1.3, 0.3183, 1.5),
    'tone-mapped': when(design.TONE === 'c', tones(
      'godotFilmic(c, 1.0)', 'logFilmic(c)', 'uchimura(c)', 'lottes(c)', 'reinhardOnLuminance(c)', 'narkowicz(c)',
      'reinhardExtended(c, 4.0)', 'godotFilmic(c, 6.0)', 'reinhard(c)', 'uncharted(c)', '1.0 - exp(-c)')),
    'diffuse-missing': [form('the diffuse term is left out', { DIFFUSE_GAIN: 0 })],
    'diffuse-gain': each('DIFFUSE_GAIN', 'the diffuse term is scaled by', 'PI', '1.0 / PI', 0.5, 'PI', '1.0 / PI', 2),
    'specular-missing': [
      form('the specular term is left out', { SPECULAR_GAIN: 0 }),
      ...when(table, form('the DFG table is not bound', { TABLE_BOUND: 0 })),
      ...when(ownIrradiance, form('the prefiltered map is not bound', { RADIANCE_BOUND: 0 })),
    ],
    'specular-level': [
      form("a dielectric's F0 is 0", { F0: 0 }, ['specular-missing']),
      ...each('F0', "a dielectric's F0 is", 0.08, 0.16, 0.5),
    ],
    'fresnel-missing': ['f0 * (dfg.x + dfg.y)', 'f0']
      .map(SINGLE => form(`F is F0 at all angles, and the reflectance ${SINGLE}`,
        { SINGLE, KD: design.KD.replace('fresnel', 'f0') })),
    'dfg-transposed': each('DFG_ARGUMENTS', 'the DFG term is read at', 'r, nv'),
    'dfg-flipped': when(table, each('DFG_ARGUMENTS', 'the DFG table is read at', 'nv, 1.0 - r')),
    'dfg-wrapped': when(table, form('the DFG table is sampled with REPEAT', { TABLE_WRAP: GL.REPEAT })),
    'dfg-8bit': when(table, form('the DFG table is stored in 8 bits', { BAKE_TABLE_FORMAT: GL.RGBA8 })),
    'normals-unnormalized': each('NORMAL_LENGTH', 'normals have the length', 0.45, 2.222, 0.8, 1.3, 0.6),
    'reflection-reversed': each('REFLECTED', 'the reflection is', 'reflect(v, n)'),
    'rgbm-undecoded': when(!floats, each('TEXEL', 'an RGBM texel is read as', 'texel.rgb', 'decode(texel.rgb)')),
    'non-finite': when(floats && ownIrradiance, overflow(1.1), holes(1), overflow(2), holes(3)),
    'flipped-y': [form('the rows are not reversed after glReadPixels', { TOP_ROW_FIRST: 0 })],
    'channels-swapped': [
      form('the picture is read back as BGR', { READ_FORMAT: GL.BGR }),
      ...each('BASE_CHANNELS', "the base colour's channels are", 'bgr'),
    ],
  };
}

export const harmless = design => ({
  'coarse-mesh': form('32x16 spheres', { SEGMENTS: 32 }),
  'fine-mesh': form('128x64 spheres', { SEGMENTS: 128 }),
  [design.MSAA ? 'no-msaa' : 'msaa']: form(`MSAA ${design.MSAA ? 'off' : 'on'}`, { MSAA: 1 - design.MSAA }),
  'dither': form('dithering on', { DITHER: 1 }),
});
