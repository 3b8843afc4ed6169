
// A binding is its keys as the help line shows them, what they are for, and what each does.
function bindings(app) {
  const { viewer, list } = app;
  const zoomIn = () => viewer.stepZoom(1);
  const chooseView = (view, i) => [i + 1, () => viewer.setView(view)];
  return [
    ["j k", "next, back", { j: () => app.step(1), k: () => app.step(-1) }],
    ...app.desk.bindings,
    ["/", "filter", { "/": () => $("filter").select() }],
    ["s", "status", { s: () => list.nextStatus() }],
    ["1–4", "view", Object.fromEntries(Object.keys(views).map(chooseView))],
    ["space", "flip", { " ": () => viewer.flipByHand() }],
    ["+ − 0", "zoom, fit", { "+": zoomIn, "=": zoomIn, "-": () => viewer.stepZoom(-1), 0: () => viewer.fit() }],
    ["arrows", "move", forArrows("", (across, down) => arrow(app, across, down))],
    ["shift+arrows", "pixel", forArrows("Shift+", (across, down) => viewer.movePointer(across, down))],
    ["w", "worst", { w: () => viewer.goToWorst() }],
    ["o", "outlines", { o: () => viewer.toggleOutlines() }],
    ["r", "reference", { r: () => app.judgeAgainst(app.against + 1) }],
  ];
}

function forArrows(prefix, move) {
  return {
    [prefix + "ArrowLeft"]: () => move(-1, 0),
    [prefix + "ArrowRight"]: () => move(1, 0),
    [prefix + "ArrowUp"]: () => move(0, -1),
    [prefix + "ArrowDown"]: () => move(0, 1),
  };
}

// Arrows move the slider's divider, or else a zoomed picture, or else the selection.
function arrow(app, across, down) {
  const { viewer } = app;
  const dividerPercent = 5;
  const panPixels = 60;
  if (across && viewer.view === "slider") viewer.moveDivider(dividerPercent * across);
  else if (viewer.camera?.zoomed) viewer.moveCamera((camera) => camera.pan(panPixels * across, panPixels * down));
  else if (down) app.step(down);
}

// The case scrolls by itself, and the browser would give these keys to whatever has the focus.
function turnPage(direction) {
  const scroller = $("case").scrollHeight > $("case").clientHeight ? $("case") : document.documentElement;
  const overlap = 40;
  scroller.scrollBy(0, direction * (scroller.clientHeight - overlap));
}

// Whether a key means something to the element that has the focus. The current row is pressed already.
function belongsToTarget({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return true;
  if (target.matches("select")) return key === " " || key.startsWith("Arrow");
  if (key === " ") return target.matches("button:not(.row)");
  return key.startsWith("Arrow") && target.type === "range";
}

function listenForKeys(app) {
  const all = bindings(app);
  const actions = { PageDown: () => turnPage(1), PageUp: () => turnPage(-1) };
  for (const [, , own] of all) Object.assign(actions, own);
  const keyCaps = (names) => names.split(" ").map((name) => el("kbd", {}, name));
  fill("help", all.map(([names, purpose]) => span("", keyCaps(names), purpose)));

  addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    if (target === $("filter")) {
      if (key === "Escape") app.list.setFilters({ text: "" });
      if (key === "Escape" || key === "Enter") target.blur();
      return;
    }
    const chord = shiftKey && key.startsWith("Arrow") ? "Shift+" + key : key;
    if (!Object.hasOwn(actions, chord) || belongsToTarget(event)) return;
    event.preventDefault();
    actions[chord](event);
  });
}
