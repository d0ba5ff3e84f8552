/** All that it takes to write a rule: the numbered board, examples, and the library's catalogs. */

import { button, find, findOf, make, withCode } from "./dom.js";
import { Engine } from "./engine.js";
import { EXAMPLES } from "./examples.js";
import type { Entry, Setup } from "./protocol.js";

/** These need a file or another program, and a page has neither. */
const NOT_IN_A_BROWSER = /^(learned|external)\(/;
const CATALOGS = ["policies", "features", "sets", "functions"] as const;

/** The guides of all tabs share it, since only one is in view. */
const draughtsman = new Engine();

export class RuleGuide {
  readonly #element: HTMLElement;
  /** The setup whose board is on show, as JSON. */
  #drawn = "";

  /** Fills `element` with the guide. An example that is chosen goes to `take`. */
  constructor(element: HTMLElement, take: (policy: string) => void) {
    this.#element = element;
    element.append(findOf(HTMLTemplateElement, "#rule-guide").content.cloneNode(true));
    if (element.matches(".without-board")) find(".board", element).remove();
    const examples = EXAMPLES.map(([policy, about]) => {
      const choice = button(policy, () => {
        take(policy);
      });
      return [make("dt", {}, choice), make("dd", {}, about)];
    });
    find(".examples", element).append(...examples.flat());
    const fill = (): void => void this.#fillCatalogs();
    find("details", element).addEventListener("toggle", fill, { once: true });
  }

  /** Shows the board of `setup`, unless the guide has no place for one or the setup has a fault. */
  async showBoard(setup: Setup): Promise<void> {
    const place = this.#element.querySelector(".board");
    if (!place || JSON.stringify(setup) === this.#drawn) return;
    this.#drawn = JSON.stringify(setup);
    const reply = await draughtsman.ask("position", { setup, moves: "" });
    if (reply) {
      place.innerHTML = "answer" in reply ? reply.answer.svg : "";
    } else if (JSON.stringify(setup) === this.#drawn) {
      // Another tab's guide has taken over, so this one must ask again.
      this.#drawn = "";
    }
  }

  /** A button that leads to the examples and the catalogs. */
  opener(): HTMLElement {
    return button("See how to write a rule", () => {
      findOf(HTMLDetailsElement, "details", this.#element).open = true;
      find("summary", this.#element).focus();
    });
  }

  async #fillCatalogs(): Promise<void> {
    const reply = await new Engine().ask("notation", {});
    if (!reply || "fault" in reply) return;
    for (const catalog of CATALOGS) {
      const entries = reply.answer[catalog].filter(([usage]) => !NOT_IN_A_BROWSER.test(usage));
      find(`.${catalog}`, this.#element).replaceChildren(...entries.flatMap(definition));
    }
  }
}

function definition([usage, about]: Entry): HTMLElement[] {
  return [make("dt", {}, make("code", {}, usage)), make("dd", {}, ...withCode(about))];
}
