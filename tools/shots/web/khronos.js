// Khronos's glTF sample renderer.
import { OrthographicCamera } from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { spheres } from '../engines/three.js';
import { eye } from '../sweep.js';
import { withHooks } from './hooks.js';

const dist = '/node_modules/@khronosgroup/gltf-viewer/dist';
const ownTurn = 0;

// Its bake has no options, and at full size is too slow without a GPU. This one keeps the five levels.
const smallerBake = {
  textureSize: 128, lowestMipLevel: 3, ggxSampleCount: 256, lambertianSampleCount: 256, sheenSamplCount: 1,
  lutResolution: 64,
};
let source = await (await fetch(`${dist}/gltf-viewer.module.js`)).text();
for (const [name, value] of Object.entries(smallerBake)) {
  source = source.replace(new RegExp(`(?<=this.${name} = )\\d+`), value);
}
const { GltfState, GltfView, ResourceLoader } =
  await import(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));

const lookup = /u_EnvRotation\*(n|reflection)\b/g;
const encoding = 'return linearTosRGB(color);';
const shader = {
  anchor: 'uniform float u_Exposure;',
  exactSRGB: false,
  hooks: {
    ROUGHNESS: ['Roughness=u_RoughnessFactor', 'Roughness=with_ROUGHNESS(u_RoughnessFactor,u_MetallicFactor)'],
    METALLIC: ['metallic=u_MetallicFactor', 'metallic=with_METALLIC(u_RoughnessFactor,u_MetallicFactor)'],
    READ_ROUGHNESS: ['lod=roughness*', 'lod=with_READ_ROUGHNESS(roughness)*'],
    LEVEL: ['roughness*float(u_MipCount-1)', 'with_LEVEL($&)'],
    DIRECTION: [lookup, 'u_EnvRotation*with_DIRECTION($1)'],
    BAKE_RADIANCE_FACES: [lookup, 'u_EnvRotation*with_BAKE_RADIANCE_FACES($1)'],
    REFLECTED: ['reflect(-v,n)', 'with_REFLECTED(v,n)'],
    BASE_COLOR: ['=getBaseColor();', '=vec4(with_BASE_COLOR(),1);'],
    BASE_CHANNELS: ['=getBaseColor();', '=vec4(with_BASE_CHANNELS(getBaseColor().rgb),1);'],
    F0: ['f0_dielectric=vec3(0.04)', 'f0_dielectric=vec3(with_F0())'],
    SINGLE: ['k_S*f_ab.x+f_ab.y', 'with_SINGLE(F0,f_ab)'],
    DFG_ARGUMENTS: ['vec2(NdotV,roughness)', 'with_DFG_ARGUMENTS(NdotV,roughness)'],
    NORMAL_LENGTH: ['vec3 n=normalInfo.n', '$&*with_NORMAL_LENGTH()'],
    DIFFUSE_GAIN: ['getDiffuseLight(n)', '$&*with_DIFFUSE_GAIN()'],
    SPECULAR_GAIN: ['return specularLight', '$&*with_SPECULAR_GAIN()'],
    EXPOSURE: ['color*=u_Exposure', '$&*with_EXPOSURE()'],
    TONE: [encoding, 'color=with_TONE(color);$&'],
    OUTPUT: [encoding, 'return with_OUTPUT(color);'],
  },
};

export async function open(canvas, panorama, antialias) {
  const view = new GltfView(canvas.getContext('webgl2', { alpha: false, antialias, preserveDrawingBuffer: true }));
  const loader = new ResourceLoader(view, `${dist}/libs/`);
  const state = view.createState();
  const unusedSheen = document.createElement('canvas').toDataURL();
  state.environment = await loader.loadEnvironment(panorama, { lut_sheen_E_file: unusedSheen });
  state.cameraIndex = 0;
  Object.assign(state.renderingParameters, {
    clearColor: [0, 0, 0, 255], renderEnvironmentMap: false, toneMap: GltfState.ToneMaps.NONE,
    environmentRotation: ownTurn,
  });

  return settings => withHooks(shader, settings, async () => {
    const camera = new OrthographicCamera(-4.5, 4.5, 1.5, -1.5, eye.near, eye.far).translateZ(eye.z);
    const model = spheres({ segments: settings.SEGMENTS, decodes: 1 }).add(camera);
    state.gltf = await loader.loadGltf(await new GLTFExporter().parseAsync(model, { binary: true }));
    Object.assign(state.gltf.cameras[0].orthographic, { xmag: 4.5, ymag: 1.5 }); // the exporter doubles them
    view.renderer.shaderCache.shaders.clear();
    view.renderer.shaderCache.programs.clear();
    view.renderFrame(state, canvas.width, canvas.height);
  });
}
