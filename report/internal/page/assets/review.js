
const pollMilliseconds = 1000;

// Review is the desk of the page that package review serves. The server has the entries, and decides them.
class Review {
  whenEmpty = "Nothing is pending. Reload this page after the next run.";
  byID = new Map();
  revision = 0; // of the latest change that the server has told of
  done = []; // the entries of each decision made on this page, for undoing
  isBusy = false;
  bindings = [
    ["a x", "accept, reject", { a: once(() => this.decideOne("accept")), x: once(() => this.decideOne("reject")) }],
    ["A X", "the group", { A: once(() => this.decideGroup("accept")), X: once(() => this.decideGroup("reject")) }],
    ["u", "undo", { u: once(() => this.undoLast()) }],
  ];

  // Every answer brings the changes since our revision.
  async ask(path, query, options) {
    const token = new URLSearchParams(location.search).get("token");
    const url = `${path}?${new URLSearchParams({ token, since: this.revision, ...query })}`;
    const response = await fetch(url, options).catch(() => null);
    if (!response) throw new Error("regress review has stopped. Start it again, and open its new address.");
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  async entries() {
    return this.absorb(await this.ask("entries"));
  }

  // Takes in the entries that have changed, and returns those that are new to the page.
  absorb({ revision, entries }) {
    this.revision = Math.max(this.revision, revision);
    const added = [];
    for (const fresh of entries) {
      const known = this.byID.get(fresh.id);
      if (!known) {
        this.byID.set(fresh.id, fresh);
        added.push(fresh);
      } else if (fresh.revision > known.revision) {
        Object.assign(known, fresh);
        app.list.describe(known);
      }
    }
    return added;
  }

  update(changes) {
    const decisionBefore = app.entry?.decision;
    app.list.add(this.absorb(changes));
    this.count();
    if (!app.entry) return;
    if (app.entry.decision === decisionBefore) app.describe();
    else app.open();
  }

  async exhibit(entry) {
    this.download?.abort(); // of an entry that has been left
    this.download = new AbortController();
    const { changes, exhibit } = await this.ask("exhibit", { id: entry.id }, { signal: this.download.signal });
    this.update(changes);
    return exhibit;
  }

  started() {
    $("accept").onclick = () => this.decideOne("accept");
    $("reject").onclick = () => this.decideOne("reject");
    $("accept-group").onclick = () => this.decideGroup("accept");
    $("reject-group").onclick = () => this.decideGroup("reject");
    $("undo").onclick = () => this.undo([app.entry]);
    $("undo-last").onclick = () => this.undoLast();
    this.count();
    this.poll();
  }

  // Pictures are judged in the background, and someone else may be deciding too.
  async poll() {
    for (;;) {
      await new Promise((resume) => setTimeout(resume, pollMilliseconds));
      try {
        const changes = await this.ask("entries");
        if (changes.entries.length) this.update(changes);
      } catch (error) {
        return this.tell("", [error.message]);
      }
    }
  }

  count() {
    const { entries } = app.list;
    const decided = tally(entries.map((entry) => entry.decision).filter(Boolean));
    const pending = entries.filter(isPending);
    const headline = [`${pending.length} pending`, ...decided.map(([decision, n]) => `${n} ${decision}`)].join(", ");
    const waiting = pending.filter((entry) => entry.status === "waiting").length;
    fill("headline", headline);
    document.title = `regress: ${headline}`;
    fill("aside", waiting && `Judging: ${counted(waiting, "picture")} to go`);
  }

  describe(entry) {
    const group = this.groupOf(entry);
    $("decide").hidden = entry.decision === "gone";
    for (const id of ["accept", "reject"]) $(id).hidden = !isPending(entry);
    $("undo").hidden = isPending(entry);
    $("whole-group").hidden = group.length < 2;
    for (const id of ["accept", "reject", "accept-group", "reject-group"]) $(id).disabled = !app.pictures;
    fill("group-name", groupName(entry));
    fill("accept-group", `Accept all ${group.length}`);
    fill("reject-group", `Reject all ${group.length}`);
    fill("advice", entry.advice);
    if (entry.decision) {
      fill("status", entry.decision);
      $("status").className = "badge " + entry.decision;
    }
  }

  // The pending entries that are listed and have the same causes, and no others.
  groupOf(entry) {
    const name = isPending(entry) && groupName(entry);
    return name ? app.list.shown.filter((other) => isPending(other) && groupName(other) === name) : [];
  }

  decideOne(verb) {
    if (app.entry && isPending(app.entry)) this.decide(verb, [app.entry]);
  }

  decideGroup(verb) {
    if (app.entry) this.decide(verb, this.groupOf(app.entry));
  }

  async decide(verb, entries) {
    if (!app.pictures) return; // nothing is decided unseen
    const from = app.entry;
    const decided = await this.send(verb, entries, verb === "accept" ? "Accepted" : "Rejected");
    if (!decided.length) return;
    this.done.push(decided);
    $("undo-last").hidden = false;
    if (app.entry === from && !isPending(from)) app.select(this.nextPending(from));
  }

  nextPending(from) {
    const { entries, shown } = app.list;
    const isOpen = (entry) => isPending(entry) && !entry.row.hidden;
    return entries.slice(entries.indexOf(from)).find(isOpen) ?? shown.find(isOpen);
  }

  undoLast() {
    this.undo(this.done.at(-1) ?? []);
  }

  async undo(entries) {
    if (this.isBusy) return;
    const restored = await this.send("undo", entries, "Put back");
    // What could not be undone is dropped too, or it would block the decisions before it.
    const tried = new Set(entries);
    this.done = this.done.map((step) => step.filter((entry) => !tried.has(entry))).filter((step) => step.length);
    $("undo-last").hidden = !this.done.length;
    if (!restored.length) return;
    app.list.reveal(restored[0]);
    app.select(restored[0]);
  }

  // Returns the entries for which it was done.
  async send(verb, entries, pastTense) {
    if (this.isBusy || !entries.length) return [];
    this.isBusy = true;
    this.tell(`Working on ${counted(entries.length, "picture")}…`, []);
    try {
      const body = JSON.stringify({ ids: entries.map((entry) => entry.id) });
      const { changes, done, problems } = await this.ask(verb, {}, { method: "POST", body });
      const succeeded = done.map((id) => this.byID.get(id));
      const what = succeeded.length === 1 ? succeeded[0].label : counted(succeeded.length, "picture");
      this.update(changes);
      this.tell(succeeded.length && `${pastTense} ${what}. `, problems);
      return succeeded;
    } catch (error) {
      this.tell("", [error.message]);
      return [];
    } finally {
      this.isBusy = false;
    }
  }

  tell(news, problems) {
    const more = problems.length > 1 && ` (and ${problems.length - 1} more)`;
    $("outcome").hidden = false;
    $("undo-last").hidden = !this.done.length;
    fill("outcome-text", news, span("bad", problems[0], more));
  }
}

const isPending = (entry) => !entry.decision;

// A key that is held down decides once.
function once(action) {
  return (event) => event.repeat || action();
}

// Changes that have no name are not known to have anything in common.
function groupName({ status, causes }) {
  if (status === "new") return "new";
  return causes.includes("unknown") ? "" : causes.toSorted().join(" and ");
}

app.start(new Review()).catch((error) => fill("plain", error.message));
