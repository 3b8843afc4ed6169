"""Draws labels with a changed digit, paler ink or a quarter pixel's move, and their labels.json, for tools/slips.

    python3 draw.py DIR FONT_FILE...

It needs Pillow and NumPy. Each font is drawn at 11 to 14 pixels, dark on light and light on dark, hinted and not,
on a plain page and over a busy one.
"""
import itertools
import json
import random
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIZE = (160, 64)
FINE = 4  # samples a pixel, for text that is not hinted
THEMES = {
    "dark": [((34, 34, 34), (255, 255, 255)), ((20, 50, 140), (235, 232, 224)), ((85, 85, 85), (240, 240, 240))],
    "light": [((238, 238, 238), (24, 28, 32)), ((255, 210, 60), (40, 50, 80)), ((170, 170, 170), (30, 30, 30))],
}
WORDINGS = ["Ammo {}", "Score: {} pts", "{}", "HP {} / 250", "Total ${}.50"]


def coverage(text, font_file, size, hinted, quarters=0):
    """Returns how much of each pixel the text covers, when it is moved right by some quarters of a pixel."""
    scale = 1 if hinted else FINE
    mask = Image.new("L", (SIZE[0] * scale, SIZE[1] * scale))
    font = ImageFont.truetype(font_file, size * scale)
    ImageDraw.Draw(mask).text(((10 + size) * scale, (9 + size) * scale), text, fill=255, font=font)
    fine = np.asarray(mask, float).repeat(FINE // scale, 0).repeat(FINE // scale, 1)
    fine = np.roll(fine, quarters * FINE // 4, axis=1)
    return fine.reshape(SIZE[1], FINE, SIZE[0], FINE).mean((1, 3))[..., None] / 255


def clutter(rng):
    """Returns blotches of several sizes, about 20 codes strong."""
    layers = []
    for side in (1, 3, 9):
        noise = np.random.default_rng(rng.getrandbits(32)).normal(0, 14, (SIZE[1] // side, SIZE[0] // side))
        layers.append(np.asarray(Image.fromarray(noise.astype("f4")).resize(SIZE, Image.BICUBIC)))
    return sum(layers)[..., None]


def variants(rng, font_file, size, theme, hinted, busy):
    """Returns the pictures of one label, by name."""
    ink, paper = (np.array(colour, float) for colour in rng.choice(THEMES[theme]))
    if busy:
        paper = 0.7 * paper + 0.3 * 128 + clutter(rng)
    wording, kept = rng.choice(WORDINGS), rng.randrange(1, 10)
    before, after = (wording.format(f"{kept}{digit}") for digit in rng.sample(range(10), 2))
    covered = coverage(before, font_file, size, hinted)
    masks = {
        "golden": covered,
        "digit": coverage(after, font_file, size, hinted),
        "paler": covered * 2 / 3,
        "quarter-px": coverage(before, font_file, size, hinted, quarters=1),
    }
    return {name: (paper + mask * (ink - paper)).clip(0, 255).round().astype("u1") for name, mask in masks.items()}


def main(out, font_files):
    labels = []
    for font_file, size, theme, hinted, busy in itertools.product(font_files, range(11, 15), THEMES, (0, 1), (0, 1)):
        title = f"{Path(font_file).stem}-{size}-{theme}{'-hinted' * hinted}{'-busy' * busy}"
        (out / title).mkdir(parents=True, exist_ok=True)
        for name, picture in variants(random.Random(title), font_file, size, theme, hinted, busy).items():
            Image.fromarray(picture).save(out / title / f"{name}.png", compress_level=1)
            if name != "golden":
                harmless = name == "quarter-px"
                labels.append({
                    "file": f"{title}/{name}.png",
                    "golden": f"{title}/golden.png",
                    "kind": name + ", over a busy page" * busy,
                    "verdict": "pass" if harmless else "fail",
                    "names": None if harmless else ["local-change"],
                })
    (out / "labels.json").write_text(json.dumps(labels, indent=1))


main(Path(sys.argv[1]), sys.argv[2:])
