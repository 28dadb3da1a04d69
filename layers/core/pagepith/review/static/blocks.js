// The open page's blocks: the cursor, and the ranges that the keys and the mouse choose.
import { byId, element, fill } from "./dom.js";

const pane = byId("blocks");
let page = null;
let cursor = 0;
let lastEdit = null; // what `w` widens, and shift-click extends
let pressed = null; // the block on which a drag began

export function showBlocks(given, keepsCursor) {
  page = given;
  lastEdit = pressed = null;
  fill(pane, page.blocks.map(({ text, tag }, index) => {
    const row = element("div", text, { id: `b${index}`, role: "option", dir: "auto" });
    row.prepend(element("i", "", { "data-tag": tag, "aria-hidden": true }));
    return row;
  }));
  showKept(null);
  if (!keepsCursor) {
    cursor = Math.max(page.keep.indexOf(true), 0);
    pane.scrollTop += byId(`b${cursor}`).getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 4;
  }
  moveTo(cursor);
}

export function showKept(edit) {
  lastEdit = edit;
  [...pane.children].forEach((row, index) => row.setAttribute("aria-selected", page.keep[index]));
  showReach(edit);
}

export function moveTo(index) {
  byId(`b${cursor}`)?.classList.remove("cursor");
  cursor = Math.min(Math.max(index, 0), page.blocks.length - 1);
  byId(`b${cursor}`).classList.add("cursor");
  byId(`b${cursor}`).scrollIntoView({ block: "nearest" });
  pane.setAttribute("aria-activedescendant", `b${cursor}`);
}

export const moveBy = (by) => moveTo(cursor + by);
export const toggled = () => ({ lo: cursor, hi: cursor + 1, keep: !page.keep[cursor] });

export function widened() {
  const isOwn = lastEdit && lastEdit.lo <= cursor && cursor < lastEdit.hi;
  return regionAround(cursor, isOwn ? lastEdit : { lo: cursor, hi: cursor + 1, keep: page.keep[cursor] });
}

// The smallest region that holds the block and more than the edit does.
function regionAround(index, edit) {
  let [lo, hi, parent] = page.regions[page.blocks[index].region];
  while ((lo > edit.lo || hi < edit.hi || hi - lo === edit.hi - edit.lo) && parent >= 0) [lo, hi, parent] = page.regions[parent];
  return { lo, hi, keep: edit.keep };
}

function showReach(range) {
  for (const row of pane.querySelectorAll(".reach")) row.classList.remove("reach");
  for (let index = range?.lo; index < range?.hi; index++) byId(`b${index}`).classList.add("reach");
}

const indexAt = ({ target }) => Number(target.closest("[role=option]")?.id.slice(1));
const between = (one, other, keep) => ({ lo: Math.min(one, other), hi: Math.max(one, other) + 1, keep });

// The edit that letting go of the button here would make.
function chosenBy(event) {
  const index = indexAt(event), from = pressed ?? index;
  if (event.shiftKey) return between(cursor, index, page.keep[cursor]);
  const run = between(from, index, !page.keep[from]);
  return from === index && event.target.matches("i") ? regionAround(index, run) : run;
}

// `choose` is given a function, so that the edit is worked out when its turn comes.
export function listenToMouse(choose) {
  pane.addEventListener("mousedown", (event) => {
    pressed = event.button === 0 && indexAt(event) >= 0 ? indexAt(event) : null;
  });
  pane.addEventListener("mouseover", (event) => {
    const isChoosing = indexAt(event) >= 0 && (pressed !== null || event.target.matches("i"));
    showReach(isChoosing ? chosenBy(event) : lastEdit);
  });
  pane.addEventListener("mouseleave", () => showReach(lastEdit));
  document.addEventListener("mouseup", (event) => {
    if (pressed !== null && indexAt(event) >= 0) {
      const { lo, hi } = chosenBy(event), from = event.shiftKey ? cursor : pressed;
      choose(() => {
        moveTo(indexAt(event));
        return { lo, hi, keep: event.shiftKey ? page.keep[from] : !page.keep[from] };
      });
    }
    pressed = null;
  });
}
