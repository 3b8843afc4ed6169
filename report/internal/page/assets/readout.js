
// The two lines under the pictures.

function readout({ pointer, named, size, subject: { actual, stored, heat, redrawn } }) {
  const { x, y } = pointer ?? { x: -1 };
  if (x < 0 || y < 0 || x >= size.width || y >= size.height) {
    return span("faint", "Point at a pixel for its red, green, blue and alpha.");
  }
  const item = (name, text) => span("", span("faint", name + " "), text);
  const numbers = (values) => values.map(shortest).join(" ");
  const valuesOf = (picture) => {
    if (x >= picture.width || y >= picture.height) return "outside";
    return picture.at(x, y) ? numbers(picture.at(x, y)) : "not in this page";
  };
  const [want, got, level] = [stored, actual, heat].map((picture) => picture?.at(x, y));
  return [
    item("pixel", `${x}, ${y}`),
    named.filter(({ picture }) => picture !== redrawn).map(({ name, picture }) => item(name, valuesOf(picture))),
    want && got && stored.depth === actual.depth && item("change", numbers(got.map((value, c) => value - want[c]))),
    level && item("error", level[0] < atLimit ? times(level[0] / atLimit) : "beyond the limit"),
  ];
}

function legend({ view, named, size, subject: { judgement, failing, boxes, heat } }) {
  const item = (...children) => span("", ...children);
  const hasDepth = (depth) => named.some(({ picture }) => picture.depth === depth);
  const ramp = span("key ramp");
  const stops = heatColors.slice(1).map(([r, g, b]) => `rgb(${r} ${g} ${b})`);
  ramp.style.background = `linear-gradient(to right, ${stops})`;
  const failures = judgement?.tiles ? `${judgement.failing_tiles} of ${judgement.tiles} tiles fail` : "failing regions";
  return [
    view === "heat" && [
      item(ramp, "blue differs, within the limits; red is beyond them, and yellower the larger the change"),
      dimensions(heat) !== dimensions(size) && item("Only one of the pictures has the chequered part."),
    ],
    view === "flicker" && item("Space, or a click on the picture, holds it and flips by hand."),
    failing.length && item(span("key failing"), failures),
    boxes.length && item(span("key change"), "local change"),
    judgement?.ignored && item(span("key ignored"), "ignored"),
    hasDepth(2) && item("16-bit values run to 65535."),
    hasDepth(4) && item("HDR: values are linear light. It is shown times the exposure, in stops, clipped and as sRGB."),
  ];
}
