"""Compressed test data: random valid blocks that cover every mode, and encoder output."""
import os, subprocess, tempfile
import numpy as np
from PIL import Image
from ktx2 import FORMATS


def bits(R):
    return int.from_bytes(R.bytes(16), "little")


def put(v, at, n, x):
    return v & ~((1 << n) - 1 << at) | x << at


def pack(vs):
    return b"".join(v.to_bytes(16, "little") for v in vs)


def sh(*a):
    subprocess.run(a, check=True, stdout=subprocess.DEVNULL)


def bc1(R, i):
    c = sorted(R.integers(0, 65536, 2).tolist(), reverse=i % 2 == 0)
    if i % 16 == 15:
        c[1] = c[0]
    return np.array(c, "<u2").tobytes() + R.bytes(4)


def etc_mode(b):
    if not b[3] & 2:
        return 0  # individual; then T, H, planar by the channel that overflows; else differential
    return next((c + 2 for c in range(3) if not 0 <= (b[c] >> 3) + ((b[c] & 7) ^ 4) - 4 < 32), 1)


def etc(R, i):
    while True:
        b = R.bytes(8)
        if etc_mode(b) == i % 5:
            return b


def astc_kind(v):
    """(partitions, dual plane, endpoint modes known from the low bits) of a block; None for void extent."""
    if v & 511 == 0x1FC:
        return None
    n, sel = (v >> 11 & 3) + 1, v >> 23 & 3
    return n, v >> 10 & 1, v >> 13 & 15 if n == 1 else v >> 25 & 15 if sel == 0 else "mixed"


def astc(R, n):
    """Keeps the random blocks that astcenc decodes without the error colour, spread evenly over kinds."""
    raw = R.bytes(16 * 512 * 512)
    with tempfile.TemporaryDirectory() as d:
        with open(d + "/a.astc", "wb") as o:
            o.write(bytes.fromhex("13aba15c040401" "000800" "000800" "010000") + raw)
        sh("astcenc", "-dl", d + "/a.astc", d + "/a.tga", "-j", "1")
        px = np.array(Image.open(d + "/a.tga").convert("RGBA")).reshape(512, 4, 512, 4, 4)
    kinds = {}
    for i in np.nonzero(~(px[..., :3] == (255, 0, 255)).all(-1).any((1, 3)).ravel())[0]:
        v = int.from_bytes(raw[16 * i : 16 * i + 16], "little")
        k = astc_kind(v)
        if k and k[2] in (0, 1, 4, 5, 6, 8, 9, 10, 12, 13) or k and k[2] == "mixed" and astc_mixed_ldr(v):
            kinds.setdefault(k, []).append(v)
    out = [put(bits(R), 0, 64, 0xFFFFFFFFFFFFFDFC) for _ in range(2)]
    while len(out) < n:
        out += [l.pop() for l in kinds.values() if l]
    return pack(out[:n])


def astc_mixed_ldr(v):
    """True when no partition of a valid mixed-endpoint-mode 4x4 block uses an HDR mode."""
    if not v & 3:
        return False
    a, b, n = v >> 5 & 3, v >> 7 & 3, (v >> 11 & 3) + 1
    w, h = [(b + 4, a + 2), (b + 8, a + 2), (a + 2, b + 8), ((b & 1) + 2, a + 2) if b & 2 else (a + 2, (b & 1) + 6)][
        v >> 2 & 3
    ]
    count = w * h * (1 + (v >> 10 & 1))
    levels = [(2, 3, 4, 5, 6, 8), (10, 12, 16, 20, 24, 32)][v >> 9 & 1][((v & 3) << 1 | v >> 4 & 1) - 2]
    odd = levels // (levels & -levels)
    used = count * ((levels // odd).bit_length() - 1) + {1: 0, 3: (8 * count + 4) // 5, 5: (7 * count + 2) // 3}[odd]
    extra = 3 * n - 4
    f = v >> 25 & 15 | (v >> 128 - used - extra & (1 << extra) - 1) << 4
    return all(
        ((v >> 23 & 3) - 1 + (f >> i & 1)) * 4 + (f >> n + 2 * i & 3) not in (2, 3, 7, 11, 14, 15) for i in range(n)
    )


BC6 = [(2, 0), (2, 1)] + [(5, m) for m in (2, 6, 10, 14, 18, 22, 26, 30, 3, 7, 11, 15)]


def random_blocks(R, fmt, n):
    if fmt == "astc4x4":
        return astc(R, n)
    if fmt == "bc7":
        return pack(put(bits(R), 0, i % 8 + 1, 1 << i % 8) for i in range(n))
    if fmt[:3] == "bc6":
        return pack(put(bits(R), 0, *BC6[i % 14]) for i in range(n))
    return b"".join(
        (R.bytes(8) if FORMATS[fmt].size == 16 else b"") + (etc if "etc" in fmt else bc1)(R, i) for i in range(n)
    )


ETC = np.array([(2, 8), (5, 17), (9, 29), (13, 42), (18, 60), (24, 80), (33, 106), (47, 183)])


def etc_encode(p, alpha):
    """A plain encoder for one 4x4 block: individual or differential mode; EAC alpha with table 0."""
    p, best = p.transpose(1, 0, 2).reshape(16, 4).astype(int), None
    for flip in (0, 1):
        side = (np.arange(16) % 4 if flip else np.arange(16) // 4) // 2
        mean = np.array([p[side == s, :3].mean(0) for s in (0, 1)])
        q = np.rint(mean * 31 / 255).astype(int)
        diff = bool((abs(q[1] - q[0] + 0.5) < 4).all())
        if diff:
            base, head = q << 3 | q >> 2, q[0] << 3 | (q[1] - q[0]) & 7
        else:
            q = np.rint(mean / 17).astype(int)
            base, head = q * 17, q[0] << 4 | q[1]
        e = (
            (np.clip(base[side][:, None, None] + np.c_[ETC, -ETC][..., None], 0, 255) - p[:, None, None, :3]) ** 2
        ).sum(-1)
        tab = np.array([e[side == s].min(2).sum(0).argmin() for s in (0, 1)])
        e = e[np.arange(16), tab[side]]
        idx = sum((int(k) >> 1) << 16 + i | (int(k) & 1) << i for i, k in enumerate(e.argmin(1)))
        cand = e.min(1).sum(), bytes([*head, tab[0] << 5 | tab[1] << 2 | diff << 1 | flip]) + idx.to_bytes(4, "big")
        best = min(best or cand, cand)
    if not alpha:
        return best[1]
    a = p[:, 3]
    mid, mul = int(a.min() + a.max()) // 2, int(np.clip(round(np.ptp(a) / 29), 1, 15))
    k = abs(np.clip(mid + mul * np.array([-3, -6, -9, -15, 2, 5, 8, 14]), 0, 255) - a[:, None]).argmin(1)
    return bytes([mid, mul << 4]) + sum(int(x) << 45 - 3 * i for i, x in enumerate(k)).to_bytes(6, "big") + best[1]


def encode(fmt, img):
    """img: square RGBA8. nvcompress for BC1/BC3, astcenc for ASTC, the current GL driver for BC6H/BC7."""
    n = len(img)
    size = n * n // 16 * FORMATS[fmt].size
    if "etc" in fmt:
        return b"".join(
            etc_encode(img[y : y + 4, x : x + 4], fmt == "etc2rgba") for y in range(0, n, 4) for x in range(0, n, 4)
        )
    if fmt[:3] in ("bc6", "bc7"):
        from glctx import gl, gen, check

        f = img.astype("f4") / 255
        out = np.zeros(size, "u1")
        if fmt != "bc7":
            f = (f - (0.4 if fmt == "bc6hs" else 0)) ** 3 * 40
        gl.BindTexture(0x0DE1, gen(gl.GenTextures))
        gl.TexImage2D(0x0DE1, 0, FORMATS[fmt].gl, n, n, 0, 0x1908, 0x1406, f.astype("f4"))
        gl.GetCompressedTexImage(0x0DE1, 0, out)
        check("encode")
        return out.tobytes()
    with tempfile.TemporaryDirectory() as d:
        Image.fromarray(img).save(d + "/i.png")
        o = d + ("/o.astc" if "astc" in fmt else "/o.dds")
        if "astc" in fmt:
            sh("astcenc", "-cl", d + "/i.png", o, "4x4", "-thorough")
        else:
            sh("nvcompress", "-nocuda", "-nomips", "-" + fmt, d + "/i.png", o)
        with open(o, "rb") as i:
            return i.read()[-size:]
