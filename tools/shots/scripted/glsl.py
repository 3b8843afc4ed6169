"""Fills a shot's GLSL in with an engine's own names."""
import re


def fill(glsl, **values):
    return re.sub(r"\b(%s)\b" % "|".join(values), lambda name: f"({values[name[0]]})", glsl)


def level(settings, roughness, mapping, top):
    """Returns the level that a shot reads. mapping is the engine's own, of r."""
    lod = fill(mapping, r=fill(settings.misread or "r", r=roughness))
    return f"clamp({fill(settings.level or 'lod', lod=lod)}, 0.0, {top})"
