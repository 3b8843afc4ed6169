
// The warnings and tables under the pictures.

function details(entry, judgement, goTo) {
  const regions = judgement?.regions ?? [];
  const isSweep = regions.length === entry.roughness?.length * entry.metallic?.length;
  const notes = entry.diagnosis?.faults?.length ? null : entry.diagnosis?.notes; // or they stand with the cause
  return [
    notes && part("The diagnosis notes", notes.map((text) => el("p", {}, text))),
    warnings(entry),
    isSweep ? cells(entry, judgement, goTo) : worstRegions(judgement, goTo),
    wholePicture(entry),
  ];
}

const part = (title, ...children) => el("div", {}, el("h3", {}, title), children);
const verdictTone = ({ pass }) => (pass ? "good" : "bad");

// Each column is a heading, and a function that gives its cell for an item.
function table(columns, items) {
  const headings = el("tr", {}, columns.map(([heading]) => el("th", {}, heading)));
  const rows = items.map((item) => el("tr", {}, columns.map(([, cell]) => el("td", {}, cell(item)))));
  return el("div", { className: "scrolls" }, el("table", {}, headings, rows));
}

// The scores of a region or a judgement: the key, the heading and the decimals.
const scores = [
  ["ssim", "ssim", 4],
  ["color", "color", 2],
  ["mean", "mean", 2],
  ["shape", "shape", 2],
  ["ink", "ink", 2],
  ["detail", "detail", 2],
  ["pixels", "pixels that differ", 0],
  ["flip", "flip", 4],
];

// Gives a column to each score that any of the items has.
function scoreColumns(items) {
  return scores
    .filter(([key]) => items.some((item) => key in item))
    .map(([key, heading, decimals]) => [heading, (item) => item[key]?.toFixed(decimals)]);
}

function marginButton(region, goTo, ...more) {
  const properties = { className: verdictTone(region), title: "Zoom to it", onclick: () => goTo(region) };
  return el("button", properties, times(region.margin), more);
}

function warnings({ judgements, findings }) {
  const texts = [
    ...(judgements ?? []).flatMap((j) => (j.warnings ?? []).map((text) => `${j.against}: ${text}`)),
    ...(findings ?? []).map(({ name, message, fix }) => `${name}: ${message}` + (fix ? `. Fix: ${fix}` : "")),
  ];
  return texts.length && part("Warnings", texts.map((text) => el("p", { className: "note" }, text)));
}

function cells({ roughness, metallic }, { regions, against }, goTo) {
  const cell = (r) => marginButton(r, goTo, el("small", {}, `${r.ssim.toFixed(2)} · ${r.color.toFixed(1)}`));
  const columns = [
    ["roughness", (row) => span("faint", `metallic ${short(metallic[row])}`)],
    ...roughness.map((value, column) => [short(value), (row) => cell(regions[row * roughness.length + column])]),
  ];
  return part(`Each cell's margin against ${against}, with its ssim and color`, table(columns, [...metallic.keys()]));
}

function worstRegions(judgement, goTo) {
  const shown = 8;
  const differing = (judgement?.regions ?? []).filter((region) => region.margin > 0);
  const worst = differing.sort((a, b) => b.margin - a.margin).slice(0, shown);
  const columns = [
    ["margin", (region) => marginButton(region, goTo)],
    ["at", ({ x, y }) => `${x}, ${y}`],
    ["size", dimensions],
    ...scoreColumns(worst),
  ];
  return worst.length && part(`Worst regions against ${judgement.against}`, table(columns, worst));
}

function wholePicture({ judgements, limits }) {
  const scored = (judgements ?? []).map((j, i) => ({ ...j, limits: limits[i] })).filter((j) => !j.problem);
  const columns = [
    ["against", (j) => j.against],
    ["margin", (j) => span(verdictTone(j), times(j.margin))],
    ["limits", (j) => j.limits],
    ...scoreColumns(scored),
  ];
  const explanation = "A margin is the largest share of a limit that a region uses. Above 1× it fails.";
  return scored.length && part("Whole picture", table(columns, scored), el("p", { className: "faint" }, explanation));
}
