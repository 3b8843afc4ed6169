"""A shot's settings in the terms of Galacean 1.6."""
import json
from pathlib import Path

import glsl

HERE = Path(__file__).parent
HEALTHY = "PBRMaterial, an RGBM cube of 128 and harmonics from @galacean/tools-baker, MSAA, 64x32 spheres"
TONES = ["aces", "neutral"]
COMMAND = ["node", HERE / "browser.js"]
NATIVE = False


def version():
    return json.loads((HERE.parent / "node_modules/@galacean/engine/package.json").read_text())["version"]


def can_draw(settings):
    return not settings.dither


def edits(settings):
    if settings.level or settings.misread:
        lod = glsl.level(settings, "roughness", "r * float(maxMIPLevel)", "float(maxMIPLevel)")
        yield "return roughness * float(maxMIPLevel);", f"return {lod};"
    if settings.radiance:
        factor = glsl.fill(settings.radiance, lod="specularMIPLevel")
        yield "envMapColor.rgb * specularIntensity", f"envMapColor.rgb * specularIntensity * {factor}"
    if settings.irradiance:
        scaled = "irradiance *= scene_EnvMapLight.diffuseIntensity"
        yield scaled, f"{scaled} * {settings.irradiance}"
    if settings.table:
        at = glsl.fill(settings.table, r="roughness", nv="dotNV")
        yield "vec4 r = roughness * c0 + c1;", f"vec2 at = vec2({at}); vec4 r = at.x * c0 + c1;"
        yield "exp2( - 9.28 * dotNV )", "exp2(-9.28 * at.y)"
    if not settings.fresnel:
        yield "f0 * AB.x + f90 * AB.y", "f0 * (AB.x + AB.y)"
    if settings.reversed:
        yield "reflect(-geometry.viewDir, n)", "reflect(geometry.viewDir, n)"
    if settings.normal_length != 1:
        normal = "geometry.normal = getNormal(isFrontFacing)"
        yield normal, f"{normal} * {settings.normal_length}"
    if settings.encodes != 1:
        yield "color = linearToSRGB(color);", "color = linearToSRGB(color);" * settings.encodes
