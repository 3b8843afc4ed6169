
const entries = Array.from(document.querySelectorAll("script.entry"), (node) => ({ ...JSON.parse(node.textContent), node }));
const viewer = new Viewer();
const state = { status: "all", group: null, shown: entries, entry: null, pictures: null, against: 0 };

const tone = (entry) => (!entry.pass ? "bad" : entry.status === "passed" ? "good" : "note");

function buildList() {
  const rows = document.createDocumentFragment(), counts = new Map([["all", entries.length]]);
  for (const entry of entries) {
    const { margin, problem } = entry.judgements?.[entry.decisive] ?? {}, scored = margin > 0 && !problem && entry.status !== "updated";
    entry.row = el("button", { className: "row", title: `${entry.label}\n${entry.reason}`, onclick: () => select(entry) },
      span("label", el("bdi", {}, entry.label)), span("mark " + tone(entry), scored ? times(margin) : entry.status));
    entry.causes = (entry.diagnosis?.faults ?? []).map((fault) => fault.name);
    entry.words = [entry.label, ...entry.causes].join(" ").toLowerCase();
    rows.append(entry.row);
    counts.set(entry.status, (counts.get(entry.status) ?? 0) + 1);
  }
  fill("list", rows);
  fill("statuses", Array.from(counts, ([status, count]) => el("button", { value: status, onclick: () => filter(status) }, `${status} ${count}`)));
  const count = (detail) => entries.filter((entry) => entry.detail === detail).length;
  if (count("reduced") + count("linked")) {
    fill("budget", present([`Full pictures for ${count("exact")} cases`, count("reduced") && `previews for ${count("reduced")}`, count("linked") && `links for ${count("linked")}`]).join(", "));
  }
}

// A button for each cause, the commonest first, shows only the failures that share it.
function buildGroups() {
  const counts = new Map();
  for (const name of entries.flatMap((entry) => (entry.pass ? [] : [...new Set(entry.causes)]))) counts.set(name, (counts.get(name) ?? 0) + 1);
  const toggle = (name) => {
    state.group = state.group === name ? null : name;
    filter();
  };
  fill("groups", [...counts].sort((a, b) => b[1] - a[1]).map(([name, count]) =>
    el("button", { value: name, onclick: () => toggle(name) }, `${count} ${count > 1 ? "pictures" : "picture"}: ${name}`)));
}

function filter(status = state.status, preferred = state.entry) {
  const words = $("filter").value.toLowerCase().split(/\s+/);
  const inGroup = (entry) => !state.group || entry.causes.includes(state.group);
  for (const button of $("groups").children) press(button, button.value === state.group);
  for (const entry of entries) entry.row.hidden = !(["all", entry.status].includes(status) && inGroup(entry) && words.every((word) => entry.words.includes(word)));
  for (const button of $("statuses").children) press(button, button.value === status);
  Object.assign(state, { status, shown: entries.filter((entry) => !entry.row.hidden) });
  $("nothing").hidden = state.shown.length > 0;
  $("case").hidden = !state.shown.length;
  select(state.shown.includes(preferred) ? preferred : state.shown[0]);
}

async function select(entry) {
  if (entry === state.entry) return;
  state.entry?.row.removeAttribute("aria-current");
  Object.assign(state, { entry, pictures: null });
  if (!entry) return viewer.show({});
  entry.row.setAttribute("aria-current", true);
  if (document.activeElement.matches(".row")) entry.row.focus({ preventScroll: true });
  const list = $("list");
  list.scrollTop = clamp(list.scrollTop, entry.row.offsetTop + entry.row.offsetHeight - list.clientHeight, entry.row.offsetTop);
  $("case").setAttribute("aria-busy", true);

  // A key that is held down passes many cases, and only the last is decoded.
  await new Promise((resume) => setTimeout(resume));
  if (entry !== state.entry) return;
  const exhibit = entry.detail && JSON.parse(entry.node.nextElementSibling.textContent);
  const pictures = await loadExhibit(exhibit || {});
  if (entry !== state.entry) return;

  state.pictures = pictures;
  fill("name", entry.label);
  fill("status", entry.status);
  $("status").className = tone(entry);
  fill("reason", entry.reason);
  fill("cause", cause(entry.diagnosis));
  fill("notice", notice(entry, exhibit));
  fill("command", entry.command);
  fill("copy", "Copy");
  $("approve").hidden = !entry.command;
  $("case").scrollTop = 0;
  judgeAgainst(entry.decisive);
  $("case").setAttribute("aria-busy", false);
  if (location.protocol !== "about:") history.replaceState(null, "", "#" + encodeURIComponent(entry.name));
}

function judgeAgainst(index) {
  const { entry, pictures } = state, judgements = entry?.judgements ?? [];
  if (!pictures) return;
  const i = (state.against = index % judgements.length), judgement = judgements[i];
  fill("against", judgements.length > 1 && judgements.map((j, k) =>
    el("button", { ariaPressed: String(k === i), onclick: () => judgeAgainst(k) }, span(j.pass ? "good" : "bad", j.pass ? "✓ " : "✗ "), j.against)));
  fill("details", details(entry, judgement, (region) => viewer.goTo(region)));
  const boxes = entry.diagnosis?.boxes ?? [];
  viewer.show({ ...pictures, stored: pictures.stored[i], heat: pictures.heat[i], judgement, boxes, failing: failingAreas(judgement, pictures.tiles?.[i]) });
}

function step(by) {
  select(state.shown[clamp(state.shown.indexOf(state.entry) + by, 0, state.shown.length - 1)]);
}

function nextStatus() {
  const statuses = Array.from($("statuses").children, (button) => button.value);
  filter(statuses[(statuses.indexOf(state.status) + 1) % statuses.length]);
}

async function copy() {
  if (!$("command").textContent) return;
  try {
    await navigator.clipboard.writeText($("command").textContent);
    fill("copy", "Copied");
  } catch {
    getSelection().selectAllChildren($("command")); // a page served over plain HTTP has no clipboard
    fill("copy", "Selected: copy it");
  }
}

function holdFlicker() {
  viewer.setView("flicker");
  viewer.paused = true;
  viewer.flip();
}

// Arrows move a zoomed picture, and otherwise the selection or the divider.
function arrow(across, down) {
  if (viewer.camera) return viewer.pan(60 * across, 60 * down);
  if (down) return step(down);
  $("split").stepUp(5 * across);
  viewer.draw();
}

// Each row is the keys as the help line shows them, what they are for, and what they do.
const keys = [
  ["j k", "next, previous", { j: () => step(1), k: () => step(-1) }],
  ["/", "filter", { "/": () => $("filter").select() }],
  ["s", "status", { s: nextStatus }],
  ["1–4", "view", Object.fromEntries(Object.keys(views).map((view, i) => [i + 1, () => viewer.setView(view)]))],
  ["space", "flip", { " ": holdFlicker }],
  ["+ − 0", "zoom, fit", { "+": () => viewer.stepZoom(1), "=": () => viewer.stepZoom(1), "-": () => viewer.stepZoom(-1), 0: () => viewer.fit() }],
  ["arrows", "move", { ArrowLeft: () => arrow(-1, 0), ArrowRight: () => arrow(1, 0), ArrowUp: () => arrow(0, -1), ArrowDown: () => arrow(0, 1) }],
  ["w", "worst region", { w: () => viewer.goToWorst() }],
  ["o", "outlines", { o: () => viewer.toggleOutlines() }],
  ["r", "reference", { r: () => judgeAgainst(state.against + 1) }],
  ["c", "copy command", { c: copy }],
];

function onKey(event) {
  const { key, target } = event, action = keys.find(([, , actions]) => Object.hasOwn(actions, key))?.[2][key];
  if (target === $("filter")) {
    if (key === "Enter" || key === "Escape") target.blur();
  } else if (action && !(event.ctrlKey || event.metaKey || event.altKey) && !(target.type === "range" && key.startsWith("Arrow"))) {
    event.preventDefault();
    action();
  }
}

const addressed = () => entries.find((entry) => "#" + encodeURIComponent(entry.name) === location.hash);

$("plain").remove();
$("app").hidden = false;
$("filter").oninput = () => filter();
$("copy").onclick = copy;
addEventListener("keydown", onKey);
addEventListener("hashchange", () => filter(state.status, addressed()));
fill("help", keys.map(([names, purpose]) => span("", names.split(" ").map((name) => el("kbd", {}, name)), purpose)));
buildList();
buildGroups();
filter("all", addressed());
