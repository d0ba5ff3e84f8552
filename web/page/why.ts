/** The Why tab: where a policy throws the win away. */

import { given, go, linkTo, type Settings } from "./address.js";
import { barTable } from "./bars.js";
import { Desk } from "./desk.js";
import { command, find, findOf, make, reveal, withCode } from "./dom.js";
import { Form } from "./form.js";
import { linkToPlayOn } from "./play-state.js";
import type { Blunder, Explanation, Rule, Setup } from "./protocol.js";
import { describeRule, FIRST_POLICY, linkToWatch, ruleIn, setupIn } from "./subject.js";
import type { View } from "./view.js";
import { chance, either, move, sentence } from "./words.js";

export class Why implements View {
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
    this.#form.set({ ...setupIn(query), ...ruleOrFirst(query) });
  }

  read(): Settings {
    return given({ ...this.#form.setup(), ...this.#form.rule() });
  }

  async show(query: URLSearchParams): Promise<void> {
    const setup = setupIn(query);
    const rule = ruleOrFirst(query);
    if (JSON.stringify([setup, rule]) === this.#current) return;
    this.#current = JSON.stringify([setup, rule]);
    find("#explanation").hidden = true;
    const explanation = await this.#desk.ask("why", { setup, rule });
    if (!explanation) return;

    const { byMove, blunders } = explanation;
    find("#explanation").hidden = false;
    find("#asked").replaceChildren(...withCode(`${describeRule(rule)} on ${explanation.puzzle}`));
    findOf(HTMLAnchorElement, "#watch-it").href = linkToWatch(setup, rule);
    find("#verdict").textContent = verdict(explanation);
    find("#by-move").replaceChildren(...(blunders.length > 0 ? [lossesByMove(byMove)] : []));
    find("#costliest").hidden = blunders.length === 0;
    const inOrder = blunders.toSorted((a, b) => a.move - b.move);
    find("#blunders").replaceChildren(...inOrder.map((blunder) => card(blunder, setup, rule)));
    find("#same-explanation").replaceChildren(command(explanation.command));
    if (this.#form.element.contains(document.activeElement)) reveal(find("#why .answers"));
  }
}

function ruleOrFirst(query: URLSearchParams): Rule {
  const rule = ruleIn(query);
  return { ...rule, policy: rule.policy || FIRST_POLICY };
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

function card(blunder: Blunder, setup: Setup, rule: Rule): HTMLElement {
  const { lost, reached, losing, saving, arrival, route } = blunder;
  const played = losing
    .filter((loss) => loss.chance > 0)
    .toSorted((a, b) => b.chance - a.chance)
    .map((loss) => `${move(loss.jump)} (${chance(loss.chance).replace(" ", "\u00a0")})`);
  const unplayed = losing.filter((loss) => loss.chance === 0).map((loss) => move(loss.jump));
  const here = blunder.hasImages ? "here or to a mirror image" : "here";
  const lines = [
    `${chance(reached)} of games come ${here}, and ${chance(lost)} are lost by the next move`,
    `it loses by ${either(played)}`,
    ...(unplayed.length > 0 ? [`it would also lose by ${either(unplayed)}`] : []),
    `to keep the win: ${either(saving.map(move))}`,
  ];
  return make(
    "li",
    { className: "card" },
    make("div", { className: "board", innerHTML: blunder.svg }),
    make("h3", {}, `Move ${blunder.move}${arrival === null ? "" : `, when ${arrival}`}`),
    ...lines.map((line) => make("p", {}, sentence(line))),
    route ? make("a", { href: linkToPlayOn(setup, rule, route) }, "Play on from here") : "",
  );
}
