/** An experiment's answer: its scoreboard, charts, report and files. Each round changes it in place. */

import { Chart } from "./chart.js";
import { button, command, find, make, reveal } from "./dom.js";
import { download } from "./download.js";
import { patch } from "./patch.js";
import type { Experiment, Round, Standing } from "./protocol.js";
import { Scoreboard } from "./scoreboard.js";
import { count, plural } from "./words.js";

/** These charts stand above the report, in this order. The others follow it. */
const LEADING = ["sweep", "convergence"];

const ODDS: Record<Round["odds"], string> = {
  settled: "",
  sought: "The games are done. Some exact figures are not found yet.",
  "given-up": "Some exact figures are too much work for a browser, so the games stand alone there.",
};

export class Results {
  readonly #charts = new Map<string, Chart>();
  #files = new Map<string, string>();
  /** The reader's own rule, in the round on show. */
  own: Standing | null = null;

  hide(): void {
    find("#results").hidden = true;
    this.#charts.clear();
    this.own = null;
  }

  show(experiment: Experiment, round: Round): void {
    const isFirst = find("#results").hidden;
    find("#results").hidden = false;
    const scoreboard = new Scoreboard(round.standings);
    this.own = scoreboard.own;
    find("#question").textContent = question(experiment, round);
    patch(find("#best"), scoreboard.headline());
    patch(find("#gauges"), scoreboard.gauges());
    patch(find("#standings"), scoreboard.table(experiment.setup));
    find("#played").textContent = gamesPlayed(round);
    find("#odds").textContent = ODDS[round.odds];
    find("#without-odds").hidden = round.commandForOdds === null;
    patch(find("#for-odds"), [command(round.commandForOdds ?? "")]);
    patch(find("#report"), report(round.report));
    this.#showCharts(round);
    this.#showFiles(round);
    if (isFirst && document.activeElement?.closest("#lab form")) reveal(find("#lab .answers"));
  }

  #showCharts({ charts }: Round): void {
    const leading = LEADING.flatMap((lead) => charts.filter(([name]) => name === lead));
    const others = charts.filter(([name]) => !LEADING.includes(name));
    const draw = ([name, svg]: [string, string]): HTMLElement => {
      const chart = this.#charts.get(name) ?? new Chart(name);
      this.#charts.set(name, chart);
      chart.draw(svg);
      return chart.element;
    };
    hold(find("#leading-charts"), leading.map(draw));
    hold(find("#other-charts"), others.map(draw));
  }

  #showFiles(round: Round): void {
    // Until the last round, the counts are not those that the experiment file gives.
    find("#take-away").hidden = round.games !== round.finalGames;
    this.#files = new Map([["experiment.toml", round.experiment], ...round.files]);
    const earlier = Array.from(find("#files").children);
    const buttonFor = (name: string): Element =>
      earlier.find((old) => old.textContent === name) ??
      button(name, () => {
        download(name, new Blob([this.#files.get(name) ?? ""]));
      });
    hold(find("#files"), Array.from(this.#files.keys(), buttonFor));
    patch(find("#same-counts"), [command(round.command)]);
  }
}

/** Gives `parent` these children. Those that it has are not moved, which would take their focus. */
function hold(parent: Element, children: Element[]): void {
  for (const old of Array.from(parent.children)) {
    if (!children.includes(old)) old.remove();
  }
  for (const [index, child] of children.entries()) {
    const there = parent.children.item(index);
    if (there !== child) parent.insertBefore(child, there);
  }
}

/** Each cell names its column, for a screen on which the rows are stacked. */
function report(html: string): Node[] {
  const report = make("div", { innerHTML: html });
  for (const table of report.querySelectorAll("table")) {
    const headings = Array.from(table.querySelectorAll("th"), (cell) => cell.textContent);
    for (const cell of table.querySelectorAll("td")) {
      cell.dataset.column = headings[cell.cellIndex];
    }
    const scroller = make("div", { className: "scroller", tabIndex: 0 });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  return Array.from(report.childNodes);
}

function question({ slip, opening }: Experiment, { puzzles }: Round): string {
  const slips = slip === "" ? "" : `, with a slip of ${slip}`;
  const moves = opening === "1" ? "move" : "moves";
  return `On ${puzzles}${slips}${opening === "" ? "" : `, after ${opening} random ${moves}`}`;
}

function gamesPlayed({ games, finalGames }: Round): string {
  if (finalGames === 0) return "Exact odds";
  if (games === finalGames) return `${plural(games, "game")} for each policy`;
  return `${count(games)} of ${count(finalGames)} games for each policy`;
}
