/** The page: three tabs, of which the address chooses one. */

import {
  currentAddress,
  currentDraft,
  followAddress,
  go,
  keepDraft,
  leftAt,
  linkTo,
  type Tab,
  TABS,
} from "./address.js";
import { find, findOf } from "./dom.js";
import { Lab } from "./lab.js";
import { Play } from "./play.js";
import { carried } from "./subject.js";
import type { View } from "./view.js";
import { Why } from "./why.js";

const views: Record<Tab, View> = { play: new Play(), lab: new Lab(), why: new Why() };

/** What the open tab's fields say when they agree with the address, as a link. */
let asked = "";

followAddress((isOwnMove) => {
  const { tab, query } = currentAddress();
  for (const other of TABS) {
    find(`#${other}-tab`).ariaCurrent = other === tab ? "page" : null;
    find(`#${other}`).hidden = other !== tab;
    if (other !== tab || !isOwnMove) views[other].leave?.();
  }
  document.title = `${find(`#${tab}-tab`).textContent} · peglab`;
  const view = views[tab];
  view.fill(query);
  asked = linkTo(tab, view.read());
  const draft = currentDraft();
  if (draft) view.fill(draft);
  showEdits();
  void view.show(query);
});

// A button may add or remove a field, so clicks count as edits too.
for (const type of ["input", "change", "click"]) {
  find("main").addEventListener(type, () => {
    const { tab } = currentAddress();
    const said = linkTo(tab, views[tab].read());
    keepDraft(said === asked ? null : said);
    showEdits();
  });
}

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.getAttribute("href") ?? "");
  scrollTo(0, 0);
});

function showEdits(): void {
  const { tab, query } = currentAddress();
  const draft = currentDraft();
  find(`#${tab}`).classList.toggle("edited", draft !== null);
  for (const other of TABS) {
    const link = findOf(HTMLAnchorElement, `#${other}-tab`);
    link.href = carried(draft ?? query, other, leftAt(other));
  }
}
