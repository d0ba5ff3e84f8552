/** The best rule that a search has found, which the reader can make their own. */

import { command, find, make } from "./dom.js";
import { patch } from "./patch.js";
import type { Found, Standing } from "./protocol.js";
import { rate } from "./scoreboard.js";
import { chance, plural } from "./words.js";

export class Finding {
  #policy = "";

  constructor(take: (policy: string) => void) {
    find("#take").onclick = () => {
      take(this.#policy);
    };
  }

  hide(): void {
    find("#found").hidden = true;
  }

  /** Sets it beside the reader's `own` rule. */
  show(found: Found, own: Standing | null): void {
    this.#policy = found.policy;
    find("#found").hidden = false;
    find("#found-rule").textContent = found.policy;
    find("#found-sentence").textContent = found.sentence;
    find("#found-score").textContent =
      `The best of ${plural(found.trials, "rule")}. ${score(found, own)}`;
    const lead = make("p", { className: "quiet" }, "The peglab program searches for longer:");
    patch(find("#search-on"), found.command === null ? [] : [lead, command(found.command)]);
  }
}

function score({ winRate, isExact }: Found, own: Standing | null): string {
  if (winRate === null) return "No play can win here, so it aims to leave few pegs.";
  if (winRate === 0) return isExact ? "It never wins." : "It won none of its games.";
  const wins = `It wins ${isExact ? "" : "about "}${chance(winRate)} of its games`;
  return own && rate(own) >= winRate ? `${wins}, which is no better than yours.` : `${wins}.`;
}
