"""generate.py DIR SEED VARIANT: writes textures, probes and case lists.

SEED picks contents and states, and VARIANT (0 or 1) sizes.
"""
import itertools, json, os, sys
import numpy as np
import blocks, glctx, ktx2
from ktx2 import Tex

root, R = sys.argv[1], np.random.default_rng(int(sys.argv[2]))
glctx.start("llvmpipe")
for d in ("textures", "probes", "raster", "write", "mipgen"):
    os.makedirs(f"{root}/{d}", exist_ok=True)
cases, N, NL = [], 384, ("nearest", "linear")


def pick(*v):
    return v[R.integers(len(v))]


def sized(*v):
    return v[int(sys.argv[3])]


def frac(a, b):
    return round(R.uniform(a, b), 2)


def dump(path, items):
    with open(f"{root}/{path}", "w") as o:
        o.write("[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n")


def texels(fmt, n):
    if fmt == "rgba16f":
        return (R.uniform(-0.25, 1, (n, 4)) * 2 ** R.uniform(-3, 4, (n, 4))).astype("<f2").tobytes()
    if fmt == "rgba32f":
        return R.uniform(0, 1, (n, 4)).astype("<f4").tobytes()
    if fmt == "rgb9e5":
        return (R.integers(0, 1 << 27, n) | R.integers(11, 20, n) << 27).astype("<u4").tobytes()
    if fmt == "r11g11b10f":
        return (
            sum((R.integers(0, 1 << m, n) | R.integers(10, 19, n) << m) << o for m, o in ((6, 0), (6, 11), (5, 22)))
            .astype("<u4")
            .tobytes()
        )
    return R.bytes(4 * n)


def save(name, t):
    ktx2.write(f"{root}/textures/{name}.ktx2", t)
    return f"textures/{name}.ktx2", t


def noise(fmt, w, h, faces=1):
    t = Tex(fmt, w, h, faces, [])
    t.levels.extend(texels(fmt, faces * int(np.prod(t.dims(l)))) for l in range(max(w, h).bit_length()))
    return save(f"{'cube' if faces == 6 else '2d'}_{fmt}_{w}x{h}", t)


def level_index(n, faces=1):
    return save(
        f"{'cube' if faces == 6 else '2d'}_levelindex_{n}",
        Tex(
            "rgba16f",
            n,
            n,
            faces,
            [np.full((faces, (n >> l) ** 2, 4), l, "<f2").tobytes() for l in range(n.bit_length())],
        ),
    )


HEAD = {3: "u,v,lod", 4: "x,y,z,lod", 6: "u,v,dudx,dvdx,dudy,dvdy", 9: "x,y,z,dxdx,dydx,dzdx,dxdy,dydy,dzdy"}


def probes(name, p):
    ktx2.write_csv(f"{root}/probes/{name}.csv", HEAD[p.shape[1]], p.astype("f4"))
    return f"probes/{name}.csv"


def case(group, name, tex, p, **s):
    cases.append(dict(name=f"{group}_{name}", group=group, texture=tex[0], probes=p, sampler={**glctx.DEFAULT, **s}))


def lods(t, n):
    l = R.uniform(-1, len(t.levels), n)
    l[: n // 8] = np.round(l[: n // 8] * 2) / 2  # whole and half levels
    return R.permutation(l)


def uvs(t, n, lo=-0.25, hi=1.25):
    p = R.uniform(lo, hi, (n, 2))
    s = np.array([t.w, t.h]) * 2
    p[: n // 8] = np.round(p[: n // 8] * s) / s  # texel centres and borders of level 0
    return p


def lod2d(name, tex, n=N, **k):
    return probes(name, np.c_[uvs(tex[1], n, **k), lods(tex[1], n)])


def grads(n, size, ratio):
    """A quarter along the axes, half rotated but orthogonal, a quarter skewed."""
    major, a = 2 ** R.uniform(-1, np.log2(size), n), R.uniform(0, 2 * np.pi, n)
    a[: n // 4] = R.integers(0, 4, n // 4) * np.pi / 2
    b = a + np.pi / 2
    b[-n // 4 :] += R.uniform(-1.3, 1.3, n // 4)
    minor = major / ratio ** R.uniform(0, 1, n)
    g = np.round(np.c_[major * np.cos(a), major * np.sin(a), minor * np.cos(b), minor * np.sin(b)], 9) + 0.0
    return np.where(R.random((n, 1)) < 0.5, g, g[:, [2, 3, 0, 1]])


def dirs(n):
    """A quarter anywhere, 3/8 near edges, 3/8 near corners; one in eight of those lies exactly on it."""
    d = R.uniform(-1, 1, (n, 3))
    d[:, 0] = 1
    near = 1 - 2 ** R.uniform(-8, -1, (n, 2)) * (R.random((n, 1)) > 0.125)
    d[n // 4 :, 1] = near[n // 4 :, 0]
    d[5 * n // 8 :, 2] = near[5 * n // 8 :, 1]
    return R.permuted(d, axis=1) * R.choice([-1, 1], (n, 3)) * 2 ** R.uniform(-1, 1, (n, 1))


# 2D, explicit LOD
T = noise("rgba8", *sized((64, 32), (16, 64)))
P = lod2d("2d", T)
for mn, mg, mip in itertools.product(NL, NL, ("none",) + NL):
    case("filter", f"{mn}_{mg}_{mip}", T, P, min=mn, mag=mg, mip=mip)
for name, s in dict(
    zero=dict(min_lod=0, max_lod=0),
    max_zero=dict(max_lod=0),
    quarter=dict(min_lod=0, max_lod=0.25),
    fraction=dict(min_lod=frac(0.1, 1.4), max_lod=frac(2.1, 3.9)),
    pinned=dict.fromkeys(("min_lod", "max_lod"), frac(1.1, 2.9)),
    negative=dict(max_lod=frac(-0.9, -0.1)),
    bias_up=dict(lod_bias=frac(0.2, 1.8)),
    bias_down=dict(lod_bias=frac(-1.8, -0.2)),
    bias_clamped=dict(lod_bias=frac(0.2, 1.8), min_lod=frac(0.5, 1), max_lod=frac(2, 3)),
    base=dict(base_level=pick(1, 2)),
    max_level=dict(max_level=pick(0, 1, 2)),
    base_max_clamped=dict(
        base_level=1, max_level=pick(3, 4), min_lod=frac(0.1, 0.9), max_lod=frac(1.1, 3.9), lod_bias=frac(-1, 1)
    ),
).items():
    case("lod", name, T, P, **s)
    case("lod", name + "_mixed", T, P, mag="nearest", mip=pick(*NL), **s)
for mip in NL:
    case("lod_inverted", mip, T, P, mip=mip, min_lod=frac(2.1, 3.4), max_lod=frac(0.6, 1.4))
NP = [noise("rgba8", w, h) for w, h in sized(((13, 9), (48, 20), (37, 10)), ((19, 11), (24, 40), (63, 14)))]
for i, t in enumerate(NP):
    p = lod2d(f"npot{i}", t)
    for f, mip in (("linear", "linear"), ("linear", "nearest"), ("nearest", "nearest")):
        case(
            "npot",
            f"{i}_{f}_{mip}",
            t,
            p,
            min=f,
            mag=f,
            mip=mip,
            **dict.fromkeys(("address_u", "address_v"), pick("repeat", "clamp")),
        )
modes = list(glctx.WRAP)
for tag, t in (("pot", noise("rgba8", 8, sized(8, 16))), ("npot", NP[0])):
    p = lod2d("wide_" + tag, t, lo=-2.5, hi=3.5)
    shift = R.integers(1, 5) if tag == "npot" else 0
    for i, f in itertools.product(range(5), NL):
        u, v = modes[i], modes[(i + shift) % 5]
        case(
            "address",
            f"{tag}_{u}_{v}_{f}",
            t,
            p,
            min=f,
            mag=f,
            mip=f,
            address_u=u,
            address_v=v,
            border=[frac(0, 1) for _ in range(4)],
        )

# 2D, gradients
n = sized(32, 64)
G, F, I = noise("rgba8", n, n), noise("rgba32f", *sized((32, 16), (16, 32))), level_index(sized(64, 32))
for tag, t in (("rgba8", G), ("rgba32f", F), ("npot", NP[1]), ("levelindex", I)):
    s = [t[1].w, t[1].h] * 2
    size = max(s)
    p = probes("grad_" + tag, np.c_[uvs(t[1], 2 * N), grads(2 * N, size, 24) / s])
    for an in (1, 4, 16):
        case(("grad" if an == 1 else "aniso") + ("_lod" if t is I else ""), f"{tag}_x{an}", t, p, max_anisotropy=an)
    if t is G:
        case("grad", "mip_nearest", t, p, mip="nearest")
        case("grad", "bias_clamped", t, p, lod_bias=frac(-1, 1), min_lod=frac(0.1, 1), max_lod=frac(2, 4))
        case("grad", "max_lod_zero", t, p, min_lod=0, max_lod=0, mag="nearest")
        case("aniso", "max_lod_zero_x16", t, p, min_lod=0, max_lod=0, max_anisotropy=16)

# cube maps
CL = dict(address_u="clamp", address_v="clamp")
n = sized(16, 32)
C8, CF, CS, CH = (
    noise("rgba8", n, n, 6),
    noise("rgba32f", *[sized(8, 16)] * 2, 6),
    noise("rgba8_srgb", *[sized(16, 8)] * 2, 6),
    noise("rgba16f", *[sized(12, 10)] * 2, 6),
)
for tag, t in (("rgba8", C8), ("rgba32f", CF), ("srgb", CS), ("rgba16f_npot", CH)):
    p = probes("cube_" + tag, np.c_[dirs(2 * N), lods(t[1], 2 * N)])
    last = len(t[1].levels) - 1
    for seam in (True, False):
        more = (
            dict(
                bilinear=dict(mip="nearest"),
                nearest=dict(min="nearest", mag="nearest", mip="nearest"),
                max_lod_zero=dict(min_lod=0, max_lod=0),
                fraction=dict(min_lod=frac(0.1, 0.9), max_lod=frac(2.1, 3.9)),
            )
            if t is C8
            else {}
        )
        if t in (C8, CF):
            more["last_1x1"] = dict(min_lod=last)
        for name, s in {"trilinear": {}, **more}.items():
            case("cube_seamless" if seam else "cube_per_face", f"{tag}_{name}", t, p, seamless=seam, **CL, **s)
d = dirs(2 * N)
g = R.normal(size=(2 * N, 6)) * 2 ** R.uniform(-1.5, 3.5, (2 * N, 1)) / n * abs(d).max(1)[:, None]
p = probes("cube_grad", np.c_[d, g])
for name, s in dict(
    seamless=dict(seamless=True), per_face={}, max_lod_zero=dict(seamless=True, min_lod=0, max_lod=0)
).items():
    case("cube_grad", name, C8, p, **CL, **s)
case("cube_grad_lod", "levelindex", level_index(n, 6), p, seamless=True, **CL)

# more anisotropy
for t, tag in ((G, "rgba8"), (I, "levelindex")):
    for an in (2, 3, 6, 8, 12):
        case("aniso" + ("_lod" if t is I else ""), f"{tag}_x{an}", t, f"probes/grad_{tag}.csv", max_anisotropy=an)
for name, s in dict(
    mip_nearest=dict(mip="nearest"),
    mip_none=dict(mip="none"),
    nearest=dict(min="nearest", mag="nearest"),
    mag_nearest=dict(mag="nearest"),
    clamp=CL,
    bias=dict(lod_bias=0.7, min_lod=0.3, max_lod=2.6),
).items():
    case("aniso", name, G, "probes/grad_rgba8.csv", max_anisotropy=8, **s)

# sRGB and float formats
NEAR = dict(min="nearest", mag="nearest", mip="none")


def centres(w, h):
    return probes(f"centres_{w}x{h}", np.array([((x + 0.5) / w, (y + 0.5) / h, 0) for y in range(h) for x in range(w)]))


codes = np.stack([np.arange(256)] + [R.permutation(256) for _ in range(3)], 1).astype("u1").tobytes()
for fmt in ("rgba8", "rgba8_srgb"):
    case("decode", fmt, save("codes_" + fmt, Tex(fmt, 16, 16, 1, [codes])), centres(16, 16), **NEAR)
bw = save("black_white_srgb", Tex("rgba8_srgb", 8, 8, 1, [bytes(([0] * 4 + [255] * 4) * 32)]))
case(
    "srgb_filter",
    "black_white",
    bw,
    probes("ramp", np.c_[(np.arange(257) / 256 + 0.5) / 8, np.full(257, 0.5), np.zeros(257)]),
    mip="none",
)
for fmt in ("rgba8_srgb", "rgba16f", "rgba32f", "rgb9e5", "r11g11b10f"):
    t = F if fmt == "rgba32f" else noise(fmt, *sized((16, 16), (32, 8)))
    p = lod2d("2d_" + fmt, t)
    g = "srgb_filter" if "srgb" in fmt else "float_filter"
    case(g, fmt + "_bilinear", t, p, mip="nearest")
    case(g, fmt + "_trilinear", t, p)
    case(g, fmt + "_border", t, p, address_u="border", address_v="border", border=[frac(0, 1) for _ in range(4)])
    if g == "float_filter":
        case("decode", fmt, t, centres(t[1].w, t[1].h), **NEAR)

# compressed formats
y, x = np.mgrid[:16, :16] / 16
img = (
    np.stack(
        [
            np.sin(x * R.uniform(1, 7) + y * R.uniform(1, 7) + c) * 90
            + 128
            + 35 * (x * R.uniform(0.5, 2) > y)
            + R.normal(0, 4, x.shape)
            for c in range(4)
        ],
        -1,
    )
    .clip(0, 255)
    .astype("u1")
)
for fmt in ("bc1", "bc1a", "bc3", "bc6hu", "bc6hs", "bc7", "etc2rgb", "etc2rgba", "astc4x4"):
    parts, h = 2 if fmt in ("bc7", "astc4x4") else 1, 16 if fmt in ("bc1", "bc1a", "bc3") else 32
    raw = blocks.random_blocks(R, fmt, 2 * h * parts)
    k = len(raw) // parts
    sets = [(f"random{i}", 32, h, raw[i * k : i * k + k]) for i in range(parts)] + [
        ("encoded", 16, 16, blocks.encode(fmt, img))
    ]
    group = dict(bc6="bc6h", etc="etc2", ast="astc").get(fmt[:3], fmt[:3])
    for f, (tag, w, h, b) in itertools.product((fmt, fmt + "_srgb"), sets):
        if f in ktx2.FORMATS:
            case(group, tag, save(f"{f}_{tag}", Tex(f, w, h, 1, [b])), centres(w, h), **NEAR)
            cases[-1]["name"] = f"{f}_{tag}"
dump("cases.json", cases)

# rasterizer
names, W = [], sized(32, 64)


def f32(a):
    return [f32(x) for x in a] if np.ndim(a) else float(ktx2.num(np.float32(a)))


def raster(name, tris, w=None, samples=(1, 4), **extra):
    tris = np.array(tris, float)
    w = np.ones(tris.shape[:2]) if w is None else w
    clip = np.concatenate([tris * 2 / W - 1, np.zeros_like(w)[..., None], np.ones_like(w)[..., None]], 2) * w[..., None]
    for s in samples:
        scene(f"{name}_{s}x", width=W, height=W, samples=s, triangles=f32(clip))


def scene(name, **c):
    names.append(name)
    with open(f"{root}/raster/{name}.json", "w") as o:
        json.dump(c, o)


def mesh(v):
    return [
        t
        for j in range(len(v) - 1)
        for i in range(len(v) - 1)
        for t in ((v[j, i], v[j, i + 1], v[j + 1, i + 1]), (v[j, i], v[j + 1, i], v[j + 1, i + 1]))
    ]


grid = np.stack(np.meshgrid(*[np.arange(5) * 6 + 4.0] * 2), -1)
raster("shared_centres", mesh(grid + 0.5 + R.integers(-1, 2, grid.shape)))
raster("shared_eighths", mesh(grid + R.integers(-12, 13, grid.shape) / 8))
raster("shared_random", mesh(grid + R.uniform(-1.5, 1.5, grid.shape)))
c = R.integers(14, 18, 2) + 0.5
ring = [c + 12 * np.array(d) for d in ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))]
raster("fan", [(c, ring[i - 1], ring[i]) for i in range(8)])
a, b = R.uniform(1, 31, (2, 96, 2))
raster("slivers", np.stack([a, b, b + R.normal(size=(96, 2)) * 2 ** R.uniform(-7, 0, (96, 1))], 1))
tris = []
for (ox, oy), axis, k, side in itertools.product(
    ((0.5, 0.5), (0.375, 0.125)), (0, 1), range(-8, 9), (-1, 1)
):  # an edge k/2048 px from a sample
    o = R.integers(4, 28, 2) + (ox, oy)
    t = np.array([(k / 2048, -1.25), (k / 2048, 1.25), (side * 1.7, 0.1)])
    tris.append(o + (t[:, ::-1] if axis else t))
raster("snapping", tris)
raster("perspective", R.uniform(6, 26, (24, 1, 2)) + R.uniform(-5, 5, (24, 3, 2)), 2 ** R.uniform(-2, 3, (24, 3)))
raster("offscreen", R.uniform(-0.75, 1.75, (4, 3, 2)) * W)
near, far, roll, turn = frac(1, 1.2), frac(9, 14), R.uniform(-0.08, 0.08), R.uniform(0.2, 0.6)
rot = lambda a: np.array([[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]])
q = np.array([(-0.85, near), (0.85, near), (6, far), (-6, far)])
tri = [[0, 1, 2], [0, 2, 3]]
clip = np.c_[np.c_[q[:, 0], 0.8 * q[:, 1] - 1.7] @ rot(roll), np.zeros(4), q[:, 1]]
scene(
    "floor",
    width=sized(48, 56),
    height=sized(48, 40),
    samples=1,
    triangles=f32(clip[tri]),
    uv=f32((q @ rot(turn) * 16 / G[1].w)[tri]),
    texture=G[0],
    sampler=glctx.DEFAULT,
)
dump("raster/index.json", names)

# sRGB encode on write, glGenerateMipmap
ktx2.write_csv(
    f"{root}/write/ramp.csv",
    "value",
    np.sort(np.r_[-1, 2, np.linspace(0, 1, 1025), R.random(3069) ** 2.2]).astype("f4")[:, None],
)
names = []
for fmt, (w, h) in itertools.product(("rgba8", "rgba8_srgb"), sized(((32, 32), (21, 18)), ((64, 16), (27, 10)))):
    names.append(f"{fmt}_{w}x{h}")
    ktx2.write(f"{root}/mipgen/{names[-1]}.ktx2", Tex(fmt, w, h, 1, [R.bytes(4 * w * h)]))
dump("mipgen/index.json", names)
print(len(cases), "cases")
