"""Minimal KTX2 reader and writer (no supercompression), and the format table."""
import struct
from collections import namedtuple
import numpy as np

Fmt = namedtuple("Fmt", "name vk gl block size type_size model srgb samples glfmt gltype")
ONE, NEG, ALL = 0x3F800000, 0xBF800000, 0xFFFFFFFF
FORMATS = {}


def _add(name, vk, gl, block, size, type_size, model, samples, glfmt=0, gltype=0, srgb=None):
    FORMATS[name] = Fmt(name, vk, gl, block, size, type_size, model, False, samples, glfmt, gltype)
    if srgb:  # alpha samples carry the LINEAR qualifier
        s = [(o, n, c | 0x10 if c == 15 else c, lo, hi) for o, n, c, lo, hi in samples]
        FORMATS[name + "_srgb"] = Fmt(name + "_srgb", *srgb, block, size, type_size, model, True, s, glfmt, gltype)


def _rgba(bits, q, lo, hi):
    return [(i * bits, bits, c | q, lo, hi) for i, c in enumerate((0, 1, 2, 15))]


_add("rgba8", 37, 0x8058, 1, 4, 1, 1, _rgba(8, 0, 0, 255), 0x1908, 0x1401, (43, 0x8C43))
_add("rgba16f", 97, 0x881A, 1, 8, 2, 1, _rgba(16, 0xC0, NEG, ONE), 0x1908, 0x140B)
_add("rgba32f", 109, 0x8814, 1, 16, 4, 1, _rgba(32, 0xC0, NEG, ONE), 0x1908, 0x1406)
_add(
    "r11g11b10f",
    122,
    0x8C3A,
    1,
    4,
    4,
    1,
    [(0, 11, 0x80, 0, ONE), (11, 11, 0x81, 0, ONE), (22, 10, 0x82, 0, ONE)],
    0x1907,
    0x8C3B,
)
_add(
    "rgb9e5",
    123,
    0x8C3D,
    1,
    4,
    4,
    1,
    [s for c in range(3) for s in ((9 * c, 9, c, 0, 8448), (27, 5, c | 0x20, 15, 31))],
    0x1907,
    0x8C3E,
)
_add("r8", 9, 0x8229, 1, 1, 1, 1, [(0, 8, 0, 0, 255)], 0x1903, 0x1401)
_add("r16", 70, 0x822A, 1, 2, 2, 1, [(0, 16, 0, 0, 65535)], 0x1903, 0x1403)
_add("r32f", 100, 0x822E, 1, 4, 4, 1, [(0, 32, 0xC0, NEG, ONE)], 0x1903, 0x1406)
_add("r32ui", 98, 0x8236, 1, 4, 4, 1, [(0, 32, 0, 0, 1)], 0x8D94, 0x1405)
_add("rgba8ui", 41, 0x8D7C, 1, 4, 1, 1, _rgba(8, 0, 0, 1), 0x8D99, 0x1401)
_add("rgba8i", 42, 0x8D8E, 1, 4, 1, 1, _rgba(8, 0x40, ALL, 1), 0x8D99, 0x1400)
_add("rgba16ui", 95, 0x8D76, 1, 8, 2, 1, _rgba(16, 0, 0, 1), 0x8D99, 0x1403)
_add("rgba16i", 96, 0x8D88, 1, 8, 2, 1, _rgba(16, 0x40, ALL, 1), 0x8D99, 0x1402)
_add("rgba32ui", 107, 0x8D70, 1, 16, 4, 1, _rgba(32, 0, 0, 1), 0x8D99, 0x1405)
_add("rgba32i", 108, 0x8D82, 1, 16, 4, 1, _rgba(32, 0x40, ALL, 1), 0x8D99, 0x1404)
_add("d16", 124, 0x81A5, 1, 2, 2, 1, [(0, 16, 14, 0, 65535)], 0x1902, 0x1403)
_add("d32f", 126, 0x8CAC, 1, 4, 4, 1, [(0, 32, 0xCE, NEG, ONE)], 0x1902, 0x1406)
_add("s8d24", 129, 0x88F0, 1, 4, 4, 1, [(0, 8, 13, 0, 1), (8, 24, 14, 0, 0xFFFFFF)], 0x84F9, 0x84FA)
_add("bc1", 131, 0x83F0, 4, 8, 1, 128, [(0, 64, 0, 0, ALL)], srgb=(132, 0x8C4C))
_add("bc1a", 133, 0x83F1, 4, 8, 1, 128, [(0, 64, 1, 0, ALL)], srgb=(134, 0x8C4D))
_add("bc3", 137, 0x83F3, 4, 16, 1, 130, [(0, 64, 15, 0, ALL), (64, 64, 0, 0, ALL)], srgb=(138, 0x8C4F))
_add("bc6hu", 143, 0x8E8F, 4, 16, 1, 133, [(0, 128, 0x80, 0, ONE)])
_add("bc6hs", 144, 0x8E8E, 4, 16, 1, 133, [(0, 128, 0xC0, NEG, ONE)])
_add("bc7", 145, 0x8E8C, 4, 16, 1, 134, [(0, 128, 0, 0, ALL)], srgb=(146, 0x8E8D))
_add("etc2rgb", 147, 0x9274, 4, 8, 1, 161, [(0, 64, 2, 0, ALL)], srgb=(148, 0x9275))
_add("etc2rgba", 151, 0x9278, 4, 16, 1, 161, [(0, 64, 15, 0, ALL), (64, 64, 2, 0, ALL)], srgb=(152, 0x9279))
_add("astc4x4", 157, 0x93B0, 4, 16, 1, 162, [(0, 128, 0, 0, ALL)], srgb=(158, 0x93D0))
MAGIC = b"\xabKTX 20\xbb\r\n\x1a\n"


class Tex(namedtuple("Tex", "fmt w h faces levels d layers", defaults=(0, 0))):
    """levels[i] holds all the bytes of level i. As in KTX2, h is 0 if it is 1D, d unless 3D, layers unless an array."""

    def dims(self, l):
        return max(1, self.w >> l), max(1, self.h >> l)

    def surfaces(self, l):
        return max(1, self.d >> l) * max(1, self.layers) * self.faces


def write(path, t):
    f, n = FORMATS[t.fmt], len(t.levels)
    d = struct.pack(
        "<IHH4B4B8B",
        0,
        2,
        24 + 16 * len(f.samples),
        f.model,
        1,
        2 if f.srgb else 1,
        0,
        f.block - 1,
        f.block - 1,
        0,
        0,
        f.size,
        *[0] * 7
    )
    d += b"".join(struct.pack("<HBBIII", o, b - 1, c, 0, lo, hi) for o, b, c, lo, hi in f.samples)
    d = struct.pack("<I", len(d) + 4) + d
    kv = b"KTXwriter\0gpucapture\0"
    kv = struct.pack("<I", len(kv)) + kv + bytes(-len(kv) % 4)
    start, body, index = 80 + 24 * n, d + kv, [None] * n
    for l in reversed(range(n)):
        body += bytes(-(start + len(body)) % max(4, f.size))
        index[l] = struct.pack("<3Q", start + len(body), len(t.levels[l]), len(t.levels[l]))
        body += t.levels[l]
    sections = start, len(d), start + len(d), len(kv), 0, 0
    head = MAGIC + struct.pack("<13I2Q", f.vk, f.type_size, t.w, t.h, t.d, t.layers, t.faces, n, 0, *sections)
    with open(path, "wb") as o:
        o.write(head + b"".join(index) + body)


def read(path):
    with open(path, "rb") as i:
        b = i.read()
    vk, _, w, h, d, layers, faces, n = struct.unpack_from("<8I", b, 12)
    spans = [struct.unpack_from("<2Q", b, 80 + 24 * l) for l in range(n)]
    fmt = next(f.name for f in FORMATS.values() if f.vk == vk)
    return Tex(fmt, w, h, faces, [b[o : o + s] for o, s in spans], d, layers)


def num(x):
    """Shortest decimal that reads back as the same float32."""
    if not isinstance(x, np.floating):
        return str(x)
    s = str(np.float32(x))
    return s[:-2] if s.endswith(".0") else s


def write_csv(path, header, rows):
    with open(path, "w") as o:
        o.write(header + "\n" + "".join(",".join(map(num, r)) + "\n" for r in rows))


def read_csv(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2).astype(np.float32)


def read_columns(path):
    with open(path) as i:
        return dict(zip(i.readline().strip().split(","), read_csv(path).T))
