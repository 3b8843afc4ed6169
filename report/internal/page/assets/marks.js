
// Marks is the desk of a page that is a file. It cannot change a golden, so it gathers the command that does.
class Marks {
  whenEmpty = "There are no cases.";
  storageKey = "regress marks " + location.pathname;
  bindings = [
    ["m M", "mark, all", { m: () => this.toggle([app.entry]), M: () => this.toggle(app.list.shown) }],
    ["c C", "copy, marked", { c: () => this.copyOne(), C: () => this.copyMarked() }],
  ];

  entries() {
    const saved = new Set(this.load());
    return Array.from(document.querySelectorAll("script.entry"), (node) => {
      const entry = { ...JSON.parse(node.textContent), node };
      entry.decision = entry.approval && saved.has(identity(entry)) ? "marked" : null;
      return entry;
    });
  }

  exhibit(entry) {
    return entry.detail ? JSON.parse(entry.node.nextElementSibling.textContent) : null;
  }

  started() {
    $("mark").onclick = () => this.toggle([app.entry]);
    $("copy").onclick = () => this.copyOne();
    $("copy-marked").onclick = () => this.copyMarked();
    $("unmark").onclick = () => this.toggle(this.marked);
    this.offerShells();
    this.describeMarked();
    const count = (detail) => app.list.entries.filter((entry) => entry.detail === detail).length;
    const lesser = present([
      count("reduced") && `previews for ${count("reduced")}`,
      count("linked") && `links for ${count("linked")}`,
    ]);
    if (lesser.length) fill("aside", [`Full pictures for ${counted(count("exact"), "case")}`, ...lesser].join(", "));
  }

  // Most commands are the same in every shell, and then there is nothing to choose.
  offerShells() {
    const approvals = app.list.entries.map((entry) => entry.approval).filter(Boolean);
    const varies = (approval) => new Set(Object.values(approval).map((parts) => JSON.stringify(parts))).size > 1;
    $("shell").hidden = !approvals.some(varies);
    fill("shell", Object.keys(approvals[0] ?? {}).map((name) => el("option", { selected: name === shell }, name)));
    $("shell").onchange = () => {
      shell = $("shell").value;
      this.describe(app.entry);
      this.describeMarked();
    };
  }

  describe(entry) {
    $("approve").hidden = !entry.approval;
    fill("command", entry.approval && commandFor([entry]));
    fill("copy", "Copy");
    fill("advice", entry.advice);
    press($("mark"), Boolean(entry.decision));
  }

  get marked() {
    return app.list.entries.filter((entry) => entry.decision);
  }

  // Marks some entries, or unmarks them if they all are marked.
  toggle(entries) {
    const approvable = entries.filter((entry) => entry?.approval);
    const decision = approvable.every((entry) => entry.decision) ? null : "marked";
    for (const entry of approvable) {
      entry.decision = decision;
      app.list.describe(entry);
    }
    this.save();
    this.describeMarked();
    app.list.refresh();
    app.keepInSight();
    if (app.entry) this.describe(app.entry);
  }

  describeMarked() {
    const { marked } = this;
    $("marks").hidden = !marked.length;
    fill("marked-count", `${marked.length} marked`);
    fill("marked-command", commandFor(marked));
    fill("copy-marked", "Copy");
  }

  copyOne() {
    if (app.entry?.approval) copy("command", "copy");
  }

  copyMarked() {
    if (this.marked.length) copy("marked-command", "copy-marked");
  }

  load() {
    try {
      return JSON.parse(localStorage.getItem(this.storageKey)) ?? [];
    } catch {
      return [];
    }
  }

  save() {
    try {
      localStorage.setItem(this.storageKey, JSON.stringify(this.marked.map(identity)));
    } catch {
      fill("aside", "The browser lets this page store nothing, so its marks will not survive a reload.");
    }
  }
}

// A report's pictures are named for their contents, so a mark does not pass to another picture in a later report.
const identity = (entry) => JSON.stringify([entry.name, entry.actual, entry.judgements?.map((j) => j.file)]);

// The page is often made on one system and read on another. The names are those of package shell.
let shell = navigator.userAgent.includes("Windows") ? "PowerShell" : "sh";

// Merged results may disagree on how the command starts, and then there is a line for each way.
function commandFor(entries) {
  const lines = new Map();
  for (const approval of entries.map((entry) => entry.approval[shell])) {
    if (!lines.has(approval.start)) lines.set(approval.start, []);
    lines.get(approval.start).push(approval);
  }
  const line = ([start, approvals]) => {
    const endOfFlags = approvals.find((approval) => approval.end_of_flags)?.end_of_flags;
    return present([start, endOfFlags, approvals.map(({ name }) => name)]).join(" ");
  };
  return Array.from(lines, line).join("\n");
}

async function copy(sourceID, buttonID) {
  try {
    await navigator.clipboard.writeText($(sourceID).textContent);
    fill(buttonID, "Copied");
  } catch {
    getSelection().selectAllChildren($(sourceID)); // a page served over plain HTTP has no clipboard
    fill(buttonID, "Selected: copy it");
  }
}

app.start(new Marks());
