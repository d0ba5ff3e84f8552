/** The library's drawing of a board, made to answer clicks, touches and keys. */

import { findOf, make } from "./dom.js";
import type { Jump } from "./protocol.js";

const ARROW_KEYS: Record<string, [x: number, y: number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** An arrow key takes a hole straight ahead before a nearer one to the side. */
const COST_OF_SIDEWAYS = 1.5;
const HOLE_PARTS = "[data-hole], [data-hole] *";
const JUMP_MS = 260;
/** How high a jumping peg rises, where a step between holes is 100. */
const JUMP_HEIGHT = 45;

/** The holes in each state. A state is a class for the style sheet, and a word for screen readers. */
export type States = Record<"movable" | "chosen" | "reachable" | "goal", number[]>;

export class Board {
  readonly #element: HTMLElement;
  /** The one hole that the Tab key stops at. */
  #cursor = 1;
  /** The drawing without its holes and arrows, by which a board is known again. */
  #wood = "";

  constructor(element: HTMLElement, choose: (hole: number | null) => void) {
    this.#element = element;
    element.addEventListener("click", ({ target }) => {
      const hole = target instanceof Element && target.closest("[data-hole]");
      if (hole) this.#moveCursor(numberOf(hole));
      choose(hole ? this.#cursor : null);
    });
    element.addEventListener("keydown", (event) => {
      const direction = ARROW_KEYS[event.key];
      if (event.altKey || event.metaKey) return;
      if (direction) {
        this.#moveCursor(this.#nextHole(direction));
      } else if (event.key === "Enter" || event.key === " ") {
        choose(this.#cursor);
      } else if (event.key === "Escape") {
        choose(null);
      } else {
        return;
      }
      event.preventDefault();
    });
  }

  /** On the same board the holes stay the same elements, or a click that has begun would be lost. */
  draw(svg: string): void {
    const fresh = findOf(SVGElement, "svg", make("div", { innerHTML: svg }));
    const parts = Array.from(fresh.querySelectorAll(HOLE_PARTS));
    const arrows = Array.from(fresh.querySelectorAll(".arrow"));
    for (const loose of fresh.querySelectorAll("[data-hole], .arrow")) loose.remove();
    const wood = `${String(parts.length)} ${fresh.innerHTML}`;
    if (wood !== this.#wood) this.#replace(svg);
    this.#wood = wood;

    const drawing = findOf(SVGElement, "svg", this.#element);
    drawing.ariaLabel = fresh.ariaLabel;
    drawing.querySelectorAll(HOLE_PARTS).forEach((part, index) => {
      for (const { name, value } of parts[index]?.attributes ?? []) part.setAttribute(name, value);
    });
    for (const stale of drawing.querySelectorAll(".arrow")) stale.remove();
    drawing.append(...arrows);
  }

  #replace(svg: string): void {
    const hadFocus = this.#element.contains(document.activeElement);
    this.#element.innerHTML = svg;
    const drawing = this.#element.firstElementChild;
    drawing?.setAttribute("role", "group");
    if (this.#cursor > this.#holes().length) this.#cursor = 1;
    for (const hole of this.#holes()) {
      hole.role = "button";
      hole.tabIndex = numberOf(hole) === this.#cursor ? 0 : -1;
    }
    if (hadFocus) this.focus();
  }

  focus(): void {
    this.#moveCursor(this.#cursor);
  }

  mark(states: States): void {
    for (const hole of this.#holes()) {
      const number = numberOf(hole);
      const words = [hole.classList.contains("peg") ? "peg" : "empty"];
      for (const [state, holes] of Object.entries(states)) {
        if (hole.classList.toggle(state, holes.includes(number))) {
          words.push(state);
        }
      }
      hole.ariaLabel = `Hole ${number}: ${words.join(", ")}`;
    }
  }

  /** Shows the peg that has made this jump on its way. */
  animate([from, , to]: Jump): void {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const peg = this.#hole(to);
    const [fromX, fromY] = centreOf(this.#hole(from));
    const [toX, toY] = centreOf(peg);
    const shift = (share: number, height: number): Keyframe => {
      const x = share * (fromX - toX);
      const y = share * (fromY - toY) - height;
      return { transform: `translate(${x}px, ${y}px)` };
    };
    // What is drawn last is on top. The peg itself stays in reading order.
    const flying = peg.cloneNode(true) as SVGGElement;
    flying.removeAttribute("data-hole");
    flying.removeAttribute("tabindex");
    flying.ariaHidden = "true";
    flying.classList.add("flying");
    peg.parentElement?.append(flying);
    peg.animate({ opacity: [0, 0] }, JUMP_MS);
    const path = [shift(1, 0), shift(0.5, JUMP_HEIGHT), shift(0, 0)];
    const flight = flying.animate(path, { duration: JUMP_MS, easing: "ease" });
    flight.onfinish = () => {
      flying.remove();
    };
  }

  #holes(): SVGGElement[] {
    return Array.from(this.#element.querySelectorAll("[data-hole]"));
  }

  #hole(number: number): SVGGElement {
    const selector = `[data-hole="${number}"]`;
    return findOf(SVGGElement, selector, this.#element);
  }

  #moveCursor(number: number): void {
    this.#hole(this.#cursor).tabIndex = -1;
    this.#cursor = number;
    this.#hole(number).tabIndex = 0;
    this.#hole(number).focus({ preventScroll: true });
  }

  #nextHole([right, down]: [number, number]): number {
    const [x, y] = centreOf(this.#hole(this.#cursor));
    let best = { number: this.#cursor, cost: Infinity };
    for (const hole of this.#holes()) {
      const [holeX, holeY] = centreOf(hole);
      const ahead = (holeX - x) * right + (holeY - y) * down;
      const sideways = Math.abs((holeX - x) * down - (holeY - y) * right);
      const cost = ahead + COST_OF_SIDEWAYS * sideways;
      if (ahead > 0 && cost < best.cost) best = { number: numberOf(hole), cost };
    }
    return best.number;
  }
}

function numberOf(hole: Element): number {
  return Number(hole.getAttribute("data-hole"));
}

function centreOf(hole: Element): [x: number, y: number] {
  const circle = findOf(SVGCircleElement, "circle", hole);
  return [circle.cx.baseVal.value, circle.cy.baseVal.value];
}
