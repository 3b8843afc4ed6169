// Which shots make a set. A shot is a healthy one with some settings changed; the engines' modules read them.
const healthy = { segments: 64, msaa: true, decodes: 1, encodes: 1, turn: 0, gain: 1 };

export const engines = {
  three: {
    package: 'three', healthy: 'MeshStandardMaterial, PMREM', mips: true, dithers: true,
    tones: ['ACESFilmic', 'AgX', 'Neutral', 'Reinhard', 'Cineon'].map(name => `${name}ToneMapping`),
  },
  babylon: {
    package: 'babylonjs', healthy: 'PBRMaterial, HDRCubeTexture of 128 prefiltered on load, exact sRGB', mips: true, dithers: true,
    tones: ['ACES', 'STANDARD', 'KHR_PBR_NEUTRAL'].map(name => `TONEMAPPING_${name}`),
  },
  playcanvas: {
    package: 'playcanvas', healthy: 'StandardMaterial, the default atlas',
    tones: ['ACES', 'FILMIC', 'NEUTRAL', 'HEJL', 'ACES2', 'AGX', 'AGX_PUNCHY'].map(name => `TONEMAP_${name}`),
  },
  filament: {
    package: 'filament', healthy: "gltfio's ubershader, cmgen's cube of 256 and harmonics, always dithered", mips: true, cmgen: true,
    tones: ['ACES_LEGACY', 'FILMIC', 'ACES'],
  },
};

const change = (detail, settings, variant) => ({ detail, settings, variant });
const roughness = glsl => change(`shader: the level is chosen for roughness ${glsl}`, { roughness: glsl });
const level = glsl => change(`shader: the level is ${glsl}`, { level: glsl });
const sampler = (name, value) => change(`${name}=${value} on the prefiltered cube at draw time`, { sampler: { [name]: value } });
const scaled = axes => change(`lookup directions are multiplied by (${axes})`, { axes });

// Each fault has several forms, and sets take turns with them.
const faults = engine => ({
  'max-lod-zero': [engine.mips ? sampler('TEXTURE_MAX_LOD', 0) : level('0.0')],
  'roughness-mip-too-sharp': [roughness('r * r'), level('lod * 0.5'), roughness('1.0 - sqrt(max(0.0, 1.0 - r))'), level('lod - 1.0'), roughness('r * sqrt(r)')],
  'roughness-mip-too-blurry': [level('lod + 1.0'), roughness('sqrt(r)'), level('lod * 1.5'), level('lod + 2.0'), roughness('r * (2.0 - r)')],
  'mip-nearest': [engine.mips ? sampler('TEXTURE_MIN_FILTER', 'LINEAR_MIPMAP_NEAREST') : level('floor(lod + 0.5)')],
  'srgb-decode-missing': [change('the sRGB base colour is used as if it were linear', { decodes: 0 })],
  'srgb-decode-twice': [change('the base colour is decoded twice', { decodes: 2 })],
  'srgb-encode-missing': [change("the engine's output encoding is off", { encodes: 0 })],
  'srgb-encode-twice': [change('shader: the output is encoded once more', { encodes: 2 })],
  'env-flipped-y': [scaled([1, -1, 1])],
  'env-mirrored': [scaled([-1, 1, 1]), scaled([1, 1, -1])],
  'env-rotated': [90, -90, 180, 45, 30].map(turn => change(`the environment turns ${turn} degrees about +Y, right-handed`, { turn })),
  'env-clamped-ldr': [change('the panorama is clamped to 1 before prefiltering', { clamped: true })],
  'exposure': [0.5, 1.25, 0.7, 2, 0.85, 1.5].map(gain => change(`all light is scaled by ${gain}`, { gain })),
  'tone-mapped': engine.tones.map(tone => change(`the tone curve is ${tone}`, { tone })),
  'diffuse-missing': [change('the irradiance term is zero', { noDiffuse: true })],
});

const pairs = [
  ['max-lod-zero', 'srgb-encode-missing'], ['roughness-mip-too-sharp', 'exposure'], ['env-rotated', 'tone-mapped'],
  ['srgb-decode-missing', 'env-flipped-y'], ['max-lod-zero', 'env-mirrored'], ['roughness-mip-too-blurry', 'srgb-decode-twice'],
  ['env-clamped-ldr', 'env-rotated'], ['diffuse-missing', 'exposure'], ['max-lod-zero', 'tone-mapped'],
  ['roughness-mip-too-sharp', 'env-rotated'], ['srgb-decode-missing', 'srgb-encode-missing'], ['roughness-mip-too-blurry', 'env-mirrored'],
  ['max-lod-zero', 'exposure'], ['srgb-encode-twice', 'env-flipped-y'], ['roughness-mip-too-sharp', 'srgb-decode-missing'],
  ['env-mirrored', 'exposure'], ['diffuse-missing', 'env-rotated'],
];

const harmless = engine => [
  change('32x16 spheres', { segments: 32 }, 'coarse-mesh'),
  change('128x64 spheres', { segments: 128 }, 'fine-mesh'),
  change('MSAA off', { msaa: false }, 'no-msaa'),
  change("the engine's FXAA, MSAA off", { fxaa: true, msaa: false }, 'fxaa'),
  change("the engine's FXAA, MSAA on", { fxaa: true }, 'fxaa-msaa'),
  ...(engine.dithers ? [change('dithering on', { dither: true }, 'dither')] : []),
];

// Only three.js draws these.
const framings = [
  change('1728x576', { size: [1728, 576] }, 'large'),
  change('576x192', { size: [576, 192] }, 'small'),
  change('1280x720, with margins above and below the grid', { size: [1280, 720] }, 'letterbox'),
  change('1280x720, with margins all round cells of 120 pixels', { size: [1280, 720], cell: 120 }, 'margins'),
  change('a white background', { background: 'white' }, 'white'),
  change('a grey background', { background: 'grey' }, 'grey'),
  change('the sky behind', { sky: true }, 'sky'),
  change('1280x720, with the sky behind cells of 110 pixels', { size: [1280, 720], cell: 110, sky: true }, 'sky-margins'),
];

function shot(faults, ...changes) {
  const variants = changes.map(c => c.variant).filter(Boolean);
  return {
    name: [faults.join('+') || 'healthy', ...variants].join('.'),
    faults,
    detail: changes.map(c => c.detail).join('; and '),
    settings: Object.assign({ ...healthy }, ...changes.map(c => c.settings)),
  };
}

// plan returns the shots of a set, the healthy one first. Its number chooses the faults' forms and the pairs.
export function plan(engineName, number, withFramings) {
  const engine = engines[engineName];
  const forms = faults(engine);
  const nth = (list, n) => list[n % list.length];
  return [
    shot([], change(`${engine.healthy}, MSAA, 64x32 spheres`)),
    ...Object.keys(forms).map(name => shot([name], nth(forms[name], number))),
    ...forms['tone-mapped'].filter(form => form !== nth(forms['tone-mapped'], number))
      .map(form => shot(['tone-mapped'], { ...form, variant: form.settings.tone.replace(/^TONEMAP[A-Z]*_|ToneMapping$/, '').toLowerCase() })),
    ...[0, 1, 2, 3].map(i => nth(pairs, 4 * number + i)).map(pair => shot(pair, ...pair.map(name => nth(forms[name], number + 1)))),
    ...harmless(engine).map(variant => shot([], variant)),
    ...(withFramings && engineName === 'three' ? framings : []).flatMap((framing, i) => {
      const name = nth(['max-lod-zero', 'env-rotated', 'roughness-mip-too-sharp', 'srgb-decode-missing'], i + number);
      return [shot([], framing), shot([name], nth(forms[name], number), framing)];
    }),
  ];
}
