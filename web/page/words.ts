/** Numbers and moves, as people read them. */

import type { Jump } from "./protocol.js";

/** `4.17 %`, with the digits that tell a near certainty from a certainty. */
export function chance(probability: number): string {
  // Sums of chances miss 1 by a rounding error.
  if (probability > 1 - 1e-12) return "100 %";
  if (probability > 0.999) return "over 99.9 %";
  if (probability <= 0) return "0 %";
  if (probability < 1e-5) return `1 in ${count(1 / probability)}`;
  return `${(100 * probability).toPrecision(3)} %`;
}

export function count(number: number): string {
  return Math.round(number).toLocaleString("en");
}

export function plural(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function move(jump: Jump): string {
  return naming(jump).join("\u00a0→\u00a0");
}

function naming([from, over, to, hasTwin]: Jump): number[] {
  return hasTwin ? [from, over, to] : [from, to];
}

/** `14-5,2-9`: moves as the library reads them, and as they stand in the address. */
export function written(jumps: Jump[]): string {
  return jumps.map((jump) => naming(jump).join("-")).join(",");
}

export function either(choices: string[]): string {
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(choices);
}

export function sentence(text: string): string {
  const end = /[.?:]$/.test(text) ? "" : ".";
  return text.charAt(0).toUpperCase() + text.slice(1) + end;
}
