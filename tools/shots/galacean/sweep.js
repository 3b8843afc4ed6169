// Runs in the page, and draws one job at a time with Galacean.
import { editShaders } from '../gl.js';
import { eye, load, radius } from '../sweep.js';

const ownTurn = 180;

await load('/node_modules/@galacean/engine/dist/browser.js');
const G = window.Galacean;
// The baker on npm is older than sRGB textures. Its makers' later source asks for linear ones, as this does.
window.Galacean = {
  ...G,
  TextureCube: function (engine, size, format, mipmap) {
    return new G.TextureCube(engine, size, format, mipmap, false);
  },
};
await load('/node_modules/@galacean/tools-baker/dist/browser.js');
const { IBLBaker, SphericalHarmonics3Baker, BakerResolution, DecodeMode } = window['@galacean/toolsBaker'];

const canvas = document.querySelector('canvas');
const engine = await G.WebGLEngine.create({ canvas, graphicDeviceOptions: { preserveDrawingBuffer: true } });
const lights = new Map();

async function loadLight(panorama) {
  const url = `/sky${lights.size}.hdr?file=${encodeURIComponent(panorama)}`;
  const source = await engine.resourceManager.load({ url, type: G.AssetType.HDR, timeout: Infinity });
  const harmonics = new G.SphericalHarmonics3();
  await SphericalHarmonics3Baker.fromTextureCube(source, harmonics, DecodeMode.RGBM);
  source.filterMode = G.TextureFilterMode.Trilinear;
  return { source, harmonics };
}

function addCamera(stage, job) {
  const entity = stage.createChild();
  entity.transform.setPosition(0, 0, eye.z);
  Object.assign(entity.addComponent(G.Camera), {
    isOrthographic: true, orthographicSize: 1.5, nearClipPlane: eye.near, farClipPlane: eye.far,
    msaaSamples: job.antialias ? G.MSAASamples.FourX : G.MSAASamples.None,
    enableHDR: Boolean(job.tone), enablePostProcess: Boolean(job.tone),
  });
  if (job.tone) {
    const curve = stage.addComponent(G.PostProcess).addEffect(G.TonemappingEffect);
    curve.mode.value = { aces: G.TonemappingMode.ACES, neutral: G.TonemappingMode.Neutral }[job.tone];
  }
}

function addSpheres(stage, job) {
  const mesh = G.PrimitiveMesh.createSphere(engine, radius, job.segments);
  const ior = (1 + Math.sqrt(job.f0)) / (1 - Math.sqrt(job.f0));
  for (const { x, y, roughness, metallic } of job.cells) {
    const ball = stage.createChild();
    ball.transform.setPosition(x, y, 0);
    const renderer = Object.assign(ball.addComponent(G.MeshRenderer), { mesh });
    const baseColor = new G.Color(...job.color, 1);
    renderer.setMaterial(Object.assign(new G.PBRMaterial(engine), { baseColor, roughness, metallic, ior }));
  }
}

export async function shoot(job) {
  if (!lights.has(job.panorama)) lights.set(job.panorama, await loadLight(job.panorama));
  const light = lights.get(job.panorama);
  if (!job.box_mips) light.baked ??= IBLBaker.fromTextureCubeMap(light.source, BakerResolution.R128, DecodeMode.RGBM);
  const scene = engine.sceneManager.activeScene;
  scene.background.solidColor.set(0, 0, 0, 1);
  Object.assign(scene.ambientLight, {
    diffuseMode: G.DiffuseMode.SphericalHarmonics, diffuseSphericalHarmonics: light.harmonics,
    specularTexture: job.box_mips ? light.source : light.baked, specularTextureDecodeRGBM: job.unpacked,
    diffuseIntensity: job.gain, specularIntensity: job.gain,
  });
  // The environment cannot turn, so the camera and the spheres turn the other way.
  const stage = scene.createRootEntity();
  stage.transform.setRotation(0, ownTurn - job.turn, 0);
  addCamera(stage, job);
  addSpheres(stage, job);
  const edits = job.edits.split('\n').filter(Boolean).map(line => line.split('\t'));
  await editShaders(edits, () => {
    engine._shaderProgramPools.length = 0; // so that every shader is compiled anew, the output's too
    engine.update();
  });
  stage.destroy();
  return canvas.toDataURL();
}
