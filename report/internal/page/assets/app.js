
// The App joins the list to the case that is open. Its desk is Marks on a page that is a file, and Review on
// one that is served. A desk finds the entries and their exhibits, and has the keys and buttons that decide them.
class App {
  viewer = new Viewer();
  list = new CaseList((entry) => this.select(entry), () => this.keepInSight());
  pictures = null; // of the current entry, once they are decoded
  against = 0; // which of its judgements is shown
  opening = 0; // counts the cases opened, so that a slow one can tell that it has been left

  async start(desk) {
    this.desk = desk;
    this.list.add(await desk.entries());
    $("plain").remove();
    $("app").hidden = false;
    listenForKeys(this);
    addEventListener("hashchange", () => this.followAddress());
    this.followAddress();
    desk.started();
  }

  get entry() {
    return this.list.current;
  }

  followAddress() {
    const name = addressedName();
    const entry = name ? findNamed(this.list.entries, name) : this.list.entries[0];
    if (!entry) return this.showNothing(name ? `There is no case named “${name}” here.` : this.desk.whenEmpty);
    this.list.reveal(entry);
    this.select(entry, false);
  }

  keepInSight() {
    const { shown } = this.list;
    if (!shown.length) this.showNothing("No case matches.");
    else if (!shown.includes(this.entry)) this.select(shown[0], false);
  }

  showNothing(why) {
    this.opening++;
    this.list.highlight(null);
    this.pictures = null;
    this.viewer.show({});
    fill("nothing", why);
    $("nothing").hidden = false;
    $("case").hidden = true;
  }

  step(by) {
    this.select(this.list.neighbour(by));
  }

  select(entry, isStep = true) {
    if (!entry || entry === this.entry) return;
    this.list.highlight(entry);
    setAddress(entry.name, isStep);
    this.open();
  }

  // The words change at once, so that no key acts on the case before. The pictures follow.
  async open() {
    const { entry } = this;
    const opening = ++this.opening;
    const isLeft = () => opening !== this.opening;
    this.pictures = null;
    this.viewer.show({});
    $("nothing").hidden = true;
    $("case").hidden = false;
    $("case").scrollTop = 0;
    $("case").ariaBusy = "true";
    fill("notice");
    fill("details");
    this.describe();

    // A key that is held down passes many cases, and only the last is decoded.
    await new Promise((resume) => setTimeout(resume));
    if (isLeft()) return;
    try {
      const exhibit = await this.desk.exhibit(entry);
      if (isLeft()) return;
      const pictures = await loadExhibit(exhibit ?? {});
      if (isLeft()) return;
      this.pictures = pictures;
      fill("notice", notice(entry, exhibit));
    } catch (error) {
      if (isLeft()) return;
      fill("notice", `The pictures cannot be shown: ${error.message}`);
    }
    $("case").ariaBusy = "false";
    $("exposure").value = 0;
    $("stops").value = 0;
    this.describe();
    this.judgeAgainst(entry.decisive);
  }

  describe() {
    const { entry } = this;
    fill("name", entry.label);
    fill("status", entry.status);
    $("status").className = "badge " + tone(entry);
    fill("layers", layers(entry.judgements?.[entry.decisive] ?? {}));
    fill("reason", entry.reason);
    fill("cause", cause(entry));
    this.desk.describe(entry);
  }

  judgeAgainst(index) {
    const { entry, pictures, viewer } = this;
    if (!pictures) return;
    const judgements = entry.judgements ?? [];
    const i = index % Math.max(judgements.length, 1);
    const judgement = judgements[i];
    this.against = i;
    const button = (j, k) => el("button", { ariaPressed: String(k === i), onclick: () => this.judgeAgainst(k) },
      span(verdictTone(j), j.pass ? "✓ " : "✗ "), j.against);
    fill("against", judgements.length > 1 && judgements.map(button));
    fill("details", details(entry, judgement, (region) => viewer.goTo(region)));
    viewer.show({
      actual: pictures.actual,
      redrawn: pictures.redrawn,
      stored: pictures.stored[i],
      heat: pictures.heat[i],
      judgement,
      failing: failingAreas(judgement, pictures.tiles?.[i]),
      boxes: entry.diagnosis?.boxes ?? [],
    });
    if (judgements.length > 1 && !$("exposure-tool").hidden) viewer.expose(); // the others had the last exposure
  }
}

const app = new App();
