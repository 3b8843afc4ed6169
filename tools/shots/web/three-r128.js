// three.js r128, whose PMREM is an RGBE atlas of Gaussian blurs.
import { FloatType } from 'three';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import * as THREE from '/node_modules/three-r128/build/three.module.js';
import { baseColor, cells, eye, radius } from '../sweep.js';
import { withHooks } from './hooks.js';

const encoding = 'gl_FragColor = linearToOutputTexel( gl_FragColor );';
const lookup = /vec4 textureCubeUV\([^{]*{/g;
const shader = {
  anchor: 'uniform vec3 diffuse;',
  exactSRGB: true,
  hooks: {
    ROUGHNESS: ['roughnessFactor = roughness;', 'roughnessFactor = with_ROUGHNESS(roughness, metalness);'],
    METALLIC: ['metalnessFactor = metalness;', 'metalnessFactor = with_METALLIC(roughness, metalness);'],
    READ_ROUGHNESS: ['envMap, reflectVec, roughness', 'envMap, reflectVec, with_READ_ROUGHNESS(roughness)'],
    LEVEL: ['roughnessToMip( roughness )', '8.0 - with_LEVEL(8.0 - $&)'], // its mips count up from the smallest
    DIRECTION: [lookup, '$& sampleDir = with_DIRECTION(sampleDir);'],
    BAKE_RADIANCE_FACES: [lookup, '$& sampleDir = with_BAKE_RADIANCE_FACES(sampleDir);'],
    REFLECTED: ['reflect( -viewDir, normal )', 'with_REFLECTED(viewDir, normal)'],
    BASE_COLOR: ['vec4( diffuse, opacity )', 'vec4(with_BASE_COLOR(), opacity)'],
    BASE_CHANNELS: ['vec4( diffuse, opacity )', 'vec4(with_BASE_CHANNELS(diffuse), opacity)'],
    F0: ['vec3( DEFAULT_SPECULAR_COEFFICIENT )', 'vec3(with_F0())'],
    SINGLE: ['F * brdf.x + brdf.y', 'with_SINGLE(specularColor, brdf)'],
    DFG_ARGUMENTS: ['integrateSpecularBRDF( dotNV, roughness )',
      'integrateSpecularBRDF(with_DFG_ARGUMENTS(dotNV, roughness).x, with_DFG_ARGUMENTS(dotNV, roughness).y)'],
    NORMAL_LENGTH: ['geometry.normal = normal;', 'geometry.normal = normal * with_NORMAL_LENGTH();'],
    DIFFUSE_GAIN: ['+ reflectedLight.indirectDiffuse', '$& * with_DIFFUSE_GAIN()'],
    SPECULAR_GAIN: ['+ reflectedLight.indirectSpecular', '$& * with_SPECULAR_GAIN()'],
    EXPOSURE: ['vec4( outgoingLight,', 'vec4(outgoingLight * with_EXPOSURE(),'],
    TONE: [encoding, 'gl_FragColor.rgb = with_TONE(gl_FragColor.rgb); $&'],
    OUTPUT: [encoding, 'gl_FragColor.rgb = with_OUTPUT(gl_FragColor.rgb);'],
  },
};

export async function open(canvas, panorama, antialias) {
  const renderer = new THREE.WebGLRenderer({ canvas, antialias, preserveDrawingBuffer: true });
  renderer.outputEncoding = THREE.sRGBEncoding;
  const { data, width, height } = (await new HDRLoader().setDataType(FloatType).loadAsync(panorama)).image;
  const sky = Object.assign(new THREE.DataTexture(data, width, height, THREE.RGBAFormat, THREE.FloatType), {
    flipY: true,
  });
  const environment = new THREE.PMREMGenerator(renderer).fromEquirectangular(sky).texture;
  const camera = new THREE.OrthographicCamera(-4.5, 4.5, 1.5, -1.5, eye.near, eye.far).translateZ(eye.z);
  const color = new THREE.Color(...baseColor(1));

  return settings => withHooks(shader, settings, name => {
    const geometry = new THREE.SphereGeometry(radius, settings.SEGMENTS, settings.SEGMENTS / 2);
    const scene = Object.assign(new THREE.Scene(), { environment });
    for (const { x, y, roughness, metallic } of cells) {
      const material = new THREE.MeshStandardMaterial({ color, roughness, metalness: metallic });
      material.defines[name] = '';
      scene.add(new THREE.Mesh(geometry, material).translateX(x).translateY(y));
    }
    renderer.render(scene, camera);
  });
}
