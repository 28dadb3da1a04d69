// The list of pages, with its search and filters.
import { arrange, byId, counted, element, fill } from "./dom.js";

export const STATES = { open: "to review", edited: "unsaved edits", corrected: "corrected", fine: "fine", skipped: "skipped", waiting: "not scored yet" };
const NO_SITE = "No address";
const FILTERS = {
  site: (page) => [page.site || NO_SITE],
  type: (page) => (page.type ? [page.type] : []),
  warning: (page) => page.warnings,
  state: (page) => [STATES[page.state]],
};
const list = byId("pages");
let listing = { pages: [], failures: [], complete: false };
let current = null; // the key of the open page
let rows = new Map(); // by what they show, so that a row is made again only when it changes

export const isScoring = () => !listing.complete || listing.pages.some((page) => page.state === "waiting");
export const firstFound = () => listing.pages.find(passes)?.key;

// The open page may have left the filters, as when it has just been corrected.
export function neighbour(by) {
  const pages = by > 0 ? listing.pages : listing.pages.toReversed();
  return pages.slice(pages.findIndex((page) => page.key === current) + 1).find(passes)?.key;
}

export function showListing(given) {
  listing = given;
  for (const name of Object.keys(FILTERS)) offerChoices(name);
  showFailures();
  showRows();
}

export function markCurrent(key) {
  current = key;
  showRows();
  const row = list.querySelector("[aria-current]");
  if (row) list.scrollTop += outside(row.getBoundingClientRect(), list.getBoundingClientRect());
}

// scrollIntoView would also scroll a narrow window up to the list.
const outside = (row, box) => Math.min(row.top - box.top, 0) + Math.max(row.bottom - box.bottom, 0);

function passes(page) {
  const text = `${page.title} ${page.name} ${page.url ?? ""}`.toLowerCase();
  return byId("search").value.toLowerCase().split(/\s+/).every((word) => text.includes(word))
    && Object.entries(FILTERS).every(([name, values]) => !byId(name).value || values(page).includes(byId(name).value));
}

function offerChoices(name) {
  const select = byId(name), chosen = select.value;
  const found = name === "state" ? Object.values(STATES) : listing.pages.flatMap(FILTERS[name]).concat(chosen).sort();
  const values = [...new Set(["", ...found])];
  if (values.length === select.length && values.every((value, index) => select[index].value === value)) return;
  fill(select, values.map((value) => element("option", value || "any", { value })));
  select.value = chosen;
}

function showFailures() {
  const { failures } = listing, box = byId("unreadable");
  const lines = failures.map(({ name, cause }) => `${name}: ${cause}`);
  if (box.lastElementChild.textContent === lines.join("")) return;
  box.hidden = !failures.length;
  box.firstElementChild.textContent = `${counted(failures.length, "file")} cannot be read`;
  fill(box.lastElementChild, lines.map((line) => element("li", line)));
}

function rowOf(page) {
  const link = element("a", "", { href: `#${page.key}`, title: page.name, "data-key": page.key, tabindex: -1 });
  link.append(element("b", page.quality?.toFixed(2) ?? "…"), element("span", page.title, { dir: "auto" }));
  if (!["open", "waiting"].includes(page.state)) link.append(element("small", STATES[page.state]));
  if (page.warnings.length) link.append(element("small", page.warnings.join(", "), { class: "warning" }));
  return link;
}

function showRows() {
  const found = listing.pages.filter(passes), earlier = rows;
  const add = (content, make) => rows.set(content, earlier.get(content) ?? make());
  rows = new Map();
  for (const page of found) {
    add(page.site, () => element("h2", page.site || NO_SITE));
    add(JSON.stringify(page), () => rowOf(page));
  }
  const wanted = [...rows.values()], focused = list.contains(document.activeElement) ? document.activeElement.dataset.key : null;
  arrange(list, wanted);
  // The list is one stop for Tab, and the arrows move in it.
  const links = wanted.filter((row) => row.dataset.key), own = links.find((link) => link.dataset.key === current);
  const stop = links.find((link) => link.dataset.key === focused) ?? own ?? links[0];
  for (const link of links) {
    if ((link.tabIndex === 0) !== (link === stop)) link.tabIndex = link === stop ? 0 : -1;
    link.ariaCurrent = link === own ? "page" : null;
  }
  if (focused) stop?.focus({ preventScroll: true });
  showProgress(found.length);
}

function showProgress(found) {
  const total = listing.pages.length, scored = listing.pages.filter((page) => page.state !== "waiting").length;
  const shown = found === total ? counted(total, "page") : `${found.toLocaleString("en")} of ${counted(total, "page")}`;
  const progress = listing.complete ? `, ${scored.toLocaleString("en")} scored so far` : " found so far";
  byId("count").textContent = shown + (isScoring() ? progress : "");
  Object.assign(byId("progress"), { hidden: !isScoring(), max: total || 1, value: scored });
}

byId("filters").addEventListener("input", showRows);
list.addEventListener("keydown", (event) => {
  const links = [...list.querySelectorAll("a")], at = links.indexOf(event.target);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  links[to]?.focus();
  showRows();
});
