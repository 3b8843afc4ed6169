"""Surfaceless EGL + desktop OpenGL 4.5 core through ctypes."""
import ctypes as C
import numpy as np
from ktx2 import FORMATS

egl = C.CDLL("libEGL.so.1")
egl.eglGetProcAddress.restype = C.c_void_p
P = C.c_void_p


def proc(name, res=C.c_uint):
    fn = C.cast(egl.eglGetProcAddress(name.encode()), C.CFUNCTYPE(res))

    def call(*a):
        return fn(
            *[P(x.ctypes.data) if isinstance(x, np.ndarray) else C.c_float(x) if isinstance(x, float) else x for x in a]
        )

    return call


class _GL:
    def __getattr__(self, n):
        setattr(self, n, proc("gl" + n, C.c_char_p if n.startswith("GetString") else C.c_uint))
        return getattr(self, n)


gl = _GL()


def ints(*v):
    return np.array(v, np.int32)


def gen(fn):
    a = ints(0)
    fn(1, a)
    return int(a[0])


def geti(e):
    a = ints(0, 0, 0, 0)
    gl.GetIntegerv(e, a)
    return int(a[0])


def check(what):
    e = gl.GetError()
    if e:
        raise RuntimeError("GL error %#x in %s" % (e, what))


def start(want):
    """Makes a context on the first EGL device whose vendor or renderer contains `want`."""
    devs, n = (P * 16)(), ints(0)
    proc("eglQueryDevicesEXT")(16, devs, n)
    for d in devs[: n[0]]:
        dpy = P(proc("eglGetPlatformDisplayEXT", P)(0x313F, P(d), None))
        if not proc("eglInitialize")(dpy, None, None):
            continue
        proc("eglBindAPI")(0x30A2)
        ctx = P(proc("eglCreateContext", P)(dpy, None, None, ints(0x3098, 4, 0x30FB, 5, 0x30FD, 1, 0x3038)))
        if not ctx or not proc("eglMakeCurrent")(dpy, None, None, ctx):
            continue
        info = {k: gl.GetString(e).decode() for k, e in (("vendor", 0x1F00), ("renderer", 0x1F01), ("version", 0x1F02))}
        if want in (info["vendor"] + info["renderer"]).lower():
            gl.BindVertexArray(gen(gl.GenVertexArrays))
            gl.PixelStorei(0x0CF5, 1)
            gl.PixelStorei(0x0D05, 1)
            gl.Disable(0x0BD0)
            gl.BindBufferBase(0x90D2, 0, gen(gl.GenBuffers))
            return info
    raise SystemExit("no EGL device matches " + want)


FULL = "void main(){gl_Position=vec4(gl_VertexID==1?3:-1,gl_VertexID==2?3:-1,0,1);}"
DATA = "layout(std430,binding=0) readonly buffer B{float d[];};\n"
_programs = {}


def use(fs, vs=FULL):
    if (fs, vs) not in _programs:
        p = gl.CreateProgram()
        for kind, src in ((0x8B31, vs), (0x8B30, fs)):
            s = gl.CreateShader(kind)
            gl.ShaderSource(s, 1, C.byref(C.c_char_p(("#version 450 core\n" + src).encode())), None)
            gl.CompileShader(s)
            gl.AttachShader(p, s)
        gl.LinkProgram(p)
        ok = ints(0)
        gl.GetProgramiv(p, 0x8B82, ok)
        if not ok[0]:
            log = C.create_string_buffer(4096)
            gl.GetProgramInfoLog(p, 4096, None, log)
            raise RuntimeError(log.value.decode() + fs)
        _programs[fs, vs] = p
    gl.UseProgram(_programs[fs, vs])


def data(a):
    a = np.ascontiguousarray(a, np.float32)
    gl.BufferData(0x90D2, C.c_ssize_t(a.nbytes), a, 0x88E8)


_targets = {}


def target(w, h, fmt=0x8814, samples=1):
    """Binds a cleared offscreen target; returns its texture."""
    key = w, h, fmt, samples
    if key not in _targets:
        t = ints(0)
        gl.CreateTextures(0x9100 if samples > 1 else 0x0DE1, 1, t)
        t = int(t[0])
        if samples > 1:
            gl.TextureStorage2DMultisample(t, samples, fmt, w, h, 1)
        else:
            gl.TextureStorage2D(t, 1, fmt, w, h)
        f = gen(gl.CreateFramebuffers)
        gl.NamedFramebufferTexture(f, 0x8CE0, t, 0)
        _targets[key] = f, t
    gl.BindFramebuffer(0x8D40, _targets[key][0])
    gl.Viewport(0, 0, w, h)
    gl.Clear(0x4000)
    return _targets[key][1]


def pixels(t, w, h, level=0, dtype=np.float32):
    a = np.zeros((h, w, 4), dtype)
    gl.GetTextureImage(t, level, 0x1908, 0x1406 if dtype == np.float32 else 0x1401, a.nbytes, a)
    check("readback")
    return a


def upload(t):
    """Binds t to unit 0; returns its name, or None when the driver refuses the format."""
    f, name = FORMATS[t.fmt], gen(gl.GenTextures)
    gl.BindTexture(0x8513 if t.faces == 6 else 0x0DE1, name)
    for l, b in enumerate(t.levels):
        (w, h), n = t.dims(l), len(b) // t.faces
        for i in range(t.faces):
            to, part = 0x8515 + i if t.faces == 6 else 0x0DE1, b[i * n : (i + 1) * n]
            if f.block > 1:
                gl.CompressedTexImage2D(to, l, f.gl, w, h, 0, n, part)
            else:
                gl.TexImage2D(to, l, f.gl, w, h, 0, f.glfmt, f.gltype, part)
    return None if gl.GetError() else name


def delete(name):
    gl.DeleteTextures(1, ints(name))


DEFAULT = dict(
    min="linear",
    mag="linear",
    mip="linear",
    address_u="repeat",
    address_v="repeat",
    border=[0, 0, 0, 0],
    min_lod=-1000,
    max_lod=1000,
    lod_bias=0,
    max_anisotropy=1,
    seamless=False,
    base_level=0,
    max_level=1000,
)
WRAP = dict(repeat=0x2901, mirror=0x8370, clamp=0x812F, border=0x812D, mirror_once=0x8743)


def state(t, s):
    to = 0x8513 if t.faces == 6 else 0x0DE1
    mn = dict(none=0x2600, nearest=0x2700, linear=0x2702)[s["mip"]] + (s["min"] == "linear")
    for k, v in (
        (0x2801, mn),
        (0x2800, 0x2600 + (s["mag"] == "linear")),
        (0x2802, WRAP[s["address_u"]]),
        (0x2803, WRAP[s["address_v"]]),
        (0x813C, s["base_level"]),
        (0x813D, min(s["max_level"], len(t.levels) - 1)),
    ):
        gl.TexParameteri(to, k, v)
    for k, v in ((0x813A, "min_lod"), (0x813B, "max_lod"), (0x8501, "lod_bias"), (0x84FE, "max_anisotropy")):
        gl.TexParameterf(to, k, float(s[v]))
    gl.TexParameterfv(to, 0x1004, np.array(s["border"], np.float32))
    (gl.Enable if s["seamless"] else gl.Disable)(0x884F)
    check("sampler state")


CALLS = {
    3: ("2D", "textureLod(t,V2(0),d[i+2])"),
    4: ("Cube", "textureLod(t,V3(0),d[i+3])"),
    6: ("2D", "textureGrad(t,V2(0),V2(2),V2(4))"),
    9: ("Cube", "textureGrad(t,V3(0),V3(3),V3(6))"),
}


def sample(t, probes, s):
    """One probe fills one 2x2 quad of an RGBA32F target, so no driver shares a LOD between probes."""
    name = upload(t)
    if name is None:
        return None
    state(t, {**DEFAULT, **s})
    n, k = probes.shape
    rows = -(-n // 256)
    data(np.resize(probes, (rows * 256, k)))
    use(
        DATA + "#define V2(o) vec2(d[i+o],d[i+o+1])\n#define V3(o) vec3(V2(o),d[i+o+2])\n"
        "uniform sampler%s t;out vec4 c;void main(){ivec2 p=ivec2(gl_FragCoord.xy)/2;int i=(p.y*256+p.x)*%d;c=%s;}"
        % (CALLS[k][0], k, CALLS[k][1])
    )
    out = target(512, 2 * rows)
    gl.DrawArrays(4, 0, 3)
    r = pixels(out, 512, 2 * rows)[::2, ::2].reshape(-1, 4)[:n].copy()
    delete(name)
    return r
