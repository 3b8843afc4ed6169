"""Turns the columns of regress sample into GLSL, and runs it."""
import numpy as np
from glctx import DATA, RGBA32UI, data, delete, gl, pixels, shape, state, target, upload, use

# Each combination of these is drawn apart. GLSL wants constants, and llvmpipe one size query for all pixels.
CONSTANTS = ("gather", "offset_u", "offset_v", "offset_w", "query_size")
# Clipping would put an edge through some quads, and llvmpipe's helper pixels cannot read the probes.
UNCLIPPED = "void main(){gl_Position=vec4(gl_VertexID==1?1:-1,gl_VertexID==2?1:-1,0,1);}"


def vector(parts, prefix=""):
    if len(parts) == 1:
        return f"{'int' if prefix else 'float'}({parts[0]})"
    return f"{prefix}vec{len(parts)}({','.join(parts)})"


def call(kind, columns, constants):
    """Returns the GLSL of one lookup, in which each column is a variable of its own name."""
    axes = "xyz" if "Cube" in kind else "uvw"[: int(kind[0])]
    layer = ["layer" if "layer" in columns else "0"] if "Array" in kind else []
    suffix, offset = "", []
    if any(name.startswith("offset") for name in constants):
        suffix, offset = "Offset", [vector([str(constants.get("offset_" + a, 0)) for a in axes], "i")]
    level = [] if "Rect" in kind else ["int(lod)"]
    place, ref = [*axes, *layer], ["ref"] if "ref" in columns else []
    gradients = [vector([f"d{a}d{by}" for a in axes]) for by in "xy"]

    if "query_size" in columns:
        size = "textureSize(t,int(query_size))"
        sides = {"1D": "%s,1,1", "1DArray": "%s.x,1,%s.y", "2D": "%s,1", "Cube": "%s,1"}.get(kind, "%s")
        return f"ivec4({sides.replace('%s', size)},textureQueryLevels(t))"
    if "query_lod" in columns:  # the other pixels of the quad are a gradient away
        return f"vec4(textureQueryLod(t,{vector(axes)}+{gradients[0]}*(p.x&1)+{gradients[1]}*(p.y&1)),0,0)"
    if "i" in columns:
        name, arguments = "texelFetch", [vector([*"ijk"[: len(axes)], *layer], "i"), *level, *offset]
    elif "gather" in constants:
        channel = [] if ref else [str(constants["gather"])]
        return f"textureGather{suffix}(t,{','.join([vector(place), *ref, *offset, *channel])})"
    else:
        if ref and kind == "1D":
            place.append("0")  # sampler1DShadow skips a component
        place += ref
        coordinate = [vector(place[:4]), *place[4:]]
        if "Rect" in kind:
            name, arguments = "texture", [*coordinate, *offset]
        elif "lod" in columns:
            name, arguments = "textureLod", [*coordinate, "lod", *offset]
        else:
            name, arguments = "textureGrad", [*coordinate, *gradients, *offset]
    text = f"{name}{suffix}(t,{','.join(arguments)})"
    return f"vec4({text},0,0,1)" if ref else text


def run(sampler, expression, columns, dtype):
    """One probe fills one 2x2 quad of the target, so no driver shares a LOD between probes."""
    probes = np.stack(list(columns.values()), 1)
    n, k = probes.shape
    rows = -(-n // 256)
    data(np.resize(probes, (rows * 256, k)))
    variables = "".join(f"float {name}=d[row+{i}];" for i, name in enumerate(columns))
    bits = "floatBitsToUint" if dtype == np.float32 else "uvec4"
    use(
        f"#extension GL_EXT_texture_shadow_lod:enable\n{DATA}uniform {sampler} t;out uvec4 c;void main(){{"
        f"ivec2 p=ivec2(gl_FragCoord.xy);int row=(p.y/2*256+p.x/2)*{k};{variables}c={bits}({expression});}}",
        UNCLIPPED,
    )
    out = target(512, 2 * rows, RGBA32UI)
    gl.Viewport(0, 0, 4 * 512, 8 * rows)
    gl.DrawArrays(4, 0, 3)
    return pixels(out, 512, 2 * rows, dtype=np.uint32)[::2, ::2].reshape(-1, 4)[:n].view(dtype)


def sample(t, columns, s):
    """Returns a row for each probe, or None when the driver refuses the format."""
    unnormalized = s.get("unnormalized", False)
    name, kind = upload(t, unnormalized), shape(t, unnormalized)
    if name is None:
        return None
    state(t, s)
    prefix = "u" if t.fmt.endswith("ui") else "i" if t.fmt.endswith("i") else ""
    sampler = f"{prefix}sampler{kind}{'Shadow' if 'ref' in columns else ''}"
    dtype = {"u": np.uint32, "i": np.int32, "": np.float32}[prefix]
    if "query_size" in columns or "query_lod" in columns:
        dtype = np.int32 if "query_size" in columns else np.float32
    count = len(next(iter(columns.values())))
    fixed = [tuple((c, int(columns[c][row])) for c in CONSTANTS if c in columns) for row in range(count)]
    results = np.zeros((count, 4), dtype)
    for constants in set(fixed):
        rows = np.array([f == constants for f in fixed])
        chosen = {c: values[rows] for c, values in columns.items()}
        results[rows] = run(sampler, call(kind, columns, dict(constants)), chosen, dtype)
    delete(name)
    return results
