"""unit.py DIR SEED VARIANT PROBES: writes the inputs for the lookups that generate.py leaves out.

SEED picks contents and states, VARIANT (0 to 2) sizes, and PROBES is the number of lookups in a case.
"""
import itertools, json, os, sys
import numpy as np
import ktx2
from ktx2 import FORMATS, Tex

root, R, VARIANT, N = sys.argv[1], np.random.default_rng(int(sys.argv[2])), int(sys.argv[3]), int(sys.argv[4])
for d in ("textures", "probes"):
    os.makedirs(f"{root}/{d}", exist_ok=True)
cases = []
MODES = ("repeat", "mirror", "clamp", "border", "mirror_once")
COMPARISONS = "never less equal less_equal greater not_equal greater_equal always".split()
NEAREST = dict(min="nearest", mag="nearest", mip="nearest")
FILTERS = dict(trilinear={}, bilinear=dict(mip="nearest"), nearest=NEAREST, mixed=dict(min="nearest"))


def sized(*v):
    return v[VARIANT]


def frac(a, b):
    return round(R.uniform(a, b), 2)


def texels(fmt, n):
    if fmt == "rgba16f":
        return (R.uniform(-0.25, 1, (n, 4)) * 2 ** R.uniform(-3, 4, (n, 4))).astype("<f2").tobytes()
    if fmt.endswith("32f"):
        return R.uniform(0, 1, n * FORMATS[fmt].size // 4).astype("<f4").tobytes()
    return R.bytes(n * FORMATS[fmt].size)


def noise(fmt, w, h=0, d=0, faces=1, layers=0, mips=True):
    t = Tex(fmt, w, h, faces, [], d, layers)
    for l in range(max(w, h, d).bit_length() if mips else 1):
        t.levels.append(texels(fmt, t.surfaces(l) * int(np.prod(t.dims(l)))))
    path = f"textures/{len(cases)}_{fmt}_{w}x{h}x{t.surfaces(0)}.ktx2"
    ktx2.write(f"{root}/{path}", t)
    return path, t


def place(t, reach=0.25):
    """A quarter of 2D and 3D coordinates are on texel centres and borders, or a hair from them."""
    if t.faces == 6:  # a third anywhere, a third near edges, a third near corners
        d = np.c_[np.ones(N), R.uniform(-1, 1, (N, 2))]
        near = 1 - 2 ** R.uniform(-8, -1, (N, 2)) * (R.random((N, 1)) > 0.125)
        d[N // 3 :, 1], d[2 * N // 3 :, 2] = near[N // 3 :, 0], near[2 * N // 3 :, 1]
        columns = dict(zip("xyz", (R.permuted(d, axis=1) * R.choice([-1, 1], (N, 3)) * R.uniform(0.5, 2, (N, 1))).T))
    else:
        columns = {}
        for axis, size in zip("uvw", filter(None, (t.w, t.h, t.d))):
            x = R.uniform(-reach, 1 + reach, N)
            snapped = (np.round(x * 2 * size) / 2 + R.uniform(-1, 1, N) * R.integers(0, 2, N) / 128) / size
            columns[axis] = np.where(R.random(N) < 0.25, snapped, x)
    if t.layers:
        x = R.uniform(-1, t.layers, N)
        columns["layer"] = np.where(R.random(N) < 0.25, np.round(2 * x) / 2, x)
    return columns


def at_level(t, reach=0.25):
    lod = R.uniform(-1, len(t.levels), N)
    return dict(place(t, reach), lod=np.where(R.random(N) < 0.125, np.round(2 * lod) / 2, lod))


def by_gradients(t):
    columns, scale = place(t), 2 ** R.uniform(-1.5, len(t.levels) - 1, N)
    sizes = zip("xyz", [t.w] * 3) if t.faces == 6 else zip("uvw", filter(None, (t.w, t.h, t.d)))
    for (axis, size), by in itertools.product(sizes, "xy"):
        columns[f"d{axis}d{by}"] = R.normal(size=N) * scale / size * (R.random(N) > 0.2)
    return columns


def fetches(t):
    lod = R.integers(0, len(t.levels), N)
    sizes = zip("ijk", filter(None, (t.w, t.h, t.d)))
    columns = {axis: R.integers(0, np.maximum(1, size >> lod)) for axis, size in sizes}
    return dict(columns, lod=lod, **(dict(layer=R.integers(0, t.layers, N)) if t.layers else {}))


def offsets(t, limit=8):
    """Four of them, since each is a shader."""
    chosen = R.integers(-limit, limit, (4, 3))[R.integers(0, 4, N)]
    return {"offset_" + axis: x for axis, size, x in zip("uvw", (t.w, t.h, t.d), chosen.T) if size}


def gathers(t, reach=0.25, channels=4):
    return dict(place(t, reach), gather=R.integers(0, channels, N))


def depths(t):
    """Level 0's depths, and the step between two."""
    if t.fmt == "d32f":
        return np.frombuffer(t.levels[0], "<f4").astype(float), 2.0**-24
    if t.fmt == "d16":
        return np.frombuffer(t.levels[0], "<u2") / 0xFFFF, 1 / 0xFFFF
    return (np.frombuffer(t.levels[0], "<u4") >> 8) / 0xFFFFFF, 1 / 0xFFFFFF


def references(t):
    """Half are equal to a texel, or within a step of it."""
    values, step = depths(t)
    close = R.choice(values, N) + step * R.uniform(-1.5, 1.5, N) * R.integers(0, 2, N)
    return dict(ref=np.where(R.random(N) < 0.5, close, R.uniform(-0.1, 1.1, N)))


def addresses(i):
    """The i-th of five mixtures, in which every axis has every mode."""
    modes = {f"address_{axis}": MODES[(i + shift) % 5] for axis, shift in zip("uvw", (0, 1 + VARIANT, 4 - VARIANT))}
    return dict(modes, border=[frac(0, 1) for _ in range(4)])


def clamps():
    return dict(base_level=1, min_lod=frac(0.1, 0.9), max_lod=frac(1.1, 1.9), lod_bias=frac(-1, 1))


def case(group, tex, *columns, **sampler):
    columns = {name: x for part in columns for name, x in part.items()}
    name = f"{group}_{sum(c['group'] == group for c in cases)}"
    ktx2.write_csv(f"{root}/probes/{name}.csv", ",".join(columns), np.stack(list(columns.values()), 1).astype("f4"))
    sampler = {"min": "linear", "seamless": True, **sampler}
    cases.append(dict(name=name, group=group, texture=tex[0], probes=f"probes/{name}.csv", sampler=sampler))


EVEN, ODD = sized((16, 8), (8, 32), (8, 4)), sized((13, 9), (19, 6), (7, 5))
BOX, ODD_BOX = sized((8, 4, 16), (16, 8, 4), (4, 4, 8)), sized((7, 5, 6), (5, 11, 9), (5, 3, 6))
LINE, FACE, LAYERS = sized(32, 21, 12), sized(8, 6, 4), sized(4, 5, 3)
COLOURS = ("rgba8", "rgba8_srgb", "rgba16f", "rgba32f")


def shapes(fmt):
    """A 2D texture, an array, a cube and an array of cubes."""
    yield noise(fmt, *EVEN)
    yield noise(fmt, *ODD, layers=LAYERS)
    yield noise(fmt, FACE, FACE, faces=6)
    yield noise(fmt, FACE // 2, FACE // 2, faces=6, layers=LAYERS)


def volumes():
    for fmt in COLOURS + ("r16",):
        T = noise(fmt, *BOX)
        for s in FILTERS.values() if fmt == "rgba8" else [{}]:
            case("volume", T, at_level(T[1]), **s)
    T = noise("rgba8", *ODD_BOX)
    for i in range(5):
        case("volume", T, at_level(T[1], 1.5), **addresses(i))
    case("volume", T, at_level(T[1], 1.5), **addresses(4), **NEAREST)
    case("volume", T, at_level(T[1]), **clamps())
    case("fetch", T, fetches(T[1]))
    for T in (T, noise("rgba8", *BOX)):
        case("volume_grad", T, by_gradients(T[1]))
    case("volume_aniso", T, by_gradients(T[1]), max_anisotropy=8)


def lines_and_arrays():
    for i, fmt in enumerate(COLOURS + ("rgba8",)):
        T = noise(fmt, LINE, layers=LAYERS * (i % 2))
        case("line", T, at_level(T[1], 1.5), **addresses(i))
    case("line", T, at_level(T[1]), **NEAREST)
    case("line_grad", T, by_gradients(T[1]))
    case("fetch", T, fetches(T[1]))
    T = noise("rgba8", *EVEN, layers=LAYERS)
    case("array", T, at_level(T[1]))
    case("fetch", T, fetches(T[1]))
    for fmt in ("rgba8", "rgba16f"):
        T = noise(fmt, FACE, FACE, faces=6, layers=LAYERS)
        case("cube_array", T, at_level(T[1]))
    case("cube_array", T, at_level(T[1]), seamless=False, address_u="clamp", address_v="clamp")


def offset_lookups():
    for size in (EVEN, ODD, ODD_BOX, (LINE,)):
        T = noise("rgba8", *size)
        for i in range(5) if size == ODD else R.integers(0, 5, 1):
            case("offset", T, at_level(T[1], 1.5), offsets(T[1]), **addresses(i))
            case("offset", T, at_level(T[1], 1.5), offsets(T[1]), **addresses(i), **NEAREST)
    T = noise("rgba8", *EVEN)
    case("offset_grad", T, by_gradients(T[1]), offsets(T[1]))
    texel, moved = fetches(T[1]), offsets(T[1])
    case("fetch", T, texel, moved, dict(i=texel["i"] - moved["offset_u"], j=texel["j"] - moved["offset_v"]))


def gather_lookups():
    for fmt in COLOURS + ("r8",):
        for T in shapes(fmt) if fmt in ("rgba8", "rgba32f") else (noise(fmt, *EVEN), noise(fmt, FACE, FACE, faces=6)):
            case("gather", T, gathers(T[1]))
    T = noise("rgba8", *ODD)
    for i in range(5):
        case("gather", T, gathers(T[1], 1.5), **addresses(i))
        case("gather", T, gathers(T[1], 1.5, 1), offsets(T[1], 32 if i % 2 else 8), **addresses(i))
    case("gather", T, gathers(T[1]), **NEAREST)
    case("gather", T, gathers(T[1]), **clamps())


def depth_lookups():
    for fmt in ("d16", "s8d24", "d32f"):
        for T in shapes(fmt):
            case("compare", T, at_level(T[1]), references(T[1]), comparison="less_equal")
            case("compare_gather", T, gathers(T[1], channels=1), references(T[1]), comparison="greater")
        T = noise(fmt, *ODD)
        case("depth", T, at_level(T[1]), **addresses(3))
        case("depth", T, at_level(T[1]), **NEAREST)
        case("depth", T, gathers(T[1], channels=1))
        case("compare", T, at_level(T[1]), references(T[1]), offsets(T[1]), comparison="less", **addresses(3))
        T = noise(fmt, 2, 2, mips=False)  # so few texels that references often meet their own
        for comparison in COMPARISONS if fmt == "d16" else ("equal", "less"):
            case("compare", T, at_level(T[1]), references(T[1]), comparison=comparison, mip="none")
    T = noise("d32f", *EVEN)
    case("compare", T, at_level(T[1]), references(T[1]), comparison="greater_equal", **NEAREST)
    case("compare", T, at_level(T[1]), references(T[1]), comparison="less", reduction="max")
    case("compare", T, at_level(T[1]), references(T[1]), comparison="less", address_u="border", border=[1.5, 0, 0, 0])
    case("depth", T, at_level(T[1]), address_u="border", address_v="border", border=[-0.5, 0, 0, 0])
    case("compare_grad", T, by_gradients(T[1]), references(T[1]), comparison="less")
    case("compare_aniso", T, by_gradients(T[1]), references(T[1]), comparison="less", max_anisotropy=8)


def integers():
    for fmt in ("rgba8ui", "rgba8i", "rgba16ui", "rgba16i", "rgba32ui", "rgba32i", "r32ui"):
        T = noise(fmt, *ODD)
        border = R.integers(0 if fmt.endswith("ui") else -400, 400, 4).tolist()
        case("integer", T, at_level(T[1]), address_u="border", border=border, **NEAREST)
    case("integer", T, gathers(T[1]), **NEAREST)
    case("integer", T, fetches(T[1]), **NEAREST)
    case("integer_linear", T, at_level(T[1]))
    T = noise("rgba32i", *ODD_BOX)
    case("integer", T, at_level(T[1]), **NEAREST)
    T = noise("rgba32i", FACE, FACE, faces=6)
    case("integer", T, gathers(T[1]), **NEAREST)


def reductions():
    modes = itertools.cycle(("min", "max"))
    for fmt in COLOURS + ("d32f",):
        T = noise(fmt, *EVEN)
        for s in FILTERS.values() if fmt == "rgba8" else [{}]:
            case("reduction", T, at_level(T[1]), reduction=next(modes), **s)
    for T in (*shapes("rgba8"), noise("rgba8", *BOX)):
        case("reduction", T, at_level(T[1]), reduction=next(modes), **addresses(3))
    T = noise("rgba8", *EVEN)
    case("reduction", T, gathers(T[1]), reduction="min")
    case("reduction_grad", T, by_gradients(T[1]), reduction="max")
    case("reduction_aniso", T, by_gradients(T[1]), reduction="min", max_anisotropy=8)


def unnormalized():
    for fmt, mode, f in itertools.product(("rgba8", "rgba32f"), ("clamp", "border"), ("linear", "nearest")):
        T = noise(fmt, *ODD, mips=False)
        at = place(T[1])
        at = dict(u=at["u"] * T[1].w, v=at["v"] * T[1].h)
        s = dict(addresses(0), address_u=mode, address_v=mode, min=f, mag=f, mip="none", unnormalized=True)
        case("unnormalized", T, at, dict(lod=np.zeros(N)), **s)
    case("unnormalized", T, at, dict(lod=np.zeros(N)), offsets(T[1]), **{**s, "min": "linear", "mag": "linear"})
    case("unnormalized", T, at, dict(gather=R.integers(0, 4, N)), **s)


def queries():
    for T in (*shapes("r8"), noise("r8", *ODD_BOX), noise("r8", LINE, layers=LAYERS)):
        last = len(T[1].levels) - 1
        case("query_size", T, dict(query_size=np.arange(last + 1)))
        case("query_lod_cube" if T[1].faces == 6 else "query_lod", T, by_gradients(T[1]), dict(query_lod=np.ones(N)))
    T = noise("r8", *EVEN)
    case("query_size", T, dict(query_size=np.arange(2)), base_level=1, max_level=2)
    case("query_size", T, dict(query_size=np.arange(1)), mip="none")
    for s in (clamps(), dict(mip="nearest"), dict(mip="none")):
        case("query_lod", T, by_gradients(T[1]), dict(query_lod=np.ones(N)), **s)
    case("query_lod_aniso", T, by_gradients(T[1]), dict(query_lod=np.ones(N)), max_anisotropy=8)


for part in volumes, lines_and_arrays, offset_lookups, gather_lookups, depth_lookups, integers, reductions:
    part()
unnormalized()
queries()
with open(f"{root}/cases.json", "w") as o:
    o.write("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
print(len(cases), "cases")
