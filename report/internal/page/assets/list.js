
const causesOf = (entry) => [...new Set((entry.diagnosis?.faults ?? []).map((fault) => fault.name))];
const tone = (entry) => ({ passed: "good", waiting: "faint" })[entry.status] ?? (entry.pass ? "note" : "bad");

// A CaseList is the rows at the side, and the filters that choose among them.
class CaseList {
  entries = [];
  shown = [];
  current = null;
  status = "all";
  cause = null;

  // It calls onPick with a row that is clicked, and onFilter when the user has changed the filters.
  constructor(onPick, onFilter) {
    Object.assign(this, { onPick, onFilter });
    $("filter").oninput = () => this.setFilters({});
    rove($("statuses"));
    rove($("groups"));
  }

  add(entries) {
    const rows = document.createDocumentFragment();
    for (const entry of entries) {
      entry.row = el("button", { className: "row", tabIndex: -1, onclick: () => this.onPick(entry) });
      this.describe(entry);
      this.entries.push(entry);
      rows.append(entry.row);
    }
    $("list").append(rows);
    this.refresh();
  }

  // Writes an entry's row. Its decision is what the user has made of it, if anything.
  describe(entry) {
    const { margin, problem } = entry.judgements?.[entry.decisive] ?? {};
    const isScored = margin > 0 && !problem && entry.status !== "updated";
    const standing = span("standing " + tone(entry), isScored ? times(margin) : entry.status);
    const decision = entry.decision && span("standing " + entry.decision, entry.decision);
    entry.row.title = `${entry.label}\n${entry.reason}`;
    entry.row.replaceChildren(span("label", entry.label), decision || standing);
    entry.causes = causesOf(entry);
    // A name leaves out the extension .png, and people paste files' names.
    const fileNames = [".png", ".golden.png", ".pending.png"].map((extension) => entry.label + extension);
    entry.words = fold([...fileNames, ...entry.causes].join(" "));
  }

  setFilters({ status = this.status, cause = this.cause, text = $("filter").value }) {
    Object.assign(this, { status, cause });
    if (text !== $("filter").value) $("filter").value = text;
    this.refresh();
    this.onFilter();
  }

  nextStatus() {
    const statuses = Array.from($("statuses").children, (button) => button.value);
    this.setFilters({ status: statuses[(statuses.indexOf(this.status) + 1) % statuses.length] });
  }

  // Drops the filters if they hide an entry.
  reveal(entry) {
    if (this.shown.includes(entry)) return;
    Object.assign(this, { status: "all", cause: null });
    $("filter").value = "";
    this.refresh();
  }

  // Brings the chips, and which rows are shown, up to date with the entries and the filters.
  refresh() {
    const words = fold($("filter").value).split(/\s+/);
    for (const entry of this.entries) {
      const matches =
        statusesOf(entry).includes(this.status) &&
        (!this.cause || entry.causes.includes(this.cause)) &&
        words.every((word) => entry.words.includes(word));
      entry.row.hidden = !matches;
    }
    this.shown = this.entries.filter((entry) => !entry.row.hidden);

    const statuses = tally(this.entries.flatMap(statusesOf));
    fillChips("statuses", statuses, this.status, (status, count) => `${status} ${count}`,
      (status) => this.setFilters({ status }));
    const causes = tally(this.entries.flatMap((entry) => (entry.pass ? [] : entry.causes)));
    causes.sort(([, a], [, b]) => b - a);
    fillChips("groups", causes, this.cause, (cause, count) => `${counted(count, "picture")}: ${cause}`,
      (cause) => this.setFilters({ cause: cause === this.cause ? null : cause }));
  }

  // Only the current row is a stop for Tab.
  highlight(entry) {
    const hadFocus = document.activeElement.matches(".row");
    if (this.current) Object.assign(this.current.row, { ariaCurrent: null, tabIndex: -1 });
    this.current = entry;
    if (!entry) return;
    Object.assign(entry.row, { ariaCurrent: "true", tabIndex: 0 });
    if (hadFocus) entry.row.focus({ preventScroll: true });
    const { offsetTop, offsetHeight } = entry.row;
    const list = $("list");
    list.scrollTop = clamp(list.scrollTop, offsetTop + offsetHeight - list.clientHeight, offsetTop);
  }

  neighbour(by) {
    return this.shown[clamp(this.shown.indexOf(this.current) + by, 0, this.shown.length - 1)];
  }
}

const statusesOf = (entry) => present(["all", entry.status, entry.decision]);
const fold = (text) => text.normalize().toLowerCase().replaceAll("\\", "/");

// Returns each name with how often it occurs.
function tally(names) {
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts];
}

// The chip that is pressed stays even when nothing is left under it, and so does the focus.
function fillChips(id, counts, pressed, word, onPress) {
  const old = new Map(Array.from($(id).children, (chip) => [chip.value, chip]));
  const isEmptied = pressed && !counts.some(([value]) => value === pressed);
  const chips = [...counts, ...(isEmptied ? [[pressed, 0]] : [])].map(([value, count], i) => {
    const chip = old.get(value) ?? el("button", { value, onclick: () => onPress(value) });
    chip.textContent = word(value, count);
    chip.tabIndex = (pressed ? value === pressed : i === 0) ? 0 : -1;
    press(chip, value === pressed);
    return chip;
  });
  const focused = document.activeElement;
  const isSame = chips.length === old.size && chips.every((chip, i) => chip === $(id).children[i]);
  if (isSame) return;
  fill(id, chips);
  if (chips.includes(focused)) focused.focus();
}
