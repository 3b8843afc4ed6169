"""record.py DRIVER TEXTURE.ktx2 PROBES.csv [SAMPLER.json] > RESULTS.csv

Prints one device's answers, for regress sample --expect.
"""
import json
import sys

import glctx
import ktx2
import lookups


def main(driver, texture, probes, sampler=None):
    print(glctx.start(driver.lower()), file=sys.stderr)
    # OpenGL's defaults, as regress sample has them.
    state = {"min": "nearest"}
    if sampler:
        with open(sampler) as file:
            state.update(json.load(file))
    if unknown := state.keys() - glctx.DEFAULT.keys() - {"version"}:
        sys.exit(f"{sampler}: unknown keys: {', '.join(sorted(unknown))}")
    results = lookups.sample(ktx2.read(texture), ktx2.read_columns(probes), state)
    if results is None:
        sys.exit(f"{texture}: the driver refuses this format")
    print("r,g,b,a")
    for row in results:
        print(",".join(map(ktx2.num, row)))


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
