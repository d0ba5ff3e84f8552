/** How the reader's own rule does, and a row for each policy that leads to its Why and its play. */

import { make, withCode } from "./dom.js";
import type { Rule, Setup, Standing } from "./protocol.js";
import { linkToWatch, linkToWhy } from "./subject.js";
import { chance, count, plural } from "./words.js";

/** Of a larger sweep, the table has the best rows. */
const MOST_ROWS = 40;
/** Exact odds that differ by a smaller part of themselves are equal but for rounding. */
const ROUNDING = 1e-9;

export class Scoreboard {
  readonly #rows: Standing[];
  /** The last policy, at the best of its values if it is a sweep. */
  readonly own: Standing;
  /** The first policy, with the same slip and opening. */
  readonly #baseline: Standing;

  constructor(rows: Standing[]) {
    this.#rows = rows;
    const owns = rows.filter((row) => row.label === rows.at(-1)?.label);
    this.own = owns.reduce((best, row) => (rate(row) > rate(best) ? row : best));
    const { slip, opening } = this.own;
    this.#baseline = rows.find((row) => row.slip === slip && row.opening === opening) ?? this.own;
  }

  headline(): (Node | string)[] {
    const { own } = this;
    const atBest =
      own.name === own.label ? "" : `, at best (${own.name.slice(own.label.length + 2)}),`;
    return withCode(`\`${own.label}\`${atBest} ${outcome(own)}.`);
  }

  /** The own rule between the baseline and the ceiling. */
  gauges(): HTMLElement[] {
    const { own } = this;
    const baseline = this.#baseline;
    const gauges = [gauge("Your rule", figure(own), basis(own), "own")];
    if (baseline !== own) {
      gauges.push(
        gauge("Baseline", figure(baseline), `\`${baseline.name}\`. ${against(own, baseline)}`),
      );
    }
    const ceiling = own.ceiling === null ? "not known" : chance(own.ceiling);
    return [...gauges, gauge("Ceiling", ceiling, `The best that any rule can do. ${share(own)}`)];
  }

  table(setup: Setup): HTMLElement[] {
    const best = this.#rows.toSorted((one, other) => rate(other) - rate(one)).slice(0, MOST_ROWS);
    const kept = new Set([this.#baseline, this.own, ...best]);
    const shown = this.#rows.filter((row) => kept.has(row));
    const highest = Math.max(...shown.map(rate));
    const headings = ["Policy", "Wins", "In games", "See"].map((text) => make("th", {}, text));
    const rows = shown.map((row) => this.#row(row, highest, setup));
    const table = make("table", { className: "standings" });
    table.append(make("thead", {}, make("tr", {}, ...headings)), make("tbody", {}, ...rows));
    const rest = this.#rows.length - shown.length;
    const notes = [];
    if (shown.some((row) => row.exact === null && row.wins > 0)) {
      notes.push("A ~ marks a rate from games alone. The others are exact.");
    }
    if (rest > 0) notes.push(`summary.csv has ${plural(rest, "more row")}.`);
    return [table, ...notes.map((note) => make("p", { className: "quiet" }, note))];
  }

  #row(row: Standing, highest: number, setup: Setup): HTMLElement {
    const rule: Rule = {
      policy: row.rule,
      slip: row.slip === 0 ? "" : `${Number((100 * row.slip).toPrecision(12))}%`,
      opening: row.opening === 0 ? "" : String(row.opening),
    };
    const link = (text: string, href: string): HTMLElement =>
      make("a", { href, ariaLabel: `${text}: ${row.name}` }, text);
    const links = [link("Watch", linkToWatch(setup, rule))];
    if (row.statesWeights) links.push(link("Why", linkToWhy(setup, rule)));
    const bar = make("div", { className: "bar" });
    bar.style.width = `${highest > 0 ? (100 * rate(row)) / highest : 0}%`;
    return make(
      "tr",
      { className: row === this.own ? "marked" : "" },
      make("th", { scope: "row" }, make("code", {}, row.name), bar),
      make("td", { className: "wins" }, figure(row)),
      make(
        "td",
        { className: "quiet" },
        row.games > 0 ? `${count(row.wins)} of ${count(row.games)}` : "",
      ),
      make("td", { className: "links" }, ...links),
    );
  }
}

export function rate({ exact, sampled }: Standing): number {
  return exact ?? sampled ?? 0;
}

/** A sample without a win does not show that there is none. */
function figure({ exact, sampled }: Standing): string {
  if (exact !== null) return chance(exact);
  if (sampled === null) return "not known";
  return sampled === 0 ? "none seen" : `~${chance(sampled)}`;
}

function outcome({ exact, sampled, games }: Standing): string {
  if (exact !== null) return exact === 0 ? "never wins" : `wins ${chance(exact)} of its games`;
  if (sampled === null) return "has neither games nor exact odds";
  return `won ${sampled === 0 ? "none" : chance(sampled)} of ${plural(games, "game")}`;
}

function basis({ exact, games }: Standing): string {
  return exact === null ? `From ${plural(games, "game")}.` : "By exact odds.";
}

/** Samples get no verdict here. The report has one, with its interval. */
function against({ exact }: Standing, baseline: Standing): string {
  if (exact === null || baseline.exact === null) return "";
  if (Math.abs(exact - baseline.exact) <= ROUNDING * exact) return "Yours wins as often.";
  if (exact < baseline.exact) return "Yours wins less often.";
  const times = exact / baseline.exact;
  if (times < 1.1 || times === Infinity) return "Yours wins more often.";
  return `Yours wins ${times < 100 ? times.toFixed(1) : count(times)} times as often.`;
}

function share(row: Standing): string {
  if (row.ceiling === 0) return "No play can win.";
  if (row.ceiling === null || row.ceiling === 1 || rate(row) === 0) return "";
  const part = chance(rate(row) / row.ceiling);
  return `Yours reaches ${row.exact === null ? "about " : ""}${part} of it.`;
}

function gauge(name: string, value: string, about: string, className = ""): HTMLElement {
  const note = make("dd", {}, ...withCode(about));
  return make(
    "div",
    { className },
    make("dt", {}, name),
    make("dd", { className: "value" }, value),
    note,
  );
}
