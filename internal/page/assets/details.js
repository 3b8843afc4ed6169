
// The words and numbers round the pictures.

function readout({ pointer, named, width, height, subject: { actual, stored, heat, redrawn } }) {
  const { x, y } = pointer ?? { x: -1 };
  if (x < 0 || y < 0 || x >= width || y >= height) return span("faint", "Point at a pixel for its red, green, blue and alpha.");
  const item = (name, text) => span("", span("faint", name + " "), text);
  const numbers = (values) => values.map(shortest).join(" ");
  const absent = (picture) => (x < picture.width && y < picture.height ? "not in this page" : "outside");
  const [want, got, level] = [stored, actual, heat].map((picture) => picture?.at(x, y));
  return [
    item("pixel", `${x}, ${y}`),
    named.filter(({ picture }) => picture !== redrawn).map(({ name, picture }) => item(name, picture.at(x, y) ? numbers(picture.at(x, y)) : absent(picture))),
    want && got && stored.depth === actual.depth && item("change", numbers(got.map((value, c) => value - want[c]))),
    level && item("error", level[0] < atLimit ? times(level[0] / atLimit) : "beyond the limit"),
  ];
}

function legend({ view, named, subject: { judgement, failing, boxes } }) {
  const ramp = span("key ramp"), has = (depth) => named.some(({ picture }) => picture.depth === depth);
  ramp.style.background = `linear-gradient(to right, ${heatColors.slice(1).map(([r, g, b]) => `rgb(${r} ${g} ${b})`)})`;
  return [
    view === "heat" && span("", ramp, "blue differs, within the limits; red is beyond them, and yellower the larger the change"),
    view === "flicker" && span("", "Space holds it, and flips by hand."),
    failing.length && span("", span("key"), judgement.tiles ? `${judgement.failing_tiles} of ${judgement.tiles} tiles fail` : "failing regions"),
    boxes.length && span("", span("key change"), "local change"),
    judgement?.ignored && span("", span("key ignored"), "ignored"),
    has(2) && span("", "16-bit values run to 65535."),
    has(4) && span("", "HDR: values are linear light. It is shown times the exposure, in stops, clipped and as sRGB."),
  ];
}

function notice(entry, exhibit) {
  if (!exhibit) return entry.judgements?.some((j) => j.pixels) ? "Of the cases that pass, only those nearest their limits have pictures." : [];
  const figures = [["actual", exhibit.actual], ["our rendering", exhibit.redrawn], ...(exhibit.stored ?? []).map((figure, i) => [entry.judgements[i].against, figure])];
  const lacking = {
    reduced: "To keep this page small, these are previews, with exact pixels only at the worst region.",
    linked: "To keep this page small, these pictures are left out.",
  }[exhibit.detail];
  const links = figures.filter(([, figure]) => figure?.file).map(([name, figure]) => el("a", { href: figure.file, target: "_blank" }, name));
  return [
    [...figures, ...(exhibit.heat ?? []).map((figure) => ["heat map", figure])].map(([name, figure]) => figure?.problem && !entry.reason.includes(figure.problem) && el("div", {}, `Not shown: ${name}: ${figure.problem}`)),
    lacking && links.length && el("div", {}, lacking + " In the report's folder:", links),
  ];
}

function cause(diagnosis) {
  if (!diagnosis?.faults?.length) return [];
  const faults = diagnosis.faults.map(({ name, detail, evidence, fix }) =>
    el("div", {},
      el("h3", {}, span("bad", name), detail && `: ${detail}`),
      el("dl", {}, [["Evidence", evidence], ["Fix", fix]].map(([term, text]) => text && [el("dt", {}, term), el("dd", {}, text)]))));
  return [
    el("div", {}, faults, diagnosis.engine && el("p", { className: "faint" }, `It draws most like the preset ${diagnosis.engine}.`)),
    diagnosis.roughness?.length && roughnessPlot(diagnosis.roughness),
  ];
}

function roughnessPlot(columns) {
  const x = (value) => 36 + 156 * clamp(value, 0, 1), y = (value) => 124 - 116 * clamp(value, 0, 1);
  return svg("svg", { class: "plot", viewBox: "0 0 200 156", role: "img", "aria-label": "Apparent against intended roughness" },
    svg("path", { d: `M${x(0)} ${y(1)}V${y(0)}H${x(1)}` }),
    svg("path", { class: "ideal", d: `M${x(0)} ${y(0)}L${x(1)} ${y(1)}` }),
    ...[0, 0.5, 1].flatMap((tick) => [svg("text", { x: x(tick), y: 138 }, tick), svg("text", { x: 24, y: y(tick) + 4 }, tick)]),
    svg("text", { x: x(0.5), y: 152 }, "intended roughness"),
    svg("text", { transform: `translate(9 ${y(0.5)}) rotate(-90)` }, "apparent"),
    svg("polyline", { points: columns.map((c) => `${x(c.intended)},${y(c.apparent)}`).join(" ") }),
    ...columns.map((c) => svg("circle", { cx: x(c.intended), cy: y(c.apparent), r: 3 }, svg("title", {}, `${short(c.intended)} looks like ${short(c.apparent)}`))));
}

function table(headings, rows) {
  return el("table", {}, el("tr", {}, headings.map((text) => el("th", {}, text))), rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell)))));
}

function details(entry, judgement, goTo) {
  const part = (title, ...children) => el("div", {}, el("h3", {}, title), children);
  const margin = (region, ...more) => el("button", { className: region.pass ? "good" : "bad", title: "Zoom to it", onclick: () => goTo(region) }, times(region.margin), more);
  const warnings = [
    ...(entry.judgements ?? []).flatMap((j) => (j.warnings ?? []).map((text) => `${j.against}: ${text}`)),
    ...(entry.findings ?? []).map(({ name, message, fix }) => `${name}: ${message}` + (fix ? `. Fix: ${fix}` : "")),
  ];
  const regions = judgement?.regions ?? [], columns = entry.roughness?.length, isGrid = regions.length === columns * entry.metallic?.length;
  const worst = regions.filter((region) => region.margin > 0).sort((a, b) => b.margin - a.margin).slice(0, 8);
  const scored = (entry.judgements ?? []).map((j, i) => ({ ...j, limits: entry.limits[i] })).filter((j) => !j.problem);
  const flip = scored.some((j) => j.flip !== undefined);
  return [
    entry.diagnosis?.notes && part("The diagnosis notes", entry.diagnosis.notes.map((text) => el("p", {}, text))),
    warnings.length && part("Warnings", warnings.map((text) => el("p", { className: "note" }, text))),
    isGrid && part(`Each cell's margin against ${judgement.against}, with its ssim and color`,
      table(["roughness", ...entry.roughness.map((value) => short(value))], entry.metallic.map((metallic, row) => [
        span("faint", `metallic ${short(metallic)}`),
        ...regions.slice(row * columns, (row + 1) * columns).map((r) => margin(r, el("small", {}, `${r.ssim.toFixed(2)} · ${r.color.toFixed(1)}`))),
      ]))),
    !isGrid && worst.length && part(`Worst regions against ${judgement.against}`,
      table(["margin", "at", "size", "ssim", "color", "pixels that differ"],
        worst.map((r) => [margin(r), `${r.x}, ${r.y}`, `${r.width} × ${r.height}`, r.ssim.toFixed(3), r.color.toFixed(1), String(r.pixels)]))),
    scored.length && part("Whole picture",
      table(present(["against", "margin", "limits", "ssim", "color", "mean", "pixels that differ", flip && "flip"]),
        scored.map((j) => present([span("", j.against), span(j.pass ? "good" : "bad", times(j.margin)), j.limits, j.ssim.toFixed(4), j.color.toFixed(2), j.mean.toFixed(2), String(j.pixels), flip && span("", j.flip?.toFixed(4))]))),
      el("p", { className: "faint" }, "A margin is the largest share of a limit that a region uses. Above 1× it fails.")),
  ];
}
