/** The Lab tab: an experiment, whose games close in on the exact odds as they are played. */

import { given, go, linkTo, type Settings } from "./address.js";
import { Desk } from "./desk.js";
import { button, find, findOf, make } from "./dom.js";
import { Form } from "./form.js";
import type { Experiment } from "./protocol.js";
import { Results } from "./results.js";
import { ruleField } from "./rule-field.js";
import { Finding } from "./search.js";
import { ruleIn, setupIn } from "./subject.js";
import type { View } from "./view.js";

/** Brian Keltch's study, as in `experiments/keltch.toml`. */
const KELTCH = {
  policies: ["random", "max-next-moves", "switch(at = 1..13)"],
  games: "100000",
  seed: "2001",
};

export class Lab implements View {
  readonly #form = new Form(find("#lab"), (example) => {
    this.#add(example);
  });
  readonly #desk = new Desk(this.#form);
  readonly #results = new Results();
  readonly #finding = new Finding((policy) => {
    this.#showPolicies([...this.#policies().filter((other) => other !== policy), policy]);
    this.#run();
    find("#lab .answers").focus({ preventScroll: true });
  });
  /** The experiment that is under way or on show. */
  #current: Experiment | null = null;

  constructor() {
    findOf(HTMLFormElement, "#lab form").onsubmit = (event) => {
      event.preventDefault();
      this.#run();
    };
    find("#add").onclick = () => {
      this.#add("");
    };
    find("#search").onclick = () => void this.#search();
  }

  fill(query: URLSearchParams): void {
    const { setup, policies, ...settings } = experimentIn(query);
    this.#form.set({ ...setup, ...settings });
    this.#showPolicies(policies);
  }

  read(): Settings {
    const settings = ["slip", "opening", "games", "seed", "exact"];
    const values = Object.fromEntries(settings.map((name) => [name, this.#form.get(name)]));
    const policies = this.#policies();
    // An address without a policy would ask for Keltch's.
    const policy = policies.length > 0 ? policies : "";
    return { ...given({ ...this.#form.setup(), ...values }), policy };
  }

  async show(query: URLSearchParams): Promise<void> {
    const experiment = experimentIn(query);
    if (areEqual(experiment, this.#current)) return;
    this.#current = experiment;
    find("#keltch").hidden = !areEqual(experiment, experimentIn(new URLSearchParams()));
    this.#results.hide();
    this.#finding.hide();
    const last = await this.#desk.ask("lab", experiment, (news) => {
      if ("round" in news) this.#results.show(experiment, news.round);
    });
    if (last) this.#results.show(experiment, last);
  }

  #run(): void {
    this.#current = null;
    go(linkTo("lab", this.read()));
  }

  async #search(): Promise<void> {
    if (!this.#current) return;
    const { setup, slip, opening } = this.#current;
    this.#finding.hide();
    const best = await this.#desk.ask("search", { setup, slip, opening }, (news) => {
      if ("found" in news) this.#finding.show(news.found, this.#results.own);
    });
    if (best) this.#finding.show(best, this.#results.own);
  }

  #add(policy: string): void {
    this.#showPolicies([...this.#policies(), policy]);
    find("#policies .row:last-child .policy").focus();
  }

  #policies(): string[] {
    const fields = find("#policies").querySelectorAll("textarea");
    const policies = Array.from(fields, (field) => field.value.trim());
    return policies.filter((policy) => policy !== "");
  }

  /** The fields that there are stay, and so keep the focus. */
  #showPolicies(policies: string[]): void {
    const list = find("#policies");
    const rows = Array.from(list.querySelectorAll(".row"));
    for (const row of rows.slice(policies.length)) row.remove();
    for (const [index, policy] of policies.entries()) {
      if (index >= rows.length) list.append(this.#row(index));
      this.#form.set({ [`policy-${index}`]: policy });
    }
  }

  #row(index: number): HTMLElement {
    const field = ruleField(`policy-${index}`);
    field.ariaLabel = `Policy ${index + 1}`;
    const remove = button("×", () => {
      field.value = "";
      this.#form.clearFault();
      this.#showPolicies(this.#policies());
      find("#add").focus();
    });
    remove.ariaLabel = `Remove policy ${index + 1}`;
    return make("div", { className: "row" }, field, remove);
  }
}

function experimentIn(query: URLSearchParams): Experiment {
  const { slip, opening } = ruleIn(query);
  return {
    setup: setupIn(query),
    policies: query.has("policy") ? query.getAll("policy") : KELTCH.policies,
    slip,
    opening,
    games: query.get("games") ?? KELTCH.games,
    seed: query.get("seed") ?? KELTCH.seed,
    exact: query.get("exact") ?? "",
  };
}

function areEqual(one: Experiment, other: Experiment | null): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
