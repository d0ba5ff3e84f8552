/** The Why tab: where a policy throws the win away. */

import { given, go, linkTo, type Settings } from "./address.js";
import { barTable } from "./bars.js";
import { Desk } from "./desk.js";
import { command, find, findOf, make, reveal } from "./dom.js";
import { Form } from "./form.js";
import { fromPegs, linkToGame } from "./play-state.js";
import type { Blunder, Explanation, Setup } from "./protocol.js";
import { setupIn } from "./subject.js";
import { chance, move } from "./words.js";

/** Keltch's greedy rule, which never wins from his start. */
const FIRST_POLICY = "max-next-moves";

export class Why {
  readonly #form = new Form(find("#why"));
  readonly #desk = new Desk(this.#form);
  /** The question that is under way or on show, as JSON. */
  #current = "";

  constructor() {
    findOf(HTMLFormElement, "#why form").onsubmit = (event) => {
      event.preventDefault();
      this.#current = "";
      go(linkTo("why", this.read()));
    };
  }

  fill(query: URLSearchParams): void {
    this.#form.set({ ...setupIn(query), policy: query.get("policy") ?? FIRST_POLICY });
  }

  read(): Settings {
    return given({ ...this.#form.setup(), ...this.#form.rule() });
  }

  async show(query: URLSearchParams): Promise<void> {
    const setup = setupIn(query);
    const policy = query.get("policy") ?? FIRST_POLICY;
    if (JSON.stringify([setup, policy]) === this.#current) return;
    this.#current = JSON.stringify([setup, policy]);
    find("#explanation").hidden = true;
    const explanation = await this.#desk.ask("why", { setup, policy });
    if (!explanation) return;

    const { byMove, blunders } = explanation;
    find("#explanation").hidden = false;
    find("#verdict").textContent = verdict(explanation);
    find("#by-move").replaceChildren(...(blunders.length > 0 ? [lossesByMove(byMove)] : []));
    find("#costliest").hidden = blunders.length === 0;
    const inOrder = blunders.toSorted((a, b) => a.move - b.move);
    find("#blunders").replaceChildren(...inOrder.map((blunder) => card(blunder, setup)));
    find("#same-explanation").replaceChildren(command(explanation.command));
    if (this.#form.element.contains(document.activeElement)) reveal(find("#why .answers"));
  }
}

function verdict({ byMove, blunders }: Explanation): string {
  if (!byMove[0]?.stillWinnable) return "No play can win from this start.";
  if (blunders.length === 0) return "This policy never loses.";
  const win = byMove.at(-1)?.stillWinnable ?? 0;
  const wins = win === 0 ? "never wins" : `wins ${chance(win)} of its games`;
  return `This policy ${wins}. It loses most at move ${worstMove(byMove)}.`;
}

function worstMove(byMove: Explanation["byMove"]): number {
  const losses = byMove.map((survival) => survival.thrownAway);
  return losses.indexOf(Math.max(...losses));
}

function lossesByMove(byMove: Explanation["byMove"]): HTMLElement {
  const lastLoss = byMove.findLastIndex(({ thrownAway }) => thrownAway > 0);
  const bars = byMove.map(({ thrownAway, stillWinnable }, made) => ({
    label: String(made),
    size: thrownAway,
    cells: [chance(thrownAway), chance(stillWinnable)],
    isMarked: made === worstMove(byMove),
  }));
  const headings = ["Move", "Games lost at it", "Still winnable"];
  return barTable(headings, bars.slice(1, lastLoss + 1));
}

function card(blunder: Blunder, setup: Setup): HTMLElement {
  const game = { ...fromPegs(setup, blunder.pegs, blunder.goal), hasMarks: true };
  const { lost, reached, played, saving } = blunder;
  return make(
    "li",
    { className: "card" },
    make("div", { className: "board", innerHTML: blunder.svg }),
    make("h3", {}, `Move ${blunder.move}: ${move(played)} loses`),
    make("p", {}, `${chance(reached)} of games come here, and ${chance(lost)} are lost here.`),
    make("p", {}, `To keep the win: ${saving.map(move).join(" or ")}.`),
    make("a", { href: linkToGame(game) }, "Play on from here"),
  );
}
