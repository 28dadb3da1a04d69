const byId = (id) => document.getElementById(id);
let page = null; // as /pages/N gave it
let order = []; // page numbers, as listed
let cursor = 0;
let lastEdit = null; // what `w` widens
let queue = Promise.resolve(); // keys take effect in the order in which they were pressed

function element(tag, text, attributes = {}) {
  const made = document.createElement(tag);
  made.textContent = text;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

async function call(path, body) {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("The review's server does not answer, so that was not kept. Start it again.");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function inTurn(action) {
  queue = queue.then(action).catch((error) => tell([error.message], "error"));
}

function tell(parts, kind = "") {
  byId("notice").className = kind;
  byId("notice").replaceChildren(...parts);
}

function tellChanges(done, changed) {
  const count = changed.length === 1 ? "1 other page" : `${changed.length || "No"} other pages`;
  const links = changed.map((each) =>
    element("a", `${each.title}: ${each.added} blocks added, ${each.dropped} dropped`, { href: `#${each.number}` }));
  tell([`${done} ${count} of its site changed.`, ...links]);
}

async function showListing() {
  const { sites, failures } = await call("/pages");
  order = sites.flatMap((site) => site.pages.map((each) => each.number));
  const listed = document.createDocumentFragment();
  for (const { site, pages } of sites) {
    listed.append(element("h2", site || "No address"));
    for (const each of pages) {
      const link = element("a", "", { href: `#${each.number}`, title: each.name });
      link.append(element("b", each.corrected ? "✓" : each.quality.toFixed(2)), element("span", each.title));
      listed.append(link);
    }
  }
  if (failures.length) listed.append(element("h2", "Not shown"));
  for (const failure of failures) listed.append(element("p", failure));
  byId("sites").replaceChildren(listed);
}

async function showPage(number) {
  const stays = page?.number === number;
  page = await call(`/pages/${number}`);
  if (location.hash !== `#${number}`) history.pushState(null, "", `#${number}`);
  byId("title").textContent = page.title;
  byId("url").textContent = page.url ?? page.name;
  const rows = document.createDocumentFragment();
  page.blocks.forEach(({ text, tag }, index) =>
    rows.append(element("div", text, { id: `b${index}`, role: "option", dir: "auto", "data-tag": tag })));
  byId("blocks").replaceChildren(rows);
  for (const link of byId("sites").querySelectorAll("a")) link.toggleAttribute("aria-current", link.hash === `#${number}`);
  lastEdit = null;
  showState();
  moveTo(stays ? cursor : Math.max(page.keep.indexOf(true), 0));
  byId("blocks").focus();
}

function showState() {
  [...byId("blocks").children].forEach((row, index) => {
    row.setAttribute("aria-selected", page.keep[index]);
    row.classList.toggle("reach", lastEdit !== null && lastEdit.lo <= index && index < lastEdit.hi);
  });
  byId("markdown").textContent = page.markdown;
  const unsaved = page.edits === 1 ? "1 edit to save" : `${page.edits} edits to save`;
  byId("state").textContent = page.edits ? unsaved : page.corrected ? "corrected" : `quality ${page.quality.toFixed(2)}`;
}

function moveTo(index) {
  byId(`b${cursor}`)?.classList.remove("cursor");
  cursor = Math.min(Math.max(index, 0), page.blocks.length - 1);
  byId(`b${cursor}`).classList.add("cursor");
  byId(`b${cursor}`).scrollIntoView({ block: "nearest" });
  byId("blocks").setAttribute("aria-activedescendant", `b${cursor}`);
}

async function edit(lo, hi, keep) {
  Object.assign(page, await call(`/pages/${page.number}/edit`, { lo, hi, keep }));
  lastEdit = { lo, hi, keep };
  showState();
}

const toggle = () => edit(cursor, cursor + 1, !page.keep[cursor]);

function widen() {
  const own = lastEdit && lastEdit.lo <= cursor && cursor < lastEdit.hi;
  const from = own ? lastEdit : { lo: cursor, hi: cursor + 1, keep: page.keep[cursor] };
  let [lo, hi, parent] = page.regions[page.blocks[cursor].region];
  while (hi - lo <= from.hi - from.lo && parent >= 0) [lo, hi, parent] = page.regions[parent];
  return edit(lo, hi, from.keep);
}

async function save() {
  const { number, title } = page;
  const { changed, next } = await call(`/pages/${number}/save`, {});
  sessionStorage.saved = number;
  await showListing();
  await showPage(next ?? number);
  tellChanges(`Saved “${title}”.`, changed);
}

// Saving moves on, so with nothing to undo on this page, the last save is meant.
async function undo() {
  const number = page.edits || page.corrected ? page.number : Number(sessionStorage.saved ?? page.number);
  if (!page.edits) sessionStorage.removeItem("saved");
  const { changed } = await call(`/pages/${number}/undo`, {});
  if (changed) await showListing();
  await showPage(number);
  if (changed) tellChanges("The correction is withdrawn, and its edits wait to be saved again.", changed);
}

const turn = (by) => showPage(order[(order.indexOf(page.number) + by + order.length) % order.length]);
const down = () => moveTo(cursor + 1);
const up = () => moveTo(cursor - 1);
const KEYS = { j: down, ArrowDown: down, k: up, ArrowUp: up, " ": toggle, w: widen, s: save, u: undo, n: () => turn(1), p: () => turn(-1) };

document.addEventListener("keydown", (event) => {
  const isOwn = (event.key === " " && event.target.matches("button")) || (event.key.length > 1 && event.target.id === "markdown");
  if (event.ctrlKey || event.metaKey || event.altKey || isOwn || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  inTurn(KEYS[event.key]);
});
byId("blocks").addEventListener("click", ({ target }) => {
  if (target.role === "option") inTurn(() => (moveTo(Number(target.id.slice(1))), toggle()));
});
byId("save").addEventListener("click", () => inTurn(save));
byId("undo").addEventListener("click", () => inTurn(undo));

function showAddressed() {
  const number = Number(location.hash.slice(1) || NaN);
  return showPage(order.includes(number) ? number : order[0]);
}
window.addEventListener("hashchange", () => inTurn(showAddressed));
inTurn(() => showListing().then(showAddressed));
