"""A shot's settings in the terms of Blender 3.4's EEVEE."""
import functools
import subprocess
from pathlib import Path

import glsl

HEALTHY = "Principled BSDF with single-scattering GGX, a world probe of 512, 8 samples, 64x32 spheres"
TONES = ["filmic"]
COMMAND = ["blender", "--background", "--factory-startup", "--python-exit-code", "1",
           "--python", Path(__file__).with_name("sweep.py")]
NATIVE = True


@functools.cache
def version():
    return subprocess.check_output(["blender", "--version"], text=True).split()[1]


def can_draw(settings):
    return settings.unpacked


def edits(settings):
    if settings.level or settings.misread:
        lod = glsl.level(settings, "roughness", "fast_sqrt(r) * prbLodCubeMax", "prbLodCubeMax")
        yield "float lod = fast_sqrt(roughness) * prbLodCubeMax;", f"float lod = {lod};"
    if settings.radiance:
        lookup = "textureLod_cubemapArray(probeCubes, vec4(R, 0.0), lod).rgb"
        yield lookup, f"{lookup} * {settings.radiance}"
    if settings.irradiance:
        yield "irradiance_from_cell_get(0, N)", f"irradiance_from_cell_get(0, N) * {settings.irradiance}"
    if settings.table:
        axes = "vec2(roughness, sqrt(1.0 - cos_theta))"
        yield axes, f"vec2({glsl.fill(settings.table, r='roughness', nv='sqrt(1.0 - cos_theta)')})"
    if not settings.fresnel:
        yield "vec3 f90 = mix(f0, vec3(1.0), fast_sqrt(specular));", "vec3 f90 = f0;"
    if settings.reversed:
        yield "vec3 R = -reflect(V, N);", "vec3 R = reflect(V, N);"
    if settings.normal_length != 1:
        yield "vec3 R = -reflect(V, N);", f"N *= {settings.normal_length}; vec3 R = -reflect(V, N);"
        yield "  float NV = dot(N, V);", f"  float NV = min(1.0, {settings.normal_length} * dot(N, V));"
    if settings.box_mips:
        # Level l of 6 is baked at a roughness of (l / 6)², and probe_roughness is the square of that.
        copied = "textureLod(probeHdr, R, 6.0 * pow(probe_roughness, 0.25)).rgb"
        yield "intensityFac * out_radiance / weight, 1.0", f"{copied}, 1.0"
