/** The Play tab: a game, with as much help as the player asks for. */

import { currentAddress, go, linkTo, type Settings } from "./address.js";
import { Board } from "./board.js";
import { Desk } from "./desk.js";
import { button, find, reveal, withCode } from "./dom.js";
import { Engine } from "./engine.js";
import { Form } from "./form.js";
import {
  fromPegs,
  redone,
  rewound,
  settingsOf,
  type State,
  stateIn,
  withSetup,
} from "./play-state.js";
import type { Jump, Line, Marks, Position, Reply, Table } from "./protocol.js";
import { describeRank } from "./rank.js";
import { describeMarks, showStanding } from "./standing.js";
import { describeRule, FIRST_POLICY, ruleIn, setupIn } from "./subject.js";
import type { View } from "./view.js";
import { move, written } from "./words.js";

/** The time between the moves of a game that is being watched. */
const BEAT_MS = 650;

export class Play implements View {
  readonly #form = new Form(find("#play"));
  readonly #desk = new Desk(this.#form);
  /** Moves have an engine of their own, so that they never wait for a search. */
  readonly #rules = new Engine();
  readonly #board = new Board(find("#board"), (hole) => {
    this.#pause();
    this.#act((position) => {
      this.#choose(position, hole);
    });
  });
  #state = stateIn(new URLSearchParams());
  /** Null until the library has drawn what the address says. */
  #position: Position | null = null;
  /** The library's reply to that, while it is awaited. */
  #pending: Promise<unknown> | null = null;
  /** What the player has asked for and is still to begin, in order. */
  #queue = Promise.resolve();
  #chosen: number | null = null;
  /** The timer of a game that is being watched. */
  #beat: ReturnType<typeof setInterval> | undefined;

  constructor() {
    find("#play .policy").setAttribute("placeholder", FIRST_POLICY);
    find("#play .setup").addEventListener("change", () => {
      this.#act();
    });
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
      deal: () => this.#deal(),
      draw: () => {
        this.#go({ isDrawing: true });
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
        this.#watch(await this.#desk.ask("solution", this.#table()), "a solution");
      },
      watch: () => this.#watchPolicy(),
      pause: () => undefined,
    };
    for (const [name, action] of Object.entries(actions)) {
      const control = find(`#${name}`);
      control.onclick = (event) => {
        event.preventDefault();
        if (name !== "marks") this.#pause();
        this.#act(async (position) => {
          if (control.ariaDisabled === "true") return;
          await action(position);
          if (!document.getElementById("play-fault")) reveal(find("#play .table"));
        });
      };
    }
  }

  fill(query: URLSearchParams): void {
    this.#form.set({ ...setupIn(query), ...ruleIn(query) });
    const { grade } = stateIn(query);
    if (grade !== "" && grade !== this.#state.grade) this.#form.set({ grade });
  }

  read(): Settings {
    const state = withSetup(stateIn(currentAddress().query), this.#form.setup());
    return settingsOf({ ...state, rule: this.#form.rule() });
  }

  async show(query: URLSearchParams): Promise<void> {
    const before = this.#position;
    this.#state = stateIn(query);
    this.#position = null;
    this.#chosen = null;
    this.#desk.clear();
    this.#desk.warm();
    find("#remark").textContent = "";
    const reply = await this.#lookAt(this.#state);
    if (!reply) return;
    find("#rank").replaceChildren();
    find("#play").classList.toggle("broken", "fault" in reply);
    // A reload may bring back a setup that was typed and never entered.
    if (!find("#play .setup").contains(document.activeElement)) this.#act();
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
    else if (query.get("watch") === "on") await this.#watchPolicy("same");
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

  /** The position of a game, or null if another has been asked for meanwhile. */
  async #lookAt({ setup, moves }: State): Promise<Reply<"position"> | null> {
    const pending = this.#rules.ask("position", { setup, moves });
    this.#pending = pending;
    const reply = await pending;
    if (this.#pending !== pending) return null;
    this.#pending = null;
    return reply;
  }

  /**
   * Begins an `action` on the puzzle that the fields say, once that is drawn. A touch may come
   * before a field has told of its change, and a player may be quicker than the board.
   */
  #act(action?: (position: Position) => unknown): void {
    this.#queue = this.#queue.then(async () => {
      await this.#drawn();
      if (!(await this.#takeSetup())) return;
      await this.#drawn();
      if (this.#position) void action?.(this.#position);
    });
  }

  async #drawn(): Promise<void> {
    while (this.#pending) await this.#pending;
  }

  /** It is false if the fields have a fault, which does not cost the game that is on the board. */
  async #takeSetup(): Promise<boolean> {
    const state = withSetup(this.#state, this.#form.setup());
    if (state === this.#state) {
      if (this.#position && find("#play .setup").querySelector("[aria-invalid]"))
        this.#form.clearFault();
      return true;
    }
    const reply = await this.#lookAt(state);
    if (!reply) return false;
    if ("fault" in reply) {
      this.#desk.clear();
      this.#desk.showFault(reply.fault);
      return false;
    }
    // What has been typed meanwhile must not be overwritten.
    if (withSetup(state, this.#form.setup()) !== state) return this.#takeSetup();
    this.#go(state);
    return true;
  }

  #table(): Table {
    return { setup: this.#state.setup, moves: this.#state.moves };
  }

  #go(change: Partial<State>, step: "new" | "same" = "new"): void {
    if (currentAddress().tab !== "play") return;
    const state = { ...this.#state, ...change, rule: this.#form.rule() };
    go(linkTo("play", settingsOf(state)), step);
  }

  #markHoles(): void {
    if (!this.#position) return;
    const { legal, goalHoles } = this.#position;
    const jumps = this.#state.isDrawing ? [] : legal;
    const ofChosen = jumps.filter(([from]) => from === this.#chosen);
    this.#board.mark({
      movable: jumps.map(([from]) => from),
      chosen: this.#chosen === null ? [] : [this.#chosen],
      reachable: ofChosen.map(([, , to]) => to),
      goal: goalHoles,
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
    const play = (chosen: Jump): void => {
      this.#go({ moves: written([...moves, chosen]), redo: "" });
    };
    if (jump && others.length === 0) {
      play(jump);
      return;
    }
    if (jump && others.every(([from]) => from === jump[0])) {
      // On a graph, one peg may have several ways into a hole.
      const ways = [jump, ...others].map((way) =>
        button(`Over ${way[1]}`, () => {
          play(way);
          this.#board.focus();
        }),
      );
      find("#remark").replaceChildren("Over which peg? ", ...ways);
      ways[0]?.focus();
      return;
    }
    const remark = jump ? "More than one peg can jump there." : "That is not a jump.";
    find("#remark").textContent = hole === null || isPeg ? "" : remark;
    this.#chosen = isPeg && hole !== this.#chosen ? hole : null;
    this.#markHoles();
  }

  #drawPegs({ goal }: Position, pegs: number[]): void {
    if (pegs.length === 0) return;
    this.#go(fromPegs(this.#state, pegs, goal ?? this.#state.setup.goal));
  }

  async #deal(): Promise<void> {
    const grade = Number(this.#form.get("grade"));
    const dealt = await this.#desk.ask("deal", { setup: this.#state.setup, grade, seed: seed() });
    if (!dealt) return;
    const game = fromPegs(this.#state, dealt.pegs, dealt.goal ?? "");
    this.#go({ ...game, grade: String(dealt.grade), par: String(dealt.par), isDrawing: false });
    if (dealt.grade !== grade) this.#desk.note(`no puzzle of grade ${grade} was found here`);
  }

  async #showMarks(): Promise<void> {
    const show = (marks: Marks): void => {
      this.#board.draw(marks.svg);
      this.#markHoles();
      find("#advice").textContent = describeMarks(marks);
    };
    const marks = await this.#desk.ask("marks", this.#table(), (news) => {
      if ("marks" in news) show(news.marks);
    });
    if (marks) show(marks);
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

  async #watchPolicy(step: "new" | "same" = "new"): Promise<void> {
    const rule = this.#form.rule();
    rule.policy ||= FIRST_POLICY;
    const line = await this.#desk.ask("watch", { ...this.#table(), rule, seed: seed() });
    this.#watch(line, describeRule(rule), step);
  }

  #watch(line: Line | undefined, player: string, step: "new" | "same" = "new"): void {
    if (line?.proof) {
      this.#desk.note(`there is no win from here. The proof is by ${line.proof}`);
    } else if (line) {
      const advance = (change: Partial<State>, step: "new" | "same"): void => {
        this.#go(change, step);
        find("#remark").replaceChildren(...withCode(`The moves of ${player}.`));
        if (this.#state.redo === "") this.#pause();
      };
      this.#pause();
      find("#pause").hidden = false;
      this.#beat = setInterval(() => {
        advance(redone(this.#state), "same");
      }, BEAT_MS);
      advance({ redo: written(line.moves) }, step);
    }
  }
}

function seed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}
