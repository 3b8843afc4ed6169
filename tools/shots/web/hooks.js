// Puts the settings of ../plain/faults.js into a real engine's fragment shader. Each becomes a function named
// with_NAME, and the engine's hook for that setting is a [find, replacement] pair that calls the function.
import { editShaders } from '../gl.js';
import { signatures } from './settings.js';

function expression(name, value) {
  if (name === 'BASE_CHANNELS') return `c.${value}`;
  if (name !== 'BAKE_RADIANCE_FACES') return String(value).replace('PI', Math.PI);
  const faces = value.match(/../g);
  return `misfiled(d, int[](${faces.map(face => face[0])}), int[](${faces.map(face => '.fmhq'.indexOf(face[1]))}))`;
}

function definition(name, value) {
  const type = signatures[name].split(' ')[0];
  return `${signatures[name].replace(' ', ` with_${name}`)} { return ${type}(${expression(name, value)}); }`;
}

const read = async url => (await fetch(url)).text();

// withHooks calls draw with the shader edited. The functions go in before the text `anchor`.
export async function withHooks({ anchor, exactSRGB, hooks }, settings, draw) {
  const names = Object.keys(signatures).filter(name => name in settings);
  if (!names.length) return editShaders([], draw);
  const prelude = [
    `\n#define EXACT_SRGB ${Number(exactSRGB)}`, await read('/plain/tones.glsl'), await read('/web/hooks.glsl'),
    ...names.map(name => definition(name, settings[name])), anchor,
  ];
  return editShaders([...names.map(name => hooks[name]), [anchor, prelude.join('\n')]], draw);
}
