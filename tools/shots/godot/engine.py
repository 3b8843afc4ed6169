"""A shot's settings in the terms of Godot 3's GLES3 renderer."""
import functools
import subprocess
from pathlib import Path

import glsl

HEALTHY = "GLES3, a PanoramaSky with the default radiance size of 128, MSAA, 64x32 spheres"
TONES = ["reinhard", "filmic", "aces"]
COMMAND = ["godot3", "--audio-driver", "Dummy", "--path", Path(__file__).parent, "--script", "sweep.gd"]
NATIVE = True


@functools.cache
def version():
    return subprocess.run(["godot3", "--version"], capture_output=True, text=True).stdout.split(".stable")[0]


def can_draw(settings):
    """Nothing is packed, the levels are layers of an array, not mips, and debanding came after 3.2."""
    return settings.unpacked and not settings.box_mips and not settings.dither


def edits(settings):
    if settings.level or settings.misread:
        lod = glsl.level(settings, "p_roughness", "r * RADIANCE_MAX_LOD", "RADIANCE_MAX_LOD")
        yield "float index = p_roughness * RADIANCE_MAX_LOD;", f"float index = {lod};"
    if settings.radiance:
        factor = glsl.fill(settings.radiance, lod="roughness * RADIANCE_MAX_LOD")
        yield "env_reflection_light = radiance;", f"env_reflection_light = radiance * {factor};"
    if settings.irradiance:
        yield "env_ambient *= 1.0 - F;", f"env_ambient *= (1.0 - F) * {settings.irradiance};"
    if settings.table:
        at = glsl.fill(settings.table, r="roughness", nv="ndotv")
        yield "vec4 r = roughness * c0 + c1;", f"vec2 at = vec2({at}); vec4 r = at.x * c0 + c1;"
        yield "exp2(-9.28 * ndotv)", "exp2(-9.28 * at.y)"
    if not settings.fresnel:
        yield "vec3 F = f0 + (max(vec3(1.0 - roughness), f0) - f0) * pow(1.0 - ndotv, 5.0);", "vec3 F = f0;"
        yield "env.x * F + env.y", "(env.x + env.y) * F"
    if settings.reversed:
        yield "reflect(-eye_vec, normal)", "reflect(eye_vec, normal)"
    if settings.normal_length != 1:
        yield "vec3 normal = normalize(normal_interp);", f"vec3 normal = normal_interp * {settings.normal_length};"
