// Sorts and pages the tables, and draws comments on demand. It counts nothing: every figure comes from Rust.
// Students' text only ever becomes text nodes. The Rust build embeds this file as it is; tsc checks its JSDoc types.

/**
 * One comment. `ids` are by facet, `kinds` index `Index.kinds`, and each mark is a sentence with its kinds.
 * @typedef {[text: string, row: number, ids: (number | null)[], score: string | null, kinds: number[],
 *   marks: [start: number, end: number, kinds: number[]][]]} Stored
 * @typedef {{ kinds: [name: string, style: string][], names: string[][], copies: number[][] }} Index
 */

const [REVIEWER, REVIEWEE, QUESTION, ROUND] = [0, 1, 2, 3];
const FLAGGED_PAGE = 10;
const BROWSER_PAGE = 25;
/** Paper has no Next button, so a list prints up to this many items. */
const PRINTED = 500;
/** Reviewers named beside one copied text. */
const NAMED = 8;

/** @param {number} count */
const number = (count) => count.toLocaleString("en");
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {...(Node | string)} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} selector @returns {HTMLElement[]} */
const all = (selector) => [...document.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

/**
 * Shows items a page at a time, since laying out thousands at once would freeze the browser.
 * @template Item
 */
class Pager {
  /** @type {readonly Item[]} */
  #items = [];
  #start = 0;
  #status = make("span", { role: "status" });
  #previous = make("button", { onclick: () => this.#turn(-1) }, "Previous");
  #next = make("button", { onclick: () => this.#turn(1) }, "Next");
  element = make("div", { className: "pager" }, this.#previous, this.#next, this.#status);

  /**
   * @param {HTMLElement} list
   * @param {(item: Item) => HTMLElement} draw
   * @param {{ noun: string, size: number, printsAll?: () => boolean }} options
   */
  constructor(list, draw, { noun, size, printsAll = () => true }) {
    this.list = list;
    this.draw = draw;
    this.noun = noun;
    this.size = size;
    addEventListener("beforeprint", () => printsAll() && this.#show(0, PRINTED));
    addEventListener("afterprint", () => this.#show(this.#start, size));
  }

  /** @param {readonly Item[]} items */
  set(items) {
    this.#items = items;
    this.#start = 0;
    this.#show(0, this.size);
  }

  /** @param {number} pages */
  #turn(pages) {
    const start = this.#start + pages * this.size;
    if (start < 0 || start >= this.#items.length) return;
    this.#start = start;
    this.#show(start, this.size);
    if (this.list.getBoundingClientRect().top < 0) this.list.closest("section")?.scrollIntoView();
  }

  /** @param {number} start @param {number} size */
  #show(start, size) {
    const total = this.#items.length;
    const end = Math.min(start + size, total);
    const isWhole = end - start === total;
    this.list.replaceChildren(...this.#items.slice(start, end).map(this.draw));
    this.#status.textContent = (isWhole ? "" : `${number(start + 1)}–${number(end)} of `) + counted(total, this.noun);
    this.#previous.hidden = this.#next.hidden = isWhole;
    // A button that became `disabled` would drop the keyboard's focus.
    this.#previous.ariaDisabled = String(start === 0);
    this.#next.ariaDisabled = String(end === total);
  }
}

/**
 * @param {HTMLTableElement} table
 * @param {(facet: number, id: number, from: HTMLElement) => void} open  shows the comments behind a row
 */
function enliven(table, open) {
  const [shown, waiting] = table.tBodies;
  const headings = [...(table.tHead?.rows[0]?.cells ?? [])];
  if (!shown) return;
  const rows = [...shown.rows, ...(waiting?.rows ?? [])];
  waiting?.remove();

  /** @param {HTMLTableRowElement} row */
  function withButton(row) {
    const name = row.cells[0];
    if (name && !name.querySelector("button")) {
      const button = make("button", {}, ...name.childNodes);
      button.onclick = () => open(Number(table.dataset.facet), Number(row.dataset.id), button);
      name.append(button);
    }
    return row;
  }
  const pager = new Pager(shown, withButton, { noun: table.dataset.noun ?? "", size: Number(table.dataset.page) });
  table.parentElement?.after(pager.element);
  pager.set(rows);

  /** @param {HTMLElement} heading @param {number} column */
  function sort(heading, column) {
    // Names start in their written order, and figures with the largest.
    const ascending = heading.ariaSort ? heading.ariaSort === "descending" : column === 0;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.ariaSort = ascending ? "ascending" : "descending";
    const keyed = rows.map((row, place) => {
      const value = column === 0 ? place : row.children[column]?.getAttribute("data-v");
      return { row, key: value == null ? Number.MAX_VALUE : Number(value) * (ascending ? 1 : -1) };
    });
    pager.set(keyed.sort((a, b) => a.key - b.key).map(({ row }) => row));
  }
  for (const [column, heading] of headings.entries()) {
    heading.append(make("button", { onclick: () => sort(heading, column) }, ...heading.childNodes));
    if (column === 0) heading.ariaSort = "ascending";
  }
}

/** @type {Index} */
const index = JSON.parse(all("script[data-index]")[0]?.textContent ?? "");
/** @type {Stored[]} */
const comments = [];

/** @param {number} facet @param {number | null | undefined} id */
const nameOf = (facet, id) => (id == null ? undefined : index.names[facet]?.[id]);
/** @param {number | undefined} kind */
const kindOf = (kind) => index.kinds[kind ?? -1] ?? ["", ""];

/** @param {Stored} comment */
function markedText([text, , , , , marks]) {
  if (text.trim() === "") return make("p", { className: "text none" }, "(no comment)");
  const paragraph = make("p", { className: "text", dir: "auto" });
  let done = 0;
  for (const [start, end, kinds] of marks) {
    const names = kinds.map((kind) => kindOf(kind)[0]);
    const mark = make("mark", { className: kindOf(kinds[0])[1], title: names.join(", ") }, text.slice(start, end));
    paragraph.append(text.slice(done, start), mark);
    done = end;
  }
  paragraph.append(text.slice(done));
  return paragraph;
}

/** @param {Stored} comment */
function drawComment(comment) {
  const [, row, ids, score, kinds] = comment;
  const meta = make("p", { className: "meta" });
  for (const [name, style] of kinds.map(kindOf)) meta.append(make("span", { className: `kind ${style}` }, name), " ");
  /** @type {[string, string | null | undefined][]} */
  const facts = [
    ["by ", nameOf(REVIEWER, ids[REVIEWER])],
    ["for ", nameOf(REVIEWEE, ids[REVIEWEE])],
    ["", nameOf(QUESTION, ids[QUESTION])],
    ["round ", nameOf(ROUND, ids[ROUND])],
    ["score ", score],
  ];
  for (const [lead, fact] of facts) if (fact) meta.append(lead, make("bdi", {}, fact), " · ");
  meta.append(`row ${row}`);
  return make("li", {}, markedText(comment), meta);
}

/** @param {number[]} group  the comments that share one text */
function drawCopies(group) {
  const members = group.flatMap((at) => comments.slice(at, at + 1));
  /** @param {number} facet */
  const distinct = (facet) => [...new Set(members.flatMap(([, , ids]) => nameOf(facet, ids[facet]) ?? []))];
  const reviewers = distinct(REVIEWER);
  const reviewees = distinct(REVIEWEE).length;
  const meta = make(
    "p",
    { className: "meta" },
    make("span", { className: "kind copied" }, counted(group.length, "time")),
  );
  for (const [at, name] of reviewers.slice(0, NAMED).entries()) meta.append(at ? ", " : " by ", make("bdi", {}, name));
  if (reviewers.length > NAMED) meta.append(` and ${counted(reviewers.length - NAMED, "other")}`);
  if (reviewees > 0) meta.append(` · for ${counted(reviewees, "reviewee")}`);
  const rows = members.slice(0, NAMED).map(([, row]) => row);
  meta.append(` · rows ${rows.join(", ")}${members.length > NAMED ? ", …" : ""}`);
  return make("li", {}, ...members.slice(0, 1).map(markedText), meta);
}

/**
 * @template Item
 * @param {HTMLElement} place
 * @param {(item: Item) => HTMLElement} draw
 * @param {{ noun: string, size: number, printsAll?: () => boolean }} options
 */
function addList(place, draw, options) {
  const list = make("ul", { className: "list" });
  const pager = new Pager(list, draw, options);
  place.append(list, pager.element);
  return pager;
}

/** The list of all comments, with its filters. @param {HTMLElement} place */
function addBrowser(place) {
  /** @type {{ facet: number, id: number, from: HTMLElement } | undefined} */
  let chosen;
  const kind = make("select", { onchange: update }, new Option("All comments", ""));
  const present = new Set(comments.flatMap((comment) => comment[4]));
  for (const [at, [name]] of index.kinds.entries()) if (present.has(at)) kind.add(new Option(name, String(at)));
  const search = make("input", { type: "search", oninput: update });
  const back = make("button", { onclick: () => leave(true) }, "Back to the table");
  const clear = make("button", { onclick: () => leave(false) }, "Show everyone’s");
  const title = make("h3", { tabIndex: -1 });
  const filters = [make("label", {}, "Show", kind), make("label", {}, "Containing", search), back, clear];
  place.append(title, make("div", { className: "filters" }, ...filters));
  // A whole class's comments would bury the printed report; one reviewer's are what gets handed back.
  const printsAll = () => chosen !== undefined;
  const pager = addList(place, drawComment, { noun: "comment", size: BROWSER_PAGE, printsAll });

  function update() {
    const [wanted, words] = [kind.value, search.value.trim().toLowerCase()];
    /** @param {Stored} comment */
    const matches = ([text, , ids, , kinds]) =>
      (!chosen || ids[chosen.facet] === chosen.id) &&
      (wanted === "" || kinds.includes(Number(wanted))) &&
      (words === "" || text.toLowerCase().includes(words));
    title.hidden = back.hidden = clear.hidden = !chosen;
    if (chosen) {
      const lead = ["Comments by ", "Comments for ", "Answers to ", "Comments in round "][chosen.facet] ?? "";
      title.replaceChildren(lead, make("bdi", {}, nameOf(chosen.facet, chosen.id) ?? ""));
    }
    pager.set(comments.filter(matches));
  }

  /** @param {boolean} toTable */
  function leave(toTable) {
    const from = chosen?.from;
    chosen = undefined;
    update();
    (toTable ? from : kind)?.focus();
  }

  update();
  /** @param {number} facet @param {number} id @param {HTMLElement} from */
  return (facet, id, from) => {
    chosen = { facet, id, from };
    kind.value = search.value = "";
    update();
    place.closest("section")?.scrollIntoView();
    title.focus({ preventScroll: true });
  };
}

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

for (const block of all("script[data-block]")) {
  comments.push(...JSON.parse(block.textContent));
  await nextTask();
}
for (const place of all("[data-kind]")) {
  const listed = comments.filter((comment) => comment[4].includes(Number(place.dataset.kind)));
  addList(place, drawComment, { noun: "comment", size: FLAGGED_PAGE }).set(listed);
}
for (const place of all("[data-copies]")) {
  addList(place, drawCopies, { noun: "text", size: FLAGGED_PAGE }).set(index.copies);
}
const [openComments] = all("[data-browser]").map(addBrowser);
for (const table of all("table[data-facet]")) {
  await nextTask();
  if (table instanceof HTMLTableElement && openComments) enliven(table, openComments);
}
document.documentElement.classList.add("live");
