/** How a finished game ranks against random play. */

import { barTable } from "./bars.js";
import { make } from "./dom.js";
import type { Position, Rank } from "./protocol.js";
import { chance, count } from "./words.js";

export function describeRank(rank: Rank, end: Position): HTMLElement[] {
  const yours = end.pegs.length;
  const bars = rank.pegsLeft.map((size, pegs) => ({
    label: pegs === yours ? `${pegs} (this game)` : String(pegs),
    size,
    cells: [share(rank, size)],
    isMarked: pegs === yours,
  }));
  const method =
    rank.games === null
      ? "These are the exact odds."
      : `This is from ${count(rank.games)} random games.`;
  return [
    make("h2", {}, "Against random play"),
    make("p", {}, `${verdict(rank, end)} ${method}`),
    barTable(
      ["Pegs left", "Random games"],
      bars.filter((bar) => bar.isMarked || bar.size > 0),
    ),
  ];
}

/** What a sample has not seen may still happen. */
function share({ games }: Rank, probability: number): string {
  return games !== null && probability === 0 ? "none" : chance(probability);
}

function verdict(rank: Rank, end: Position): string {
  const { win, pegsLeft, games } = rank;
  if (end.isWon && games !== null && win === 0) return "Random play wins too rarely to be seen.";
  if (end.isWon) return `Random play wins ${chance(win)} of its games.`;
  const sum = (chances: number[]): number => chances.reduce((a, b) => a + b, 0);
  const better = sum(pegsLeft.slice(0, end.pegs.length));
  const same = pegsLeft[end.pegs.length] ?? 0;
  const worse = sum(pegsLeft.slice(end.pegs.length + 1));
  return `Random play leaves more pegs in ${share(rank, worse)} of its games, as many in ${share(rank, same)}, and fewer in ${share(rank, better)}.`;
}
