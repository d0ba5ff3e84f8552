/** The Play tab: a game, with as much help as the player asks for. */

import { given, go, type Settings } from "./address.js";
import { Board } from "./board.js";
import { Desk } from "./desk.js";
import { find, findOf, reveal } from "./dom.js";
import { Engine } from "./engine.js";
import { Form } from "./form.js";
import { fromPegs, linkToGame, redone, rewound, type State, stateIn } from "./play-state.js";
import type { Line, Position, Table } from "./protocol.js";
import { describeRank } from "./rank.js";
import { showStanding } from "./standing.js";
import { ruleIn } from "./subject.js";
import { move, written } from "./words.js";

/** The time between the moves of a game that is being watched. */
const BEAT_MS = 650;

export class Play {
  readonly #form = new Form(find("#play"));
  readonly #desk = new Desk(this.#form);
  /** Moves have an engine of their own, so that they never wait for a search. */
  readonly #rules = new Engine();
  readonly #board = new Board(find("#board"), (hole) => {
    this.#pause();
    void this.#act((position) => {
      this.#choose(position, hole);
    });
  });
  #state = stateIn(new URLSearchParams());
  /** Null until the library has drawn what the address says. */
  #position: Position | null = null;
  /** The library's reply to that, while it is awaited. */
  #pending: Promise<unknown> | null = null;
  #chosen: number | null = null;
  /** The timer of a game that is being watched. */
  #beat: ReturnType<typeof setInterval> | undefined;

  constructor() {
    this.#desk.warm();
    find("#play .setup").addEventListener("change", () => void this.#changeSetup());
    find("#play .setup").addEventListener("focusin", () => {
      this.#pause();
    });
    const actions: Record<string, (position: Position) => unknown> = {
      undo: ({ moves }) => {
        this.#go(rewound(this.#state, moves, moves.length - 1));
      },
      redo: () => {
        this.#go(redone(this.#state));
      },
      restart: ({ moves }) => {
        this.#go(rewound(this.#state, moves, 0));
      },
      marks: () => {
        this.#go({ hasMarks: !this.#state.hasMarks });
      },
      draw: (position) => {
        this.#drawPegs(position, position.pegs);
      },
      clear: (position) => {
        this.#drawPegs(position, [Math.ceil(position.holes / 2)]);
      },
      done: () => {
        this.#go({ isDrawing: false });
        this.#board.focus();
      },
      mistake: (position) => this.#goToMistake(position),
      solve: async () => {
        this.#watch(await this.#desk.ask("solution", this.#table()));
      },
      watch: () => this.#watchPolicy(),
      pause: () => undefined,
    };
    for (const [name, action] of Object.entries(actions)) {
      const button = find(`#${name}`);
      button.onclick = (event) => {
        event.preventDefault();
        if (name !== "marks") this.#pause();
        void this.#act(async (position) => {
          if (button.ariaDisabled === "true") return;
          await action(position);
          if (!document.getElementById("play-fault")) reveal(find("#play .table"));
        });
      };
    }
  }

  fill(query: URLSearchParams): void {
    this.#form.set({ ...stateIn(query).setup, ...ruleIn(query) });
  }

  read(): Settings {
    const { moves, redo } = this.#state;
    return given({ ...this.#form.setup(), ...this.#form.rule(), moves, redo });
  }

  async show(query: URLSearchParams): Promise<void> {
    const before = this.#position;
    this.#state = stateIn(query);
    this.#position = null;
    this.#chosen = null;
    this.#desk.clear();
    find("#remark").textContent = "";
    const pending = this.#rules.ask("position", this.#table());
    this.#pending = pending;
    const reply = await pending;
    if (!reply || this.#pending !== pending) return;
    this.#pending = null;
    find("#rank").replaceChildren();
    find("#play").classList.toggle("broken", "fault" in reply);
    if ("fault" in reply) {
      this.#desk.showFault(reply.fault);
      return;
    }
    const position = reply.answer;
    this.#position = position;
    this.#board.draw(position.svg);
    this.#markHoles();
    showStanding(position, this.#state);
    const last = position.moves.at(-1);
    if (last && before?.moves.length === position.moves.length - 1) {
      this.#board.animate(last);
    }
    if (this.#state.isDrawing) return;
    if (position.legal.length === 0) await this.#showRank(position);
    else if (this.#state.hasMarks) await this.#showMarks();
  }

  /** Another tab is open, and nothing that is under way here may take the address from it. */
  leave(): void {
    this.#pause();
    this.#desk.clear();
  }

  #pause(): void {
    clearInterval(this.#beat);
    if (document.activeElement === find("#pause")) find("#redo").focus();
    find("#pause").hidden = true;
  }

  /** A setup with a fault in it does not cost the game that is on the board. */
  async #changeSetup(): Promise<void> {
    const table = { setup: this.#form.setup(), moves: "" };
    if (await this.#desk.ask("position", table)) this.#go({ ...table, redo: "" });
  }

  /** A player may be quicker than the board is drawn, and then waits for it. */
  async #act(action: (position: Position) => unknown): Promise<void> {
    while (this.#pending) await this.#pending;
    if (this.#position) await action(this.#position);
  }

  #table(): Table {
    return { setup: this.#state.setup, moves: this.#state.moves };
  }

  #go(change: Partial<State>, step: "new" | "same" = "new"): void {
    go(linkToGame({ ...this.#state, ...change }), step);
  }

  #markHoles(): void {
    if (!this.#position) return;
    const { legal, goal } = this.#position;
    const jumps = this.#state.isDrawing ? [] : legal;
    const ofChosen = jumps.filter(([from]) => from === this.#chosen);
    this.#board.mark({
      movable: jumps.map(([from]) => from),
      chosen: this.#chosen === null ? [] : [this.#chosen],
      reachable: ofChosen.map(([, , to]) => to),
      goal: goal === null ? [] : [goal],
    });
  }

  #choose(position: Position, hole: number | null): void {
    const { pegs, legal, moves } = position;
    const isPeg = hole !== null && pegs.includes(hole);
    if (this.#state.isDrawing && hole !== null) {
      this.#drawPegs(position, isPeg ? pegs.filter((peg) => peg !== hole) : [...pegs, hole]);
      return;
    }
    // A hole that only one peg can reach needs no peg to be chosen.
    const [jump, ...others] = legal.filter(
      ([from, , to]) => to === hole && (this.#chosen ?? from) === from,
    );
    if (jump && others.length === 0) {
      this.#go({ moves: written([...moves, jump]), redo: "" });
      return;
    }
    const remark = jump ? "More than one peg can jump there." : "That is not a jump.";
    find("#remark").textContent = hole === null || isPeg ? "" : remark;
    this.#chosen = isPeg && hole !== this.#chosen ? hole : null;
    this.#markHoles();
  }

  #drawPegs({ goal }: Position, pegs: number[]): void {
    if (pegs.length === 0) return;
    const { setup, hasMarks } = this.#state;
    this.#go({ ...fromPegs(setup, pegs, goal), hasMarks, isDrawing: true });
  }

  async #showMarks(): Promise<void> {
    const marks = await this.#desk.ask("marks", this.#table());
    if (!marks) return;
    this.#board.draw(marks.svg);
    this.#markHoles();
    find("#advice").append(
      marks.winning.length === 0
        ? "No move can win from here."
        : `Moves that keep the win: ${marks.winning.map(move).join(", ")}.`,
    );
  }

  async #showRank(end: Position): Promise<void> {
    const rank = await this.#desk.ask("rank", this.#table());
    if (rank) find("#rank").replaceChildren(...describeRank(rank, end));
  }

  async #goToMistake({ moves }: Position): Promise<void> {
    const mistake = await this.#desk.ask("mistake", this.#table());
    if (mistake === null) await this.#explainNoMistake();
    const played = mistake && moves[mistake.index];
    if (!played) return;
    this.#go({ ...rewound(this.#state, moves, mistake.index), hasMarks: true });
    find("#remark").textContent = `Move ${mistake.index + 1}, ${move(played)}, lost the game.`;
  }

  async #explainNoMistake(): Promise<void> {
    const line = await this.#desk.ask("solution", this.#table());
    if (!line) return;
    this.#desk.note(
      line.proof
        ? "no move is to blame: this puzzle has no solution"
        : "there is no mistake so far",
    );
  }

  async #watchPolicy(): Promise<void> {
    const field = findOf(HTMLInputElement, "#play .policy");
    const policy = field.value.trim() || field.placeholder;
    const seed = Math.floor(Math.random() * 2 ** 32);
    const question = { ...this.#table(), policy, seed };
    this.#watch(await this.#desk.ask("watch", question));
  }

  #watch(line: Line | undefined): void {
    if (line?.proof) {
      this.#desk.note(`there is no win from here. The proof is by ${line.proof}`);
    } else if (line) {
      this.#go({ redo: written(line.moves) });
      find("#pause").hidden = false;
      this.#beat = setInterval(() => {
        this.#go(redone(this.#state), "same");
        if (this.#state.redo === "") this.#pause();
      }, BEAT_MS);
    }
  }
}
