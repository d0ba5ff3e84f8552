/** The fields of a tab, and the faults in them. */

import { find, findOf, make, withCode } from "./dom.js";
import type { Fault, Rule, Setup } from "./protocol.js";
import { fit, ruleField } from "./rule-field.js";
import { RuleGuide } from "./rule-guide.js";
import { sentence } from "./words.js";

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** The menu's entry for a board that is given by its drawing. */
const PASTED = "";
const FIRST_DRAWING = "  o o\no o o o\no . o o\n  o o";

export class Form {
  readonly element: HTMLElement;
  readonly #guide: RuleGuide;

  /**
   * Puts the fields of a setup and of a rule in `element`'s places for them. A form with several
   * rules makes their fields itself, and says how to `take` an example.
   */
  constructor(element: HTMLElement, take?: (example: string) => void) {
    this.element = element;
    element.querySelector(".rule")?.append(ruleField("policy"));
    const replace = (policy: string): void => {
      this.set({ policy });
      this.#field("policy")?.focus();
    };
    this.#guide = new RuleGuide(find(".guide", element), take ?? replace);
    find(".setup", element).addEventListener("change", () => {
      void this.#guide.showBoard(this.setup());
    });
    const fields = findOf(HTMLTemplateElement, "#setup").content;
    findOf(Element, ".setup", element).prepend(fields.cloneNode(true));
    const board = findOf(HTMLSelectElement, '[name="board"]', element);
    board.addEventListener("change", () => {
      // Holes mean nothing on another board.
      const start = board.selectedOptions[0]?.dataset.start ?? "";
      const drawing = board.value === PASTED ? FIRST_DRAWING : "";
      this.set({ drawing, start, pegs: "", goal: "" });
    });
    this.#field("drawing")?.addEventListener("input", () => {
      this.set({ start: "", pegs: "" });
    });
    this.#field("start")?.addEventListener("input", () => {
      this.set({ pegs: "" });
    });
    this.#field("pegs")?.addEventListener("input", () => {
      this.set({ start: "" });
    });
  }

  get(name: string): string {
    return this.#field(name)?.value.trim() ?? "";
  }

  set(values: object): void {
    for (const [name, value] of Object.entries(values)) {
      const field = this.#field(name);
      const text = String(value);
      if (field instanceof HTMLSelectElement && !offers(field, text)) {
        field.add(new Option(text, text));
      }
      // A field that is being typed in keeps its spaces and its caret.
      if (field && field.value !== text && field.value.trim() !== text) field.value = text;
      if (field) fit(field);
    }
    if ("board" in values) void this.#guide.showBoard(this.setup());
    const pegs = this.#field("pegs");
    const hasPegs = this.get("pegs") !== "" || pegs === document.activeElement;
    find(".pegs", this.element).hidden = !hasPegs;
    find(".pasted", this.element).hidden = this.get("board") !== PASTED;
    this.#field("start")?.setAttribute("placeholder", hasPegs ? "as listed" : "usual");
  }

  setup(): Setup {
    return {
      board: this.get("board"),
      drawing: this.#field("drawing")?.value ?? "",
      start: this.get("start"),
      pegs: this.get("pegs"),
      goal: this.get("goal"),
    };
  }

  rule(): Rule {
    return { policy: this.get("policy"), slip: this.get("slip"), opening: this.get("opening") };
  }

  /** Shows `fault` beneath its field. It is false if this form has no such field. */
  showFault(fault: Fault): boolean {
    const field = fault.place && this.#field(fault.place.field);
    const row = field?.closest(".row");
    if (!fault.place || !field || !row) return false;
    const [before, culprit, after] = fault.place.parts;
    const quote = make("pre", {}, before, make("mark", {}, culprit || " "), after);
    const note = describe(fault);
    if (quote.textContent.trim() !== "") note.prepend(quote);
    if (field.matches(".policy")) note.append(this.#guide.opener());
    note.id = `${this.element.id}-fault`;
    row.after(note);
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", note.id);
    return true;
  }

  clearFault(): void {
    document.getElementById(`${this.element.id}-fault`)?.remove();
    for (const field of this.element.querySelectorAll("[aria-invalid]")) {
      field.removeAttribute("aria-invalid");
      field.removeAttribute("aria-describedby");
    }
  }

  #field(name: string): Field | null {
    return this.element.querySelector<Field>(`[name="${CSS.escape(name)}"]`);
  }
}

function offers(select: HTMLSelectElement, value: string): boolean {
  return Array.from(select.options).some((option) => option.value === value);
}

/** What went wrong, and how to put it right. */
export function describe(fault: Fault): HTMLElement {
  const lines = [fault.message, ...fault.advice].flatMap((line) => {
    // What follows the first line is to be copied as it stands: a drawing, or a file's keys.
    const [words = "", ...rows] = line.split("\n");
    const lead = make("p", {}, ...withCode(sentence(words)));
    return rows.length === 0 ? [lead] : [lead, make("pre", {}, rows.join("\n"))];
  });
  return make("div", { className: "fault", role: "alert" }, ...lines);
}
