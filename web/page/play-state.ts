/** What the address says of a game. */

import { given, linkTo, type Settings } from "./address.js";
import type { Jump, Rule, Setup } from "./protocol.js";
import { haveSameStart, isSamePuzzle, ruleIn, setupIn } from "./subject.js";
import { written } from "./words.js";

export interface State {
  setup: Setup;
  rule: Rule;
  moves: string;
  /** The moves that Redo would play, in order. */
  redo: string;
  /** Of a puzzle that was dealt, and else empty. */
  grade: string;
  par: string;
  hasMarks: boolean;
  isDrawing: boolean;
}

export const NEW_GAME = { moves: "", redo: "", grade: "", par: "" };

export function stateIn(query: URLSearchParams): State {
  const number = (key: string): string => /^\d{1,3}$/.exec(query.get(key) ?? "")?.[0] ?? "";
  return {
    setup: setupIn(query),
    rule: ruleIn(query),
    moves: query.get("moves") ?? "",
    redo: query.get("redo") ?? "",
    grade: number("grade"),
    par: number("par"),
    hasMarks: query.get("marks") === "on",
    isDrawing: query.get("draw") === "on",
  };
}

export function settingsOf({ setup, rule, hasMarks, isDrawing, ...game }: State): Settings {
  const marks = hasMarks ? "on" : "";
  const draw = isDrawing ? "on" : "";
  return given({ ...setup, ...rule, ...game, marks, draw });
}

/** A game after some `moves`, with its winning moves marked. */
export function linkToPlayOn(setup: Setup, rule: Rule, moves: Jump[]): string {
  return linkTo("play", given({ ...setup, ...rule, moves: written(moves), marks: "on" }));
}

/** The game goes on under another goal, but not from another start. */
export function withSetup(state: State, setup: Setup): State {
  if (isSamePuzzle(setup, state.setup)) return state;
  const { moves, redo } = haveSameStart(setup, state.setup) ? state : NEW_GAME;
  return { ...state, ...NEW_GAME, setup, moves, redo };
}

/** A new game on the same board, from these `pegs`. A `goal` is given by number, since `start` would move. */
export function fromPegs(state: State, pegs: number[], goal: number | string): State {
  const list = pegs.toSorted((a, b) => a - b).join(",");
  const setup = { ...state.setup, start: "", pegs: list, goal: String(goal) };
  return { ...state, ...NEW_GAME, setup };
}

/** Back to when so many of the game's `moves` had been `made`. The rest are left for Redo. */
export function rewound(state: State, moves: Jump[], made: number): State {
  const redo = joined(written(moves.slice(made)), state.redo);
  return { ...state, moves: written(moves.slice(0, made)), redo };
}

export function redone(state: State): State {
  const [next = "", ...rest] = state.redo.split(",");
  return { ...state, moves: joined(state.moves, next), redo: rest.join(",") };
}

function joined(...lists: string[]): string {
  return lists.filter((list) => list !== "").join(",");
}
