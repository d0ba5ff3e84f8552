/** The Lab tab: an experiment, whose games close in on the exact odds as they are played. */

import { given, go, linkTo, type Settings } from "./address.js";
import { Desk } from "./desk.js";
import { button, find, findOf, make } from "./dom.js";
import { Form } from "./form.js";
import type { Experiment } from "./protocol.js";
import { Results } from "./results.js";
import { setupIn } from "./subject.js";
import type { View } from "./view.js";

/** Brian Keltch's study, as in `experiments/keltch.toml`. */
const KELTCH = {
  policies: ["random", "max-next-moves", "switch(at = 1..13)"],
  games: "100000",
  seed: "2001",
};

export class Lab implements View {
  readonly #form = new Form(find("#lab"));
  readonly #desk = new Desk(this.#form);
  readonly #results = new Results();
  /** The experiment that is under way or on show, as JSON. */
  #current = "";

  constructor() {
    findOf(HTMLFormElement, "#lab form").onsubmit = (event) => {
      event.preventDefault();
      this.#current = "";
      go(linkTo("lab", this.read()));
    };
    find("#add").onclick = () => {
      const example = findOf(HTMLSelectElement, "#example").value;
      this.#showPolicies([...this.#policies(), example]);
      find("#policies .row:last-child input").focus();
    };
  }

  fill(query: URLSearchParams): void {
    const { setup, policies, ...settings } = experimentIn(query);
    this.#form.set({ ...setup, ...settings });
    this.#showPolicies(policies);
  }

  read(): Settings {
    const { setup, policies, ...settings } = this.#experiment();
    // An address without a policy would ask for Keltch's.
    const policy = policies.length > 0 ? policies : "";
    return { ...given({ ...setup, ...settings }), policy };
  }

  async show(query: URLSearchParams): Promise<void> {
    const experiment = experimentIn(query);
    if (JSON.stringify(experiment) === this.#current) return;
    this.#current = JSON.stringify(experiment);
    find("#keltch").hidden = this.#current !== JSON.stringify(experimentIn(new URLSearchParams()));
    this.#results.hide();
    const last = await this.#desk.ask("lab", experiment, (round) => {
      this.#results.show(round);
    });
    if (last) this.#results.show(last);
  }

  #experiment(): Experiment {
    return {
      setup: this.#form.setup(),
      policies: this.#policies(),
      games: this.#form.get("games"),
      seed: this.#form.get("seed"),
      exact: this.#form.get("exact"),
    };
  }

  #policies(): string[] {
    const fields = find("#policies").querySelectorAll("input");
    const policies = Array.from(fields, (field) => field.value.trim());
    return policies.filter((policy) => policy !== "");
  }

  #showPolicies(policies: string[]): void {
    const rows = policies.map((policy, index) => {
      const ordinal = String(index + 1);
      const field = make("input", {
        className: "policy",
        name: `policy-${index}`,
        value: policy,
        ariaLabel: `Policy ${ordinal}`,
        autocapitalize: "off",
        spellcheck: false,
      });
      const remove = button("×", () => {
        field.value = "";
        this.#showPolicies(this.#policies());
        find("#example").focus();
      });
      remove.ariaLabel = `Remove policy ${ordinal}`;
      return make("div", { className: "row" }, field, remove);
    });
    const focused = document.activeElement?.getAttribute("name");
    find("#policies").replaceChildren(...rows);
    for (const field of find("#policies").querySelectorAll("input")) {
      if (field.name === focused) field.focus();
    }
  }
}

function experimentIn(query: URLSearchParams): Experiment {
  return {
    setup: setupIn(query),
    policies: query.has("policy") ? query.getAll("policy") : KELTCH.policies,
    games: query.get("games") ?? KELTCH.games,
    seed: query.get("seed") ?? KELTCH.seed,
    exact: query.get("exact") ?? "",
  };
}
