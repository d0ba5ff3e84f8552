/** The page's state, which lives in its address: `#play?board=english&moves=5-17`. */

export const TABS = ["play", "lab", "why"] as const;
export type Tab = (typeof TABS)[number];

/** A tab's settings. One that is not in the address has its default. */
export type Settings = Record<string, string | string[]>;

export interface Address {
  tab: Tab;
  query: URLSearchParams;
}

/** What a step of the browser's history keeps beside its address, through Back and a reload. */
interface Memory {
  /** The link to what the fields say, if they have been edited since. */
  draft: string | null;
  /** Where each tab was left. */
  left: Partial<Record<Tab, string>>;
}

/** WebKit refuses the 101st history call in 10 s. A burst and then this pace make at most 90. */
const BURST = 40;
const PACE_MS = 200;

/** The page goes by these. The browser's history follows as fast as it may. */
let link = location.hash;
let memory = recall({});

let isStepOwed = false;
let timer: ReturnType<typeof setTimeout> | undefined;
/** When the calls so far would have ended, had they kept to the pace. */
let paidUntil = 0;
let show: (isOwnMove: boolean) => void = () => undefined;

export function addressOf(link: string): Address {
  const [name, ...query] = link.slice(1).split("?");
  const tab = TABS.find((tab) => tab === name) ?? "play";
  return { tab, query: new URLSearchParams(query.join("?")) };
}

export function linkTo(tab: Tab, settings: Settings): string {
  const query = new URLSearchParams();
  for (const [key, values] of Object.entries(settings)) {
    for (const value of [values].flat()) {
      query.append(key, value);
    }
  }
  // Commas need no escape, and lists of moves are full of them.
  return `#${tab}?${query.toString().replaceAll("%2C", ",")}`;
}

/** The `values` that are not empty, for an address. */
export function given(values: object): Record<string, string> {
  const entries = Object.entries(values as Record<string, string>);
  return Object.fromEntries(entries.filter(([, value]) => value !== ""));
}

export function currentAddress(): Address {
  return addressOf(link);
}

/** What the open tab's fields say, if it is not what the address says. */
export function currentDraft(): URLSearchParams | null {
  return memory.draft === null ? null : addressOf(memory.draft).query;
}

/** What the fields of `tab` said when it was last open. */
export function leftAt(tab: Tab): URLSearchParams {
  return addressOf(memory.left[tab] ?? "").query;
}

export function keepDraft(draft: string | null): void {
  if (draft === memory.draft) return;
  remember(draft);
  record();
}

/** Goes to `next`, as a new step for Back or in place of the current one. */
export function go(next: string, step: "new" | "same" = "new"): void {
  // Back should lead to the last answer, and not to the edits that have now been run.
  if (addressOf(next).tab === currentAddress().tab) keepDraft(null);
  isStepOwed ||= step === "new" && next !== link;
  link = next;
  remember(null);
  record();
  show(true);
}

/** Calls `follower` now, and whenever the address changes: by `go`, or by the browser. */
export function followAddress(follower: (isOwnMove: boolean) => void): void {
  show = follower;
  const arrive = (): void => {
    link = location.hash;
    memory = recall(memory.left);
    isStepOwed = false;
    remember(memory.draft);
    record();
    show(false);
  };
  addEventListener("popstate", arrive);
  arrive();
}

/** A pasted link has no memory of its own, and takes over where the tabs were `left`. */
function recall(left: Memory["left"]): Memory {
  return { draft: null, left, ...(history.state as Partial<Memory> | null) };
}

function remember(draft: string | null): void {
  memory = { draft, left: { ...memory.left, [currentAddress().tab]: draft ?? link } };
}

/** Writes to the browser's history. Changes that come too fast for it become one step. */
function record(): void {
  clearTimeout(timer);
  const now = performance.now();
  const wait = paidUntil - BURST * PACE_MS - now;
  if (wait > 0) {
    timer = setTimeout(record, wait);
    return;
  }
  paidUntil = Math.max(paidUntil, now) + PACE_MS;
  history[isStepOwed ? "pushState" : "replaceState"](memory, "", link);
  isStepOwed = false;
}
