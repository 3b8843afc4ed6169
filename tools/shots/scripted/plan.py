"""Which shots make a set. A shot is a healthy one with some settings changed; the engines' modules read them."""
import math
from dataclasses import dataclass, replace
from typing import Callable


@dataclass(frozen=True)
class Settings:
    # The scene.
    segments: int = 64
    antialias: bool = True
    dither: bool = False
    decodes: int = 1  # how often the base colour is decoded from sRGB
    color_order: tuple = (0, 1, 2)
    material: Callable = lambda roughness, metallic: (roughness, metallic)
    f0: float = 0.04
    # The environment.
    turn: float = 0
    gain: float = 1
    clamp: float = 0
    warp: str = ""  # a function of panorama.py
    box_mips: bool = False
    unpacked: bool = True
    # GLSL for the engine's shader.
    level: str = ""  # of the roughness r, and the level lod that the engine maps it to
    misread: str = ""  # the roughness that the level is chosen for, of r
    radiance: str = ""  # a factor on the prefiltered light, of lod
    irradiance: str = ""  # a factor on the diffuse light
    table: str = ""  # the roughness and the cosine at which the DFG term is taken, of r and nv
    normal_length: float = 1
    reversed: bool = False
    fresnel: bool = True
    # The output.
    encodes: int = 1
    tone: str = ""
    read_back: str = ""  # a slip of draw.py


@dataclass(frozen=True)
class Change:
    detail: str
    settings: dict


@dataclass(frozen=True)
class Shot:
    name: str
    faults: list
    detail: str
    settings: Settings


def change(detail, **settings):
    return Change(detail, settings)


def decode(c):
    return c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4


def level(glsl):
    return change(f"shader: the level is {glsl}", level=glsl)


def misread(glsl):
    return change(f"shader: the level is chosen for roughness {glsl}", misread=glsl)


def material(detail, function):
    return change(f"material: {detail}", material=function)


def warp(name):
    return change(f"panorama: {name.replace('_', ' ')}", warp=name)


# Each fault has several forms, and sets take turns with them.
FAULTS = {
    "max-lod-zero": [level("0.0")],
    "max-lod-low": [level(f"min(lod, {top})") for top in (3.0, 2.0, 3.5)],
    "roughness-mip-too-sharp": [misread("r * r"), level("lod * 0.5"), material("r * r", lambda r, m: (r * r, m))],
    "roughness-mip-too-blurry": [level("lod + 1.0"), misread("sqrt(r)"), level("lod * 1.5")],
    "mip-nearest": [level("floor(lod + 0.5)")],
    "mips-unfilled": [change("shader: the levels above 0 read as black", radiance="max(0.0, 1.0 - lod)")],
    "mips-not-prefiltered": [change("shader: the baker copies box-filtered mips", box_mips=True)],
    "roughness-inverted": [material("gloss for roughness", lambda r, m: (1 - r, m))],
    "metallic-roughness-swapped": [material("metallic and roughness exchanged", lambda r, m: (m, r))],
    "metallic-missing": [material("metallic is 0", lambda r, m: (r, 0))],
    "srgb-on-data": [material("metallic and roughness decoded as sRGB", lambda r, m: (decode(r), decode(m)))],
    "srgb-decode-missing": [change("the sRGB base colour is used as if it were linear", decodes=0)],
    "srgb-decode-twice": [change("the base colour is decoded twice", decodes=2)],
    "srgb-encode-missing": [change("the output is not encoded", encodes=0)],
    "srgb-encode-twice": [change("the output is encoded once more", encodes=2)],
    "env-flipped-y": [warp("flipped_y")],
    "env-mirrored": [warp("mirrored_x"), warp("mirrored_z")],
    "env-rotated": [change(f"the environment turns {turn} degrees about +Y", turn=turn) for turn in (90, 180, -35)],
    "env-clamped-ldr": [change("the panorama is clamped to 1", clamp=1)],
    "cube-faces-swapped": [warp(f"faces_{axis}_swapped") for axis in "xyz"],
    "cube-face-flipped": [warp("face_pz_upside_down"), warp("faces_upside_down"), warp("face_py_turned")],
    "exposure": [change(f"all light is scaled by {gain}", gain=gain) for gain in (0.5, 1.4, 0.8)],
    "diffuse-missing": [change("shader: the irradiance is zero", irradiance="0.0")],
    "diffuse-gain": [change(f"shader: the irradiance is scaled by {gain:.3f}", irradiance=f"{gain:.5f}")
                     for gain in (1 / math.pi, math.pi, 0.6)],
    "specular-missing": [change("shader: the prefiltered light is zero", radiance="0.0")],
    "specular-level": [change(f"a dielectric's F0 is {f0}", f0=f0) for f0 in (0.16, 0.08, 0.01)],
    "fresnel-missing": [change("shader: F0 at all angles", fresnel=False)],
    "dfg-flipped": [change("shader: the DFG term is taken at 1 - roughness", table="1.0 - r, nv")],
    "dfg-transposed": [change("shader: the DFG term's arguments are exchanged", table="nv, r")],
    "normals-unnormalized": [change(f"shader: normals are {length} long", normal_length=length)
                             for length in (0.45, 0.8, 1.3)],
    "reflection-reversed": [change("shader: reflect(V, N) for reflect(-V, N)", reversed=True)],
    "rgbm-undecoded": [change("the RGBM cube is read as colour", unpacked=False)],
    "flipped-y": [change("the rows are read back bottom first", read_back="bottom_up")],
    "channels-swapped": [change("the picture is read back as BGRA", read_back="bgra"),
                         change("the base colour is given as BGR", color_order=(2, 1, 0))],
}

PAIRS = [
    ("max-lod-zero", "srgb-encode-missing"), ("env-rotated", "exposure"),
    ("roughness-inverted", "srgb-decode-missing"), ("metallic-missing", "flipped-y"),
    ("max-lod-zero", "env-mirrored"), ("srgb-on-data", "exposure"),
]

HARMLESS = {
    "coarse-mesh": change("32x16 spheres", segments=32),
    "fine-mesh": change("128x64 spheres", segments=128),
    "aliased": change("no antialiasing", antialias=False),
    "dither": change("dithering on", dither=True),
}


def shot(name, faults, *changes):
    settings = Settings()
    for each in changes:
        settings = replace(settings, **each.settings)
    return Shot(name, list(faults), "; and ".join(each.detail for each in changes), settings)


def plan(engine, number):
    """Returns the shots of a set, the healthy one first. Its number chooses the faults' forms and the pairs."""
    def form(name):
        return FAULTS[name][number % len(FAULTS[name])]

    pairs = [PAIRS[(2 * number + i) % len(PAIRS)] for i in range(2)]
    shots = [shot("healthy", [], change(engine.HEALTHY))]
    shots += [shot(name, [name], form(name)) for name in FAULTS]
    shots += [shot(f"tone-mapped.{tone}", ["tone-mapped"], change(f"the tone curve is {tone}", tone=tone))
              for tone in engine.TONES]
    shots += [shot("+".join(pair), pair, *map(form, pair)) for pair in pairs]
    shots += [shot(f"healthy.{name}", [], variant) for name, variant in HARMLESS.items()]
    return [each for each in shots if engine.can_draw(each.settings)]
