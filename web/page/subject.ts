/** The puzzle and the rule, which go with the reader from tab to tab, and links to them. */

import { given, linkTo, type Settings, type Tab } from "./address.js";
import type { Rule, Setup } from "./protocol.js";

/** The page opens on Keltch's problem. */
const KELTCH: Setup = { board: "triangle", drawing: "", start: "5", pegs: "", goal: "" };
/** Keltch's greedy rule, which never wins from his start. */
export const FIRST_POLICY = "max-next-moves";
/** What a rule is measured against, unless the Lab has a baseline of its own. */
const BASELINE = "random";

export function setupIn(query: URLSearchParams): Setup {
  if (!Object.keys(KELTCH).some((key) => query.has(key))) return KELTCH;
  const text = (key: string): string => query.get(key)?.trim() ?? "";
  const drawing = query.get("drawing") ?? "";
  return {
    board: drawing === "" ? text("board") || KELTCH.board : "",
    drawing,
    start: text("pegs") === "" ? text("start") : "",
    pegs: text("pegs"),
    goal: text("goal"),
  };
}

/** Of several policies, the reader's own rule is the last. It is empty if there is none. */
export function ruleIn(query: URLSearchParams): Rule {
  return {
    policy: query.getAll("policy").at(-1) ?? "",
    slip: query.get("slip") ?? "",
    opening: query.get("opening") ?? "",
  };
}

/** Whether the moves of a game in one setup are moves in the other. The goal has no say in that. */
export function haveSameStart(one: Setup, other: Setup): boolean {
  return (["board", "drawing", "start", "pegs"] as const).every((key) => one[key] === other[key]);
}

export function isSamePuzzle(one: Setup, other: Setup): boolean {
  return haveSameStart(one, other) && one.goal === other.goal;
}

/** `random`, or `sax with a slip of 5% after 4 random moves`. */
export function describeRule({ policy, slip, opening }: Rule): string {
  const slips = slip === "" ? "" : ` with a slip of ${slip}`;
  const moves = opening === "1" ? "move" : "moves";
  return `\`${policy}\`${slips}${opening === "" ? "" : ` after ${opening} random ${moves}`}`;
}

export function linkToWhy(setup: Setup, rule: Rule): string {
  return linkTo("why", given({ ...setup, ...rule }));
}

/** Opens Play, where `rule` begins a game at once. */
export function linkToWatch(setup: Setup, rule: Rule): string {
  return linkTo("play", given({ ...setup, ...rule, watch: "on" }));
}

/** The link to `tab` as it was `left`, but with the puzzle and the rule that are open `now`. */
export function carried(now: URLSearchParams, tab: Tab, left: URLSearchParams): string {
  const setup = setupIn(now);
  const { policy, ...noise } = ruleIn(now);
  const game = haveSameStart(setup, setupIn(left)) ? {} : { moves: "", redo: "", draw: "" };
  const deal = isSamePuzzle(setup, setupIn(left)) ? {} : { grade: "", par: "" };
  const changes = { ...setup, ...noise, ...game, ...deal, watch: "" };
  const settings: Settings = given({ ...Object.fromEntries(left), ...changes });
  const policies = left.getAll("policy");
  if (policy === "") {
    settings.policy = policies;
  } else {
    settings.policy = tab === "lab" ? endingIn(policy, policies) : policy;
  }
  return linkTo(tab, settings);
}

/** The Lab keeps its baseline and its other policies. */
function endingIn(policy: string, [baseline = BASELINE, ...others]: string[]): string[] {
  if (policy === baseline) return [baseline, ...others];
  return [baseline, ...others.filter((other) => other !== policy), policy];
}
