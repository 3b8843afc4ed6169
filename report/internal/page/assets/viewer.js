
const views = { side: "Side by side", slider: "Slider", flicker: "Flicker", heat: "Heat map" };
const flickerMilliseconds = 450;

// The Viewer shows a case's pictures in panes that share one camera.
class Viewer {
  wanted = "side"; // it outlasts a case that cannot be shown so
  outlines = true;
  flipped = false;
  paused = false;
  subject = {};
  named = [];
  panes = [];

  constructor() {
    const button = ([view, text]) => el("button", { id: "view-" + view, onclick: () => this.setView(view) }, text);
    fill("views", Object.entries(views).map(button));
    $("zoom-in").onclick = () => this.stepZoom(1);
    $("zoom-out").onclick = () => this.stepZoom(-1);
    $("fit").onclick = () => this.fit();
    $("worst").onclick = () => this.goToWorst();
    $("outlines").onclick = () => this.toggleOutlines();
    $("pause").onclick = () => this.pause(!this.paused);
    $("split").oninput = () => this.draw();
    $("exposure").oninput = () => this.expose();
    addEventListener("resize", () => this.arrange());
    setInterval(() => {
      if (this.view === "flicker" && !this.paused) this.flip();
    }, flickerMilliseconds);
  }

  // Takes what is to be compared: the pictures actual, stored, heat and redrawn, a judgement, its failing
  // areas and the boxes of local changes. Any picture may be absent.
  show(subject) {
    const { actual, stored, redrawn, judgement } = subject;
    this.subject = subject;
    this.named = [
      { name: judgement?.against, picture: stored },
      { name: "actual", picture: actual },
      { name: "our rendering of the fault", picture: redrawn },
    ].filter(({ picture }) => picture);
    const judged = present([actual, stored]);
    const sized = judged.length ? judged : present([redrawn]);
    this.size = { width: Math.max(...sized.map((p) => p.width)), height: Math.max(...sized.map((p) => p.height)) };
    this.camera = null;
    this.pointer = null;
    $("viewer").hidden = !this.named.length;
    $("exposure-tool").hidden = !judged.some((picture) => picture.hdr);
    $("worst").disabled = !judgement?.regions?.length;
    this.arrange();
  }

  allows(view) {
    const { actual, stored, heat } = this.subject;
    return view === "side" || Boolean(view === "heat" ? heat : actual && stored);
  }

  get view() {
    return this.allows(this.wanted) ? this.wanted : "side";
  }

  setView(view) {
    if (!this.allows(view)) return;
    this.wanted = view;
    this.pause(false);
    this.arrange();
  }

  // Makes the panes. A zoomed camera stays where it was.
  arrange() {
    this.panes = [];
    fill("stage");
    if (!this.named.length) return;
    for (const view of Object.keys(views)) {
      press($("view-" + view), view === this.view);
      $("view-" + view).disabled = !this.allows(view);
    }
    $("split").hidden = this.view !== "slider";
    $("pause").hidden = this.view !== "flicker";
    fill("legend", legend(this));

    const count = this.view === "side" ? this.named.length : 1;
    const { columns, pane, scale } = bestLayout(count, this.size, stageRoom());
    const before = this.camera;
    this.camera = new Camera(this.size, pane, scale);
    if (before?.zoomed) this.camera.look(before.scale, before.x, before.y);
    this.panes = Array.from({ length: count }, () => this.newPane(pane));
    $("stage").style.gridTemplateColumns = `repeat(${columns}, 1fr)`;
    fill("stage", this.panes.map(({ caption, canvas }) => el("div", { className: "pane" }, caption, canvas)));
    this.draw();
  }

  newPane({ width, height }) {
    const canvas = el("canvas", {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    });
    Object.assign(canvas.style, { width: width + "px", height: height + "px" });
    new Gestures(canvas, this);
    return { canvas, caption: el("div", { className: "caption" }) };
  }

  // Where the slider's divider is in its pane.
  get divider() {
    return (this.camera.pane.width * $("split").value) / 100;
  }

  moveDivider(percent) {
    $("split").stepUp(percent);
    this.draw();
  }

  moveCamera(move) {
    if (!this.panes.length) return;
    move(this.camera);
    this.draw();
  }

  fit() {
    this.moveCamera((camera) => camera.fit());
  }

  stepZoom(direction) {
    this.moveCamera((camera) => camera.stepZoom(direction));
  }

  goTo(region) {
    this.moveCamera((camera) => camera.frame(region));
    $("stage").scrollIntoView({ block: "nearest" });
  }

  goToWorst() {
    const regions = this.subject.judgement?.regions;
    if (regions?.length) this.goTo(regions.reduce((a, b) => (b.margin > a.margin ? b : a)));
  }

  pointAt({ x, y }) {
    this.pointer = { x: Math.floor(x), y: Math.floor(y) };
    this.draw();
  }

  // Moves the pixel that is read out, which starts in the middle of the panes.
  movePointer(across, down) {
    this.moveCamera((camera) => {
      const from = this.pointer ?? camera;
      this.pointer = {
        x: clamp(Math.floor(from.x) + across, 0, this.size.width - 1),
        y: clamp(Math.floor(from.y) + down, 0, this.size.height - 1),
      };
      camera.follow(this.pointer);
    });
  }

  flip() {
    this.flipped = !this.flipped;
    this.draw();
  }

  flipByHand() {
    if (this.view !== "flicker") this.setView("flicker");
    this.pause(true);
    this.flip();
  }

  pause(paused) {
    this.paused = paused;
    press($("pause"), paused);
  }

  toggleOutlines() {
    this.outlines = !this.outlines;
    press($("outlines"), this.outlines);
    this.draw();
  }

  expose() {
    $("stops").value = $("exposure").value;
    for (const { picture } of this.named) picture.develop($("exposure").valueAsNumber);
    this.draw();
  }

  draw() {
    if (!this.panes.length) return;
    this.panes.forEach((pane, i) => this.drawPane(pane, this.named[i]));
    $("stage").classList.toggle("zoomed", this.camera.zoomed);
    $("fit").textContent = Math.round(100 * this.camera.scale) + "%";
    fill("readout", readout(this));
  }

  // Side by side, a pane shows the picture that is its own.
  drawPane({ canvas, caption }, own) {
    const [stored, actual] = this.named;
    const shown = { side: own, slider: stored, flicker: this.flipped ? actual : stored, heat: actual }[this.view];
    const isOurs = shown.picture === this.subject.redrawn;
    const title = (name, picture) => span("", el("b", {}, name), " ", span("faint", dimensions(picture)));
    const paint = new Painter(canvas, this.camera);
    if (this.view === "heat") {
      paint.heat(shown.picture, this.subject.heat);
      caption.replaceChildren(title(`error against ${stored.name}`, this.subject.heat));
    } else {
      paint.picture(shown.picture, isOurs);
      caption.replaceChildren(title(shown.name, shown.picture));
    }
    if (this.view === "slider") {
      paint.rightOf(this.divider, actual.picture);
      caption.append(title(actual.name, actual.picture));
    }
    if (this.outlines && !isOurs) paint.outlines(this.subject);
    const scaleForPointer = 6;
    if (this.pointer && this.camera.scale >= scaleForPointer) {
      paint.box({ ...this.pointer, width: 1, height: 1 }, inks.pointer);
    }
  }
}
