
// What stands above the pictures: why a case failed, and which pictures are not shown.

// The size comes first, since nothing else can be judged until it is the same.
function cause({ diagnosis, sizes, pass, judgements, decisive, not_searched }) {
  const faults = diagnosis?.faults ?? [];
  if (!sizes && !faults.length && !not_searched) return [];
  const heading = (name, detail) => el("h3", {}, span(pass ? "note" : "bad", name), detail && `: ${detail}`);
  const term = (name, text) => text && [el("dt", {}, name), el("dd", {}, text)];
  const explain = ({ name, detail, evidence, fix }) =>
    el("div", {}, heading(name, detail), el("dl", {}, term("Evidence", evidence), term("Fix", fix)));
  const against = judgements?.[decisive]?.against;
  const aside = (text) => el("p", { className: "faint" }, text);
  return [
    el("div", {},
      sizes && heading("The sizes differ", sizesOf(against, sizes)),
      faults.map(explain),
      not_searched && aside(`Its shading was not searched for a fault: ${not_searched}.`),
      diagnosis?.notes?.map(aside),
      diagnosis?.engine && aside(`It draws most like the preset ${diagnosis.engine}.`)),
    diagnosis?.roughness?.length && roughnessPlot(diagnosis.roughness),
  ];
}

const sizesOf = (against, { stored, actual }) => `${against} ${dimensions(stored)}, actual ${dimensions(actual)}`;

// Of pictures with several layers, the page shows the one that was scored.
function layers({ layer, failing_layers }) {
  const others = (failing_layers ?? []).filter((name) => name !== layer);
  return present([layer && `layer ${layer}`, others.length && `also failing: ${others.join(", ")}`]).join("; ");
}

function roughnessPlot(columns) {
  const x = (value) => 36 + 156 * clamp(value, 0, 1);
  const y = (value) => 124 - 116 * clamp(value, 0, 1);
  const ticks = (value) => [
    svg("text", { x: x(value), y: 138 }, value),
    svg("text", { x: 24, y: y(value) + 4 }, value),
  ];
  const dot = ({ intended, apparent }) =>
    svg("circle", { cx: x(intended), cy: y(apparent), r: 3 },
      svg("title", {}, `${short(intended)} looks like ${short(apparent)}`));
  const label = "Apparent against intended roughness";
  return svg("svg", { class: "plot", viewBox: "0 0 200 156", role: "img", "aria-label": label },
    svg("path", { d: `M${x(0)} ${y(1)}V${y(0)}H${x(1)}` }),
    svg("path", { class: "ideal", d: `M${x(0)} ${y(0)}L${x(1)} ${y(1)}` }),
    ...[0, 0.5, 1].flatMap(ticks),
    svg("text", { x: x(0.5), y: 152 }, "intended roughness"),
    svg("text", { transform: `translate(9 ${y(0.5)}) rotate(-90)` }, "apparent"),
    svg("polyline", { points: columns.map((c) => `${x(c.intended)},${y(c.apparent)}`).join(" ") }),
    ...columns.map(dot));
}

const shortfalls = {
  reduced: "To keep this page small, these are previews, with exact pixels only at the worst region.",
  linked: "To keep this page small, these pictures are left out.",
};

function notice(entry, exhibit) {
  if (!exhibit) {
    const differs = entry.pass && entry.judgements?.some((j) => j.pixels);
    return differs && "Of the cases that pass, only those nearest their limits have pictures.";
  }
  const figures = [
    ["actual", exhibit.actual],
    ["our rendering", exhibit.redrawn],
    ...(exhibit.stored ?? []).map((figure, i) => [entry.judgements[i].against, figure]),
    ...(exhibit.heat ?? []).map((figure) => ["heat map", figure]),
  ].filter(([, figure]) => figure);
  const problems = figures.filter(([, { problem }]) => problem && !entry.reason.includes(problem));
  const links = figures.map(([name, { file }]) => file && el("a", { href: file, target: "_blank" }, name));
  const shortfall = shortfalls[exhibit.detail];
  return [
    problems.map(([name, { problem }]) => el("div", {}, `Not shown: ${name}: ${problem}`)),
    shortfall && el("div", {}, shortfall, links.some(Boolean) && " In the report's folder:", links),
  ];
}
