/** What the address says of a game. */

import { given, linkTo } from "./address.js";
import type { Jump, Setup } from "./protocol.js";
import { setupIn } from "./subject.js";
import { written } from "./words.js";

export interface State {
  setup: Setup;
  moves: string;
  /** The moves that Redo would play, in order. */
  redo: string;
  hasMarks: boolean;
  isDrawing: boolean;
}

export function stateIn(query: URLSearchParams): State {
  return {
    setup: setupIn(query),
    moves: query.get("moves") ?? "",
    redo: query.get("redo") ?? "",
    hasMarks: query.get("marks") === "on",
    isDrawing: query.get("draw") === "on",
  };
}

export function linkToGame(state: State): string {
  const { setup, moves, redo } = state;
  const marks = state.hasMarks ? "on" : "";
  const draw = state.isDrawing ? "on" : "";
  return linkTo("play", given({ ...setup, moves, redo, marks, draw }));
}

/** A new game on the same board, from these `pegs`. A `goal` is given by number, since `start` would move. */
export function fromPegs(setup: Setup, pegs: number[], goal: number | null): State {
  const list = pegs.toSorted((a, b) => a - b).join(",");
  return {
    ...stateIn(new URLSearchParams()),
    setup: { ...setup, start: "", pegs: list, goal: String(goal ?? setup.goal) },
  };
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
