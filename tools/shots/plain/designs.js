// Healthy home-made renderers. Each is a set of #defines for plain.c and its shaders; those named BAKE_ need a bake.
export const GL = {
  RGB: 0x1907, BGR: 0x80e0, RGBA8: 0x8058, RGBA16F: 0x881a, R11F_G11F_B10F: 0x8c3a,
  LINEAR: 0x2601, LINEAR_MIPMAP_NEAREST: 0x2701, LINEAR_MIPMAP_LINEAR: 0x2703, REPEAT: 0x2901, CLAMP_TO_EDGE: 0x812f,
};

export const choices = {
  CUBE: 0, EQUIRECT: 1, OCTAHEDRAL: 2, GGX: 0, BLINN: 1, PHONG: 2, NONE: 0, SCALED: 1, ADDED: 2,
};
const { CUBE, EQUIRECT, OCTAHEDRAL, GGX, BLINN, PHONG, NONE, SCALED, ADDED } = choices;

const usual = {
  BAKE_LAYOUT: CUBE, BAKE_SIZE: 128, BAKE_LEVELS: 5, BAKE_MAPPING: 'r * LAST', BAKE_FORMAT: GL.RGBA16F, BAKE_RGBM: 0,
  BAKE_LOBE: GGX, BAKE_SAMPLES: 'min(32.0 * exp2(level), 512.0)', BAKE_SOURCE_SIZE: 256,
  BAKE_SOURCE_LEVEL: 'byDensity + 1.0', BAKE_TABLE_SIZE: 64, BAKE_CORRELATED: 0,
  IRRADIANCE: 'fromIrradianceCube', DFG: 'fromTable', SINGLE: 'f0 * dfg.x + dfg.y', KD: '1.0', SCATTERING: NONE,
  BEND: '0.0', EXACT_SRGB: 1, TONE: 'c', FLOAT_FRAME: 0, MSAA: 1, DITHER: 0, SEGMENTS: 64, PERSPECTIVE: 0, EYE: 1000,
};

// Only faults change these.
const sound = {
  BAKE_CEILING: 60000, BAKE_OVERFLOW: 0, BAKE_NAN_TEXELS: 0, BAKE_DIRECTION: 'd',
  BAKE_GAMMA: 1, BAKE_FILLED_LEVELS: 99, BAKE_GENERATE_MIPMAP: 0, BAKE_TABLE_FORMAT: GL.RGBA16F,
  BAKE_SOURCE_FACES: 'none', BAKE_RADIANCE_FACES: 'none', BAKE_IRRADIANCE_FACES: 'none',
  MIN_FILTER: GL.LINEAR_MIPMAP_LINEAR, MAX_LOD: 1000, MAX_LEVEL: 1000, SEAMLESS: 1, RADIANCE_BOUND: 1,
  TABLE_WRAP: GL.CLAMP_TO_EDGE, TABLE_BOUND: 1, DFG_ARGUMENTS: 'nv, r', DIRECTION: 'd', TEXEL: 'loaded(texel)',
  BASE_COLOR: 'decode(srgb)', BASE_CHANNELS: 'rgb', ROUGHNESS: 'r', METALLIC: 'm', F0: 0.04, NORMAL_LENGTH: 1,
  REFLECTED: 'reflect(-v, n)', READ_ROUGHNESS: 'r', LEVEL: 'lod', SPECULAR_GAIN: 1, DIFFUSE_GAIN: 1,
  EXPOSURE: 1, OUTPUT: 'encode(c)', READ_FORMAT: GL.RGB, TOP_ROW_FIRST: 1,
};

// `declared` is what the design's user would tell regress.
const design = (detail, settings, declared) => ({ detail, declared, settings: { ...usual, ...sound, ...settings } });

export const designs = {
  tutorial: design('a cube of 128 in 5 linear levels, Schlick-GGX table, Fresnel with roughness, Reinhard, gamma 2.2', {
    SINGLE: 'fresnel * dfg.x + dfg.y', KD: '1.0 - fresnel', TONE: 'reinhard(c)', EXACT_SRGB: 0,
    BAKE_SOURCE_LEVEL: 'byDensity + 0.5', BAKE_SAMPLES: 256,
  }, ['color.tone=reinhard']),
  mobile: design("an RGBM cube of 128 in Unreal's logarithmic levels, harmonics, Karis's fit, no MSAA", {
    BAKE_LEVELS: 8, BAKE_MAPPING: 'LAST - 2.0 + 1.2 * log2(max(r, 0.001))', BAKE_FORMAT: GL.RGBA8, BAKE_RGBM: 16,
    IRRADIANCE: 'fromHarmonics', DFG: 'mobileFit', MSAA: 0,
  }),
  compensated: design("a cube of 256 in Filament's 5 levels, harmonics, scaled for lost energy, bent, perspective", {
    BAKE_SIZE: 256, BAKE_MAPPING: 'r * (2.0 - r) * LAST', BAKE_CORRELATED: 1, IRRADIANCE: 'fromHarmonics',
    SCATTERING: SCALED, KD: '1.0 - single', BEND: 'a * a', FLOAT_FRAME: 1, PERSPECTIVE: 1, EYE: 250,
  }),
  latlong: design('an equirect of 512 in 6 square-root levels, Phong, diffuse from the last, a polynomial, gamma 2.2', {
    BAKE_LAYOUT: EQUIRECT, BAKE_SIZE: 256, BAKE_LEVELS: 6, BAKE_MAPPING: 'sqrt(r) * LAST', BAKE_LOBE: PHONG,
    IRRADIANCE: 'fromLastLevel', DFG: 'polynomialFit', KD: '0.96', EXACT_SRGB: 0,
  }),
  viewer: design("a cube of 64 in 5 linear levels, samples not filtered by density, Fdez-Aguera's scattering", {
    BAKE_SIZE: 64, BAKE_SAMPLES: 2048, BAKE_SOURCE_LEVEL: 'sameSize', BAKE_CORRELATED: 1, BAKE_TABLE_SIZE: 32,
    SINGLE: 'fresnel * dfg.x + dfg.y', SCATTERING: ADDED, KD: '1.0 - single - multiple',
  }),

  // The rest are held out.
  octahedral: design('an RGBM octahedral map of 512 in 6 linear levels, harmonics, Schlick-GGX table, gamma 2.2', {
    BAKE_LAYOUT: OCTAHEDRAL, BAKE_SIZE: 512, BAKE_LEVELS: 6, BAKE_FORMAT: GL.RGBA8, BAKE_RGBM: 8, BAKE_TABLE_SIZE: 32,
    IRRADIANCE: 'fromHarmonics', KD: '1.0 - single', EXACT_SRGB: 0,
  }),
  game: design("a cube of 256 in Unity's 7 levels, Blinn, Karis's fit, Frostbite's bend, Narkowicz's ACES, no MSAA", {
    BAKE_SIZE: 256, BAKE_LEVELS: 7, BAKE_MAPPING: 'r * (1.7 - 0.7 * r) * LAST', BAKE_LOBE: BLINN,
    BAKE_FORMAT: GL.R11F_G11F_B10F, DFG: 'mobileFit', BEND: '1.0 - (1.0 - a) * (sqrt(1.0 - a) + a)', KD: '1.0 - f0',
    TONE: 'narkowicz(c)', FLOAT_FRAME: 1, MSAA: 0,
  }, ['color.tone=aces-narkowicz']),
  'full-chain': design('a cube of 512 in 10 linear levels, correlated table, Fresnel with roughness, perspective', {
    BAKE_SIZE: 512, BAKE_SOURCE_SIZE: 512, BAKE_LEVELS: 10, BAKE_SAMPLES: 'min(12.0 * exp2(level), 512.0)',
    BAKE_CORRELATED: 1, BAKE_TABLE_SIZE: 128, SINGLE: 'fresnel * dfg.x + dfg.y', KD: '1.0 - fresnel',
    FLOAT_FRAME: 1, PERSPECTIVE: 1, EYE: 150,
  }),
};
