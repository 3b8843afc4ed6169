
const views = { side: "Side by side", slider: "Slider", flicker: "Flicker", heat: "Heat map" };

// The Viewer shows a case's pictures in panes that share one camera.
class Viewer {
  wanted = "side"; // it outlasts a case that cannot be shown so
  outlines = true;
  flipped = false;
  paused = false;
  panes = [];

  constructor() {
    this.buttons = Object.entries(views).map(([view, text]) => el("button", { id: "view-" + view, onclick: () => this.setView(view) }, text));
    fill("views", this.buttons);
    $("zoom-in").onclick = () => this.stepZoom(1);
    $("zoom-out").onclick = () => this.stepZoom(-1);
    $("fit").onclick = () => this.fit();
    $("worst").onclick = () => this.goToWorst();
    $("outlines").onclick = () => this.toggleOutlines();
    $("split").oninput = () => this.draw();
    $("exposure").oninput = () => this.expose();
    addEventListener("resize", () => this.arrange());
    setInterval(() => this.view === "flicker" && !this.paused && this.flip(), 450);
  }

  // Takes what is to be compared: the pictures actual, stored, heat and redrawn, a judgement, its failing areas and boxes. Any may be absent.
  show(subject) {
    const { actual, stored, redrawn, judgement } = (this.subject = subject);
    this.named = [[judgement?.against, stored], ["actual", actual], ["our rendering of the fault", redrawn]]
      .filter(([, picture]) => picture)
      .map(([name, picture]) => ({ name, picture }));
    const judged = [actual, stored].filter(Boolean), sized = judged.length ? judged : present([redrawn]);
    this.width = Math.max(...sized.map((p) => p.width));
    this.height = Math.max(...sized.map((p) => p.height));
    this.camera = this.pointer = null;
    $("viewer").hidden = !this.named.length;
    $("exposure-tool").hidden = !judged.some((p) => p.hdr);
    $("exposure").value = $("stops").value = 0;
    $("worst").disabled = !judgement?.regions?.length;
    this.arrange();
  }

  allows(view) {
    const { actual, stored, heat } = this.subject ?? {};
    return view === "side" || Boolean(view === "heat" ? heat : actual && stored);
  }

  get view() {
    return this.allows(this.wanted) ? this.wanted : "side";
  }

  setView(view) {
    if (!this.allows(view)) return;
    Object.assign(this, { wanted: view, paused: false });
    this.arrange();
  }

  // Makes the panes, in as many columns as shows the pictures largest.
  arrange() {
    this.panes = [];
    fill("stage");
    if (!this.named?.length) return;
    const count = this.view === "side" ? this.named.length : 1, gap = 6, caption = 20, below = 110;
    const top = $("stage").getBoundingClientRect().top - $("case").getBoundingClientRect().top + $("case").scrollTop;
    const room = { width: $("stage").clientWidth, height: Math.max(innerHeight - top - below - 40, 0.55 * innerHeight) };
    const layouts = Array.from({ length: count }, (_, i) => {
      const columns = i + 1, rows = Math.ceil(count / columns);
      const width = (room.width + gap) / columns - gap, height = (room.height + gap) / rows - gap - caption;
      return { columns, width, height, scale: Math.min(width / this.width, height / this.height) };
    });
    const best = layouts.reduce((a, b) => (b.scale > a.scale ? b : a));
    const scale = best.scale < 1 ? best.scale : Math.floor(best.scale); // so that pixels stay square
    this.pane = { width: Math.floor(best.width), height: Math.round(Math.max(best.scale * this.height, Math.min(best.height, 120))) };
    this.fitted = { scale, x: this.width / 2, y: this.height / 2 };
    this.panes = Array.from({ length: count }, () => this.newPane());
    $("stage").style.gridTemplateColumns = `repeat(${best.columns}, 1fr)`;
    fill("stage", this.panes.map(({ caption, canvas }) => el("div", { className: "pane" }, caption, canvas)));
    $("split").hidden = this.view !== "slider";
    Object.keys(views).forEach((view, i) => {
      press(this.buttons[i], view === this.view);
      this.buttons[i].disabled = !this.allows(view);
    });
    fill("legend", legend(this));
    this.draw();
  }

  newPane() {
    const { width, height } = this.pane;
    const canvas = el("canvas", { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
    Object.assign(canvas.style, { width: width + "px", height: height + "px" });
    const place = (event) => {
      const box = canvas.getBoundingClientRect();
      return { x: event.clientX - box.left, y: event.clientY - box.top };
    };
    let grip = null;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      const divider = this.view === "slider" && (!this.camera || Math.abs(place(event).x - this.divider) < 12);
      grip = { divider, ...place(event) };
      canvas.onpointermove(event);
    };
    canvas.onpointerup = canvas.onpointercancel = () => (grip = null);
    canvas.onpointermove = (event) => {
      const at = place(event);
      if (grip?.divider) $("split").value = (100 * at.x) / width;
      else if (grip) this.pan(grip.x - at.x, grip.y - at.y);
      grip &&= { ...grip, ...at };
      const { x, y } = this.toPicture(at);
      this.pointer = { x: Math.floor(x), y: Math.floor(y) };
      this.draw();
    };
    canvas.ondblclick = (event) => this.zoom(4, place(event));
    canvas.onwheel = (event) => {
      const scrolls = event.deltaY > 0 || $("case").scrollTop + scrollY > 0;
      if (scrolls && !this.camera && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(2 ** (-clamp(event.deltaY, -100, 100) / 200), place(event));
    };
    return { canvas, caption: el("div", { className: "caption" }) };
  }

  get divider() {
    return (this.pane.width * $("split").value) / 100;
  }

  // The scale, and the point of the picture that is in the middle of each pane.
  get eye() {
    return this.camera ?? this.fitted;
  }

  toPicture(at) {
    const { scale, x, y } = this.eye;
    return { x: x + (at.x - this.pane.width / 2) / scale, y: y + (at.y - this.pane.height / 2) / scale };
  }

  look(scale, x, y) {
    this.camera = scale > this.fitted.scale ? { scale, x: clamp(x, 0, this.width), y: clamp(y, 0, this.height) } : null;
    this.draw();
  }

  fit() {
    if (this.panes.length) this.look(0);
  }

  zoom(factor, about) {
    if (!this.panes.length) return;
    const { scale, x, y } = this.eye, next = Math.min(scale * factor, 128), still = about ? this.toPicture(about) : { x, y };
    this.look(next, still.x + ((x - still.x) * scale) / next, still.y + ((y - still.y) * scale) / next);
  }

  // Goes to the next power of two, up or down.
  stepZoom(by) {
    if (this.panes.length) this.zoom(2 ** (by * (Math.floor(by * Math.log2(this.eye.scale) + 1e-6) + 1)) / this.eye.scale);
  }

  pan(across, down) {
    const c = this.camera;
    if (c) this.look(c.scale, c.x + across / c.scale, c.y + down / c.scale);
  }

  goTo({ x, y, width, height }) {
    if (!this.panes.length) return;
    this.look(0.7 * Math.min(this.pane.width / width, this.pane.height / height), x + width / 2, y + height / 2);
    $("stage").scrollIntoView({ block: "nearest" });
  }

  goToWorst() {
    const regions = this.subject?.judgement?.regions;
    if (regions?.length) this.goTo(regions.reduce((a, b) => (b.margin > a.margin ? b : a)));
  }

  flip() {
    this.flipped = !this.flipped;
    this.draw();
  }

  toggleOutlines() {
    press($("outlines"), (this.outlines = !this.outlines));
    this.draw();
  }

  expose() {
    $("stops").value = $("exposure").value;
    for (const { picture } of this.named) if (picture.hdr) picture.develop($("exposure").valueAsNumber);
    this.draw();
  }

  draw() {
    if (!this.panes.length) return;
    const [stored, actual] = this.named, isOurs = ({ picture }) => picture === this.subject.redrawn;
    const sides = this.named.length > 2 ? [...this.named.slice(1), stored] : this.named; // our rendering stays beside the shot
    const title = ({ name, picture }) => span("", el("b", {}, name), span("faint", `  ${picture.width} × ${picture.height}`));
    this.panes.forEach(({ canvas, caption }, i) => {
      const paint = new Painter(canvas, this);
      const shown = { side: sides[i], slider: stored, flicker: this.flipped ? actual : stored, heat: actual }[this.view];
      caption.replaceChildren(title(shown));
      if (this.view === "heat") {
        paint.heat(shown.picture, this.subject.heat);
        caption.replaceChildren(el("b", {}, `error against ${stored.name}`));
      } else {
        paint.picture(shown.picture, isOurs(shown));
      }
      if (this.view === "slider") {
        paint.rightOf(this.divider, actual.picture);
        caption.append(title(actual));
      }
      if (this.outlines && !isOurs(shown)) paint.outlines(this.subject);
      if (this.pointer && this.eye.scale >= 6) paint.box({ ...this.pointer, width: 1, height: 1 }, "#fff");
    });
    $("stage").classList.toggle("zoomed", Boolean(this.camera));
    $("fit").textContent = Math.round(100 * this.eye.scale) + "%";
    fill("readout", readout(this));
  }
}
