// The scenes. Each has a textured setting, an object, a bumpy thing, a wire and a glow.
import * as THREE from 'three';

function seeded(state) {
  return () => (state = (state * 16807) % 2147483647) / 2147483647;
}

// Patterns give a colour for a texel of 256 x 256, and a random number.
const patterns = {
  bricks: (x, y, r) => (y % 32 < 3 || (x + (y & 32)) % 64 < 3 ? [190, 185, 170] : [140 + 50 * r, 70 + 30 * r, 55]),
  planks: (x, y, r) => [150, 105, 60].map((c) => c * (x % 43 < 2 ? 0.4 : 0.8 + 0.12 * Math.sin(x + y / 19) + 0.2 * r)),
  grass: (x, y, r) => [50 + 50 * r, 95 + 70 * r + 18 * Math.sin(x / 5.1) * Math.sin(y / 3.7), 40],
  checks: (x, y, r) => ((x ^ y) & 32 ? [215, 210, 200] : [50, 60, 85]).map((c) => c + 14 * r),
  bumps: (x, y) => [128 + 70 * Math.sin(x / 5), 128 + 70 * Math.sin(y / 5), 225],
};

const settings = {
  room: { size: [640, 360], floor: 'planks', wall: 'bricks', sky: 0x202028, eye: [2, 1.7, 6], font: '13px serif' },
  field: { size: [480, 320], floor: 'grass', sky: 0x9cc4e8, eye: [-1, 1.2, 7], font: '11px sans-serif', paper: true },
  court: { size: [800, 450], floor: 'checks', sky: 0xe8c8a0, eye: [3, 2.2, 7], font: '14px monospace' },
  yard: { size: [512, 512], floor: 'bricks', wall: 'planks', sky: 0x405070, eye: [-3, 1.5, 6], font: '12px sans-serif' },
};

function textureOf(pattern, repeat, v) {
  const random = seeded(7), data = new Uint8ClampedArray(4 * 256 * 256);
  for (let i = 0; i < 256 * 256; i++) data.set([...patterns[pattern](i % 256, i >> 8, random()), 255], 4 * i);
  const texture = new THREE.DataTexture(new Uint8Array(data.buffer), 256, 256);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.repeat.set(...repeat);
  texture.colorSpace = pattern === 'bumps' ? THREE.NoColorSpace : THREE.SRGBColorSpace;
  texture.magFilter = v.nearest ? THREE.NearestFilter : THREE.LinearFilter;
  texture.minFilter = v.nearest ? THREE.NearestMipmapNearestFilter : THREE.LinearMipmapLinearFilter;
  if (!v.mips) texture.minFilter = THREE.LinearFilter;
  return Object.assign(texture, { generateMipmaps: v.mips, anisotropy: v.anisotropy, needsUpdate: true });
}

function materialOf(options, v) {
  const material = new THREE.MeshStandardMaterial({ roughness: 0.7, dithering: v.dither, ...options });
  const lookup = THREE.ShaderChunk.map_fragment.replace('vMapUv )', `vMapUv, ${v.bias.toFixed(1)} )`);
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace('#include <map_fragment>', lookup);
  };
  material.customProgramCacheKey = () => String(v.bias);
  return material;
}

function glowOf(v) {
  const data = new Uint8Array(4 * 64 * 64);
  for (let i = 0; i < 64 * 64; i++) {
    const alpha = Math.max(0, 1 - Math.hypot(i % 64 - 31.5, (i >> 6) - 31.5) / 32);
    data.set([255, 230, 170].map((c) => (v.twice ? c * alpha : c)).concat(255 * alpha), 4 * i);
  }
  const map = Object.assign(new THREE.DataTexture(data, 64, 64), { magFilter: THREE.LinearFilter, needsUpdate: true });
  return new THREE.Sprite(new THREE.SpriteMaterial({ map }));
}

// build returns a scene under a variant, with its camera and its settings.
export function build(name, v) {
  const setting = settings[name], scene = new THREE.Scene(), world = new THREE.Group();
  const add = (label, geometry, options, ...position) => {
    const mesh = new THREE.Mesh(geometry, materialOf(options, v));
    mesh.position.set(...position);
    world.add(Object.assign(mesh, { name: label, castShadow: label !== 'wire', receiveShadow: true }));
  };
  const ground = new THREE.PlaneGeometry(60, 60).rotateX(-Math.PI / 2);
  add('floor', ground, { map: textureOf(setting.floor, [16, 16], v) }, 0, 0, 0);
  if (setting.wall) add('wall', new THREE.PlaneGeometry(24, 3), { map: textureOf(setting.wall, [8, 1], v) }, 0, 1.5, -4);
  add('object', new THREE.TorusKnotGeometry(0.45, 0.15, 96, 12), { color: 0x3070c0, roughness: 0.3 }, -1.6, 0.9, 0);
  const bumpy = { normalMap: textureOf('bumps', [2, 1], v), normalScale: new THREE.Vector2(0.4, 0.4 * v.green) };
  add('ball', new THREE.SphereGeometry(0.7, 48, 24), { color: 0xc09040, roughness: 0.4, ...bumpy }, 1.3, 0.7, 0.5);
  add('wire', new THREE.CylinderGeometry(0.008, 0.008, 7).rotateZ(1.5), { color: 0x101010 }, 0, 2.2, -1);
  const glow = glowOf(v);
  glow.position.set(0, 1.5, 1);
  const sun = Object.assign(new THREE.DirectionalLight(0xfff4e0, 2.2), { castShadow: true });
  sun.position.set(3, 6, 4);
  scene.add(Object.assign(world.add(glow), { name: 'world' }), sun, new THREE.HemisphereLight(0xc0d0ff, 0x403020, 1));
  scene.background = new THREE.Color(setting.sky);
  if (v.hide) scene.getObjectByName(v.hide).visible = false;

  const [width, height] = setting.size, camera = new THREE.PerspectiveCamera(45, width / height, 0.1, 100);
  camera.position.set(...setting.eye).addScalar(v.epsilon);
  camera.lookAt(0, 0.9, 0);
  camera.zoom = v.zoom;
  camera.setViewOffset(width, height, ...v.offset, width, height);
  return { scene, camera, setting };
}
