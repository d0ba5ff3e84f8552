/** What the Play tab says of a game, and which of its buttons can be used. */

import { find, make } from "./dom.js";
import type { State } from "./play-state.js";
import type { Marks, Position } from "./protocol.js";
import { move, plural } from "./words.js";

const RULES =
  "Choose a peg, then the hole that it jumps to. The peg between them leaves the board.";
/** More are only counted, so that the words keep to their lines and nothing below them shifts. */
const MOST_MOVES_NAMED = 6;

export function showStanding(position: Position, state: State): void {
  const { isDrawing, hasMarks, redo } = state;
  const { moves, legal } = position;
  find("#puzzle").textContent = isDrawing ? "" : title(position, state);
  find("#play").classList.toggle("drawing", isDrawing);
  find("#standing").textContent = isDrawing
    ? "Choose holes to put pegs in or take them out."
    : standing(position);
  find("#advice").textContent = moves.length === 0 && !hasMarks && !isDrawing ? RULES : "";
  find("#moves").replaceChildren(...moves.map((jump) => make("li", {}, move(jump))));

  // A button that is disabled outright would drop the keyboard's focus.
  find("#redo").ariaDisabled = String(redo === "");
  for (const button of ["#undo", "#restart", "#mistake"]) {
    find(button).ariaDisabled = String(moves.length === 0);
  }
  for (const button of ["#solve", "#watch"]) {
    find(button).ariaDisabled = String(isDrawing || legal.length === 0);
  }
  find("#marks").ariaPressed = String(hasMarks);
}

export function describeMarks({ winning, open }: Marks): string {
  const list =
    winning.length > MOST_MOVES_NAMED
      ? `the ${winning.length} with arrows`
      : winning.map(move).join(", ");
  if (open === 0) {
    return winning.length === 0
      ? "No move can win from here."
      : `Moves that keep the win: ${list}.`;
  }
  const found = winning.length === 0 ? "No win is proved yet." : `Proved to keep the win: ${list}.`;
  return `${found} Not settled: ${plural(open, "move")}.`;
}

/** It stays the same until the game is won, or the board below it would shift between two taps. */
function title({ puzzle, chains, isWon }: Position, { grade, par }: State): string {
  if (par === "") return puzzle;
  const aim = `${grade === "" ? "" : `Grade ${grade}. `}Par is ${plural(Number(par), "chain")}`;
  if (!isWon) return `${aim}. A chain is a run of jumps by one peg.`;
  return chains <= Number(par) ? `${aim}, and you made it.` : `${aim}, and you took ${chains}.`;
}

function standing({ pegs, legal, moves, goalHoles, pegsAtEnd, isWon }: Position): string {
  const left = plural(pegs.length, "peg");
  const where = goalHoles.length === 0 ? "" : ` in ${holes(goalHoles)}`;
  if (isWon) return `A win, with ${left} left in ${holes(pegs)}.`;
  if (pegs.length === 1 && pegsAtEnd === 1) return `Game over: the last peg is not${where}.`;
  if (legal.length === 0) return `Game over, with ${left} left.`;
  if (moves.length > 0) return `${left} left.`;
  if (pegsAtEnd === 1) return `Jump pegs until one is left${where}.`;
  return `Jump pegs until ${pegsAtEnd} are left${where || " and none can move"}.`;
}

function holes(numbers: number[]): string {
  return `${numbers.length === 1 ? "hole" : "holes"} ${numbers.join(", ")}`;
}
