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
RGBA32UI = 0x8D70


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
    if fmt != RGBA32UI:  # every pixel of which is drawn
        gl.Clear(0x4000)
    return _targets[key][1]


def pixels(t, w, h, level=0, dtype=np.float32):
    a = np.zeros((h, w, 4), dtype)
    layout = {np.float32: (0x1908, 0x1406), np.uint8: (0x1908, 0x1401), np.uint32: (0x8D99, 0x1405)}[dtype]
    gl.GetTextureImage(t, level, *layout, a.nbytes, a)
    check("readback")
    return a


TARGETS = {
    "1D": 0x0DE0,
    "1DArray": 0x8C18,
    "2D": 0x0DE1,
    "2DArray": 0x8C1A,
    "2DRect": 0x84F5,
    "3D": 0x806F,
    "Cube": 0x8513,
    "CubeArray": 0x9009,
}


def shape(t, unnormalized=False):
    """The end of the name of t's sampler type in GLSL. OpenGL's unnormalized coordinates are a kind of texture."""
    if unnormalized:
        return "2DRect"
    return ("Cube" if t.faces == 6 else "3D" if t.d else "2D" if t.h else "1D") + ("Array" if t.layers else "")


def upload(t, unnormalized=False):
    """Binds t to unit 0; returns its name, or None when the driver refuses the format."""
    f, name, kind = FORMATS[t.fmt], gen(gl.GenTextures), shape(t, unnormalized)
    gl.BindTexture(TARGETS[kind], name)
    if kind == "1DArray":  # without this, Mesa 22.3 can sample zeros from every level but the first
        gl.TexStorage2D(TARGETS[kind], len(t.levels), f.gl, t.w, t.layers)
    for l, b in enumerate(t.levels):
        (w, h), n = t.dims(l), t.surfaces(l)
        size = {"1D": [w], "1DArray": [w, n], "2D": [w, h], "2DRect": [w, h], "Cube": [w, h]}.get(kind, [w, h, n])
        targets = range(0x8515, 0x851B) if kind == "Cube" else [TARGETS[kind]]
        step = len(b) // len(targets)
        for i, to in enumerate(targets):
            part = b[i * step : (i + 1) * step]
            if kind == "1DArray":
                gl.TexSubImage2D(to, l, 0, 0, *size, f.glfmt, f.gltype, part)
            elif f.block > 1:
                getattr(gl, f"CompressedTexImage{len(size)}D")(to, l, f.gl, *size, 0, step, part)
            else:
                getattr(gl, f"TexImage{len(size)}D")(to, l, f.gl, *size, 0, f.glfmt, f.gltype, part)
    return None if gl.GetError() else name


def delete(name):
    gl.DeleteTextures(1, ints(name))


DEFAULT = dict(
    min="linear",
    mag="linear",
    mip="linear",
    address_u="repeat",
    address_v="repeat",
    address_w="repeat",
    border=[0, 0, 0, 0],
    min_lod=-1000,
    max_lod=1000,
    lod_bias=0,
    max_anisotropy=1,
    seamless=False,
    base_level=0,
    max_level=1000,
    comparison="none",
    reduction="average",
    unnormalized=False,
)
WRAP = dict(repeat=0x2901, mirror=0x8370, clamp=0x812F, border=0x812D, mirror_once=0x8743)
COMPARISONS = "never less equal less_equal greater not_equal greater_equal always".split()


def state(t, s):
    s = {**DEFAULT, **s}
    to = TARGETS[shape(t, s["unnormalized"])]
    mn = dict(none=0x2600, nearest=0x2700, linear=0x2702)[s["mip"]] + (s["min"] == "linear")
    whole = {
        0x2801: mn,
        0x2800: 0x2600 + (s["mag"] == "linear"),
        0x2802: WRAP[s["address_u"]],
        0x2803: WRAP[s["address_v"]],
    }
    if not s["unnormalized"]:
        whole.update({0x813C: s["base_level"], 0x813D: min(s["max_level"], len(t.levels) - 1)})
    if t.d:
        whole[0x8072] = WRAP[s["address_w"]]
    if s["comparison"] != "none":
        whole.update({0x884C: 0x884E, 0x884D: 0x200 + COMPARISONS.index(s["comparison"])})
    if s["reduction"] != "average":
        whole[0x9366] = dict(min=0x8007, max=0x8008)[s["reduction"]]
    for k, v in whole.items():
        gl.TexParameteri(to, k, v)
    for k, v in ((0x813A, "min_lod"), (0x813B, "max_lod"), (0x8501, "lod_bias"), (0x84FE, "max_anisotropy")):
        if not s["unnormalized"]:
            gl.TexParameterf(to, k, float(s[v]))
    if t.fmt.endswith("i"):
        set_border = gl.TexParameterIuiv if t.fmt.endswith("ui") else gl.TexParameterIiv
        set_border(to, 0x1004, np.array(s["border"], np.int64).astype(np.int32))
    else:
        gl.TexParameterfv(to, 0x1004, np.array(s["border"], np.float32))
    (gl.Enable if s["seamless"] else gl.Disable)(0x884F)
    check("sampler state")
