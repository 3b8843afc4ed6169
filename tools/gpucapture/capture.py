"""capture.py DIR DRIVER: runs every case of DIR on the device whose name contains DRIVER.

The results are written beside the inputs.
"""
import json, os, sys
import numpy as np
import ktx2
from glctx import DATA, data, delete, geti, gl, pixels, start, state, target, upload, use
from lookups import sample

VS = (
    DATA
    + "out vec2 uv;void main(){int i=gl_VertexID*6;gl_Position=vec4(d[i],d[i+1],d[i+2],d[i+3]);uv=vec2(d[i+4],d[i+5]);}"
)


def coverage(c):
    w, h, n, rows = c["width"], c["height"], c["samples"], []
    for i, tri in enumerate(c["triangles"]):
        data(np.pad(np.array(tri), ((0, 0), (0, 2))))
        use("out vec4 c;void main(){c=vec4(1);}", VS)
        t = target(w, h, 0x8058, n)
        gl.DrawArrays(4, 0, 3)
        if n > 1:
            use(
                "uniform sampler2DMS t;out vec4 c;void main(){int m=0;for(int s=0;s<%d;s++)"
                "if(texelFetch(t,ivec2(gl_FragCoord.xy),s).r>.5)m|=1<<s;c=vec4(m);}" % n
            )
            gl.BindTexture(0x9100, t)
            t = target(w, h)
            gl.DrawArrays(4, 0, 3)
        m = pixels(t, w, h)[..., 0].astype(int)
        rows += [(i, x, y, m[y, x]) for y, x in zip(*np.nonzero(m))]
    return rows


def floor(c, tex):
    w, h = c["width"], c["height"]
    index = tex._replace(
        fmt="rgba32f", levels=[np.full(tex.dims(l) + (4,), l, "f4").tobytes() for l in range(len(tex.levels))]
    )
    data(np.concatenate([np.array(c["triangles"]), np.array(c["uv"])], 2))

    def draw(t, expr):
        name = upload(t)
        state(t, c["sampler"])
        use("uniform sampler2D t;in vec2 uv;out vec4 c;void main(){c=%s;}" % expr, VS)
        out = target(w, h)
        gl.DrawArrays(4, 0, 3 * len(c["triangles"]))
        r = pixels(out, w, h)
        delete(name)
        return r

    a, used, col = (
        draw(tex, "vec4(uv,textureQueryLod(t,uv).y,1)"),
        draw(index, "texture(t,uv)"),
        draw(tex, "texture(t,uv)"),
    )
    return [(x, y, *a[y, x, :3], used[y, x, 0], *col[y, x]) for y, x in zip(*np.nonzero(a[..., 3]))]


def encode(v):
    """Writes v to all channels of an sRGB8_ALPHA8 target: red is sRGB-encoded, alpha plain UNORM8."""
    rows = -(-len(v) // 256)
    data(np.resize(v, rows * 256))
    use(DATA + "out vec4 c;void main(){c=vec4(d[int(gl_FragCoord.y)*256+int(gl_FragCoord.x)]);}")
    gl.Enable(0x8DB9)
    t = target(256, rows, 0x8C43)
    gl.DrawArrays(4, 0, 3)
    gl.Disable(0x8DB9)
    return pixels(t, 256, rows, dtype=np.uint8).reshape(-1, 4)[: len(v), [0, 3]]


def thresholds(ch):
    """Bisects for the smallest float32 that is written as code 1..255."""
    lo, hi, code = np.zeros(255, np.int32), np.full(255, 0x3F800000, np.int32), np.arange(1, 256)
    for _ in range(31):
        mid = (lo + hi) // 2
        up = encode(mid.view("f4"))[:, ch] >= code
        lo, hi = np.where(up, lo, mid), np.where(up, mid, hi)
    return hi.view("f4")


def load(path):
    with open(path) as i:
        return json.load(i)


def lookups(root, who):
    """Returns the formats that the driver refuses."""
    refused = []
    for c in load(f"{root}/cases.json"):
        t = ktx2.read(f"{root}/{c['texture']}")
        r = sample(t, ktx2.read_columns(f"{root}/{c['probes']}"), c["sampler"])
        if r is not None:
            ktx2.write_csv(f"{root}/{c['name']}.{who}.csv", "r,g,b,a", r)
        elif t.fmt not in refused:
            refused.append(t.fmt)
    return refused


def pictures(root, who):
    for n in load(f"{root}/raster/index.json"):
        c, out = load(f"{root}/raster/{n}.json"), f"{root}/raster/{n}.{who}.csv"
        if "uv" in c:
            ktx2.write_csv(out, "x,y,u,v,lod_query,lod_used,r,g,b,a", floor(c, ktx2.read(f"{root}/{c['texture']}")))
        else:
            ktx2.write_csv(out, "triangle,x,y,mask", coverage(c))
    ktx2.write_csv(
        f"{root}/write/ramp.{who}.csv", "srgb8,unorm8", encode(ktx2.read_csv(f"{root}/write/ramp.csv")[:, 0])
    )
    ktx2.write_csv(
        f"{root}/write/thresholds.{who}.csv", "code,srgb8,unorm8", zip(range(1, 256), thresholds(0), thresholds(1))
    )
    for n in load(f"{root}/mipgen/index.json"):
        t = ktx2.read(f"{root}/mipgen/{n}.ktx2")
        name = upload(t)
        gl.GenerateMipmap(0x0DE1)
        lv = [pixels(name, *t.dims(l), l, np.uint8).tobytes() for l in range(max(t.w, t.h).bit_length())]
        ktx2.write(f"{root}/mipgen/{n}.{who}.ktx2", t._replace(levels=lv))


def main(root, who):
    info = start(who)
    info["refused_formats"] = lookups(root, who)
    if os.path.isdir(f"{root}/raster"):
        pictures(root, who)
    target(8, 8, 0x8058, 4)
    pos = np.zeros((4, 2), "f4")
    for i in range(4):
        gl.GetMultisamplefv(0x8E50, i, pos[i])
    ext = [gl.GetStringi(0x1F03, i).decode() for i in range(geti(0x821D))]
    info.update(
        sample_positions_4x=pos.tolist(),
        subpixel_bits=geti(0x0D50),
        max_anisotropy=geti(0x84FF),
        max_lod_bias=geti(0x84FD),
        compression_extensions=[e for e in ext if "compression" in e],
    )
    with open(f"{root}/driver.{who}.json", "w") as o:
        json.dump(info, o, indent=1)
    print(info)


if __name__ == "__main__":
    main(*sys.argv[1:])
