/** An experiment's charts, report and files. */

import { button, command, find, make, reveal } from "./dom.js";
import { download, pngOf, urlOfSvg } from "./download.js";
import type { Round } from "./protocol.js";
import { count, plural } from "./words.js";

/** These charts stand above the report, in this order. The others follow it. */
const LEADING = ["sweep", "convergence"];

export class Results {
  /** By name. A chart keeps its element from round to round, so that it does not flicker. */
  readonly #images = new Map<string, HTMLImageElement>();

  hide(): void {
    find("#results").hidden = true;
    this.#images.clear();
  }

  show(round: Round): void {
    const isFinal = round.games === round.finalGames;
    const isFirst = find("#results").hidden;
    find("#results").hidden = false;
    find("#played").textContent = gamesPlayed(round);
    find("#report").innerHTML = round.report;
    find("#best").textContent = round.headline ?? "";
    for (const table of find("#report").querySelectorAll("table")) {
      const scroller = make("div", { className: "scroller", tabIndex: 0 });
      table.replaceWith(scroller);
      scroller.append(table);
    }

    const leading = LEADING.flatMap((lead) => round.charts.filter(([name]) => name === lead));
    const others = round.charts.filter(([name]) => !LEADING.includes(name));
    find("#leading-charts").replaceChildren(...leading.map((chart) => this.#figure(...chart)));
    find("#other-charts").replaceChildren(...others.map((chart) => this.#figure(...chart)));

    // Until the last round, the counts are not those that the experiment file gives.
    find("#take-away").hidden = !isFinal;
    const files = [["experiment.toml", round.experiment] as const, ...round.files];
    const buttons = files.map(([name, text]) =>
      button(name, () => {
        download(name, new Blob([text]));
      }),
    );
    find("#files").replaceChildren(...buttons);
    find("#same-counts").replaceChildren(command(round.command));
    find("#without-odds").hidden = round.commandForOdds === null;
    find("#for-odds").replaceChildren(command(round.commandForOdds ?? ""));
    if (isFirst && document.activeElement?.closest("#lab form")) reveal(find("#lab .answers"));
  }

  #figure(name: string, svg: string): HTMLElement {
    const alt = `The ${name} chart. Its figures are in the report and the CSV files.`;
    const image = this.#images.get(name) ?? make("img", { alt });
    this.#images.set(name, image);
    image.src = urlOfSvg(svg);
    const asSvg = button(`${name}.svg`, () => {
      download(`${name}.svg`, new Blob([svg], { type: "image/svg+xml" }));
    });
    const asPng = button(`${name}.png`, () => {
      void pngOf(svg).then((png) => {
        download(`${name}.png`, png);
      });
    });
    return make(
      "figure",
      { className: "card chart" },
      make("div", { className: "scroller", tabIndex: 0 }, image),
      make("figcaption", {}, "Download", asPng, asSvg),
    );
  }
}

function gamesPlayed({ games, finalGames }: Round): string {
  if (finalGames === 0) return "Exact odds";
  if (games === finalGames) return `${plural(games, "game")} for each policy`;
  return `${count(games)} of ${count(finalGames)} games for each policy`;
}
