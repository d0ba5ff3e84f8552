/** Whole rules to begin from, the simplest first. None is a sweep, so each plays in every tab. */

import type { Entry } from "./protocol.js";

export const EXAMPLES: Entry[] = [
  ["random", "Any move."],
  ["max-next-moves", "Keep the most moves open."],
  ["minimize(isolated)", "Leave no peg alone."],
  ["maximize(moves - 2 * corners)", "A point for each next move, and two off for a corner's peg."],
  ["prefer(not into(corners), moves)", "Into a corner only if forced; then keep the most moves."],
  ["prefer(out_of(1, 4..6), -groups)", "Empty holes 1 and 4 to 6 first; then keep pegs joined."],
  ["minimize(distance(start))", "Bring the pegs near the hole that began empty."],
  ['maximize(shape("oo.") - shape("o.o"))', "Many jumps, and few gaps between two pegs."],
  ["maximize(if(pegs > 8, pairs, moves))", "One aim early in the game, and another late."],
  [
    "switch(at = 10, before = random, after = max-next-moves)",
    "At random, then from move 10 greedily.",
  ],
  ["softmax(moves)", "Any move, but mostly those that leave more."],
  ["lookahead(2)", "Keep the most moves open after two."],
];
