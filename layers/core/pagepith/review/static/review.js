// What the keys and buttons do. Nothing acts on a page other than the one that is on screen.
import * as blocks from "./blocks.js";
import { byId, counted, element, fill } from "./dom.js";
import * as list from "./list.js";

const POLL_MS = 500;
const TOLD = {
  saved: "Saved.",
  withdrawn: "The correction is withdrawn, and its edits wait to be saved again.",
  fine: "Marked as fine.",
  unmarked: "The mark is taken off.",
};
let page = null; // as the server gave it
let queue = Promise.resolve(); // keys take effect in the order in which they were pressed
let awaited = null; // the message to finish once the site's other pages have been extracted again
let poll = null;
let listings = 0;

async function call(path, body) {
  const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("The review's server does not answer, so that was not kept. Start it again.");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

function tell(parts, kind = "") {
  awaited = null;
  byId("notice").className = kind;
  fill(byId("notice"), parts);
}

const tellError = (error) => tell([error.message], "error");

function inTurn(action) {
  queue = queue.then(action).catch(tellError);
}

// It is dropped if another page has come on screen by the time of its turn.
function onThisPage(action) {
  const key = page?.key;
  inTurn(() => key && key === page.key && action());
}

async function refreshList() {
  const number = ++listings, listing = await call("/pages");
  if (number !== listings) return;
  list.showListing(listing);
  if (awaited && !listing.outdated) tellChanges(awaited, listing.changed);
  clearTimeout(poll);
  if (list.isScoring() || listing.outdated) poll = setTimeout(() => refreshList().catch(tellError), POLL_MS);
}

function tellChanges(done, changed) {
  const count = changed.length ? counted(changed.length, "other page") : "No other page";
  const links = changed.map((each) =>
    element("a", `${each.title}: ${counted(each.added, "block")} added, ${each.dropped} dropped`, { href: `#${each.key}` }));
  tell([`${done} ${count} of its site${list.isScoring() ? " scored so far" : ""} changed.`, ...links]);
}

async function open(key) {
  const stays = page?.key === key;
  try {
    page = await call(`/pages/${encodeURIComponent(key)}`);
  } catch (error) {
    if (page) history.replaceState(null, "", `#${page.key}`);
    throw error;
  }
  if (location.hash !== `#${key}`) history[location.hash ? "pushState" : "replaceState"](null, "", `#${key}`);
  // The links to changed pages stay, so that each can be visited.
  if (!awaited && !byId("notice").querySelector("a")) tell([]);
  byId("title").textContent = page.title;
  byId("url").textContent = page.url ?? page.name;
  if (!stays) byId("markdown").scrollTop = 0;
  document.title = `${page.title} - pagepith review`;
  blocks.showBlocks(page, stays);
  list.markCurrent(key);
  showStatus();
}

function showStatus() {
  const state = page.edits ? `${counted(page.edits, "edit")} to save` : list.STATES[page.state];
  byId("status").textContent = [page.type, `quality ${page.quality.toFixed(2)}`, ...page.warnings, state].join(" · ");
  byId("markdown").textContent = page.markdown;
}

async function act(kind, edit = null) {
  const earlier = page.state;
  try {
    Object.assign(page, await call(`/pages/${page.key}`, { kind, shown: page.shown, ...edit }));
  } catch (error) {
    if (error.status === 409) await open(page.key);
    throw error;
  }
  blocks.showKept(edit);
  showStatus();
  const changesSite = page.done === "saved" || page.done === "withdrawn";
  if (changesSite) {
    const done = TOLD[page.done] + (page.note ? ` But ${page.note}.` : "");
    tell([page.site ? `${done} Checking the site's other pages…` : done]);
    awaited = page.site ? done : null;
  } else if (edit && page.keep.slice(edit.lo, edit.hi).includes(!edit.keep)) {
    tell(["A site rule decides some of these blocks, so they stay as they were."]);
  } else if (page.done === "nothing") {
    // A second `s` leaves the report of the first on screen.
    if (kind === "undo") tell(["There is nothing to undo on this page."]);
    else if (page.note && page.state !== "corrected") tell([page.note]);
  } else if (!awaited) {
    tell(TOLD[page.done] ? [TOLD[page.done]] : []);
  }
  if (changesSite || page.state !== earlier) await refreshList();
}

async function turn(by) {
  const key = list.neighbour(by);
  if (!key) return tell([`This is the ${by > 0 ? "last" : "first"} page in the list.`]);
  await open(key).catch((error) => refreshList().then(() => Promise.reject(error)));
}

const MOVES = {
  j: () => blocks.moveBy(1),
  k: () => blocks.moveBy(-1),
  ArrowDown: () => blocks.moveBy(1),
  ArrowUp: () => blocks.moveBy(-1),
  PageDown: () => blocks.moveBy(10),
  PageUp: () => blocks.moveBy(-10),
  Home: () => blocks.moveTo(0),
  End: () => blocks.moveTo(Infinity),
};
// These never repeat when their key is held.
const ACTIONS = {
  " ": () => act("edit", blocks.toggled()),
  w: () => act("edit", blocks.widened()),
  s: () => act("save"),
  u: () => act("undo"),
  f: () => act("fine"),
  x: () => act("skipped").then(() => turn(1)),
};
const TURNS = { n: 1, p: -1 };

function perform(key) {
  if (key in TURNS) inTurn(() => turn(TURNS[key]));
  else onThisPage(MOVES[key] ?? ACTIONS[key]);
}

function isShortcut({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || target.matches("#filters *")) return false;
  return /^[a-z/]$/.test(key) ? byId("shortcuts").checked : target === byId("blocks");
}

const openAndFocus = (key) => inTurn(() => open(key).then(() => byId("blocks").focus()));

document.addEventListener("keydown", (event) => {
  const { key } = event;
  if (key === "Enter" && event.target === byId("search") && list.firstFound()) openAndFocus(list.firstFound());
  if (event.repeat && key === "Enter") event.preventDefault();
  if (!isShortcut(event) || !(key === "/" || [MOVES, ACTIONS, TURNS].some((keys) => Object.hasOwn(keys, key)))) return;
  event.preventDefault();
  if (key === "/") return byId("search").focus();
  if (event.repeat && !(key in MOVES)) return;
  byId("blocks").focus({ preventScroll: true });
  perform(key);
});
for (const button of byId("actions").children) button.addEventListener("click", () => perform(button.ariaKeyShortcuts));
blocks.listenToMouse((chosen) => onThisPage(() => act("edit", chosen())));
window.addEventListener("hashchange", () => location.hash && openAndFocus(location.hash.slice(1)));

// A page that turns out to be unreadable leaves the list, and the next is tried.
async function openFirst() {
  while (!page && list.firstFound()) await open(list.firstFound()).catch(refreshList);
  if (page && document.activeElement === document.body) byId("blocks").focus({ preventScroll: true });
}

inTurn(refreshList);
if (location.hash) openAndFocus(location.hash.slice(1));
else inTurn(openFirst);
