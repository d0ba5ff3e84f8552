/** What the page asks of the library, and what comes back. `../src` has the same shapes in Rust. */

/** The holes that a peg jumps from, over and to. */
export type Jump = [from: number, over: number, to: number];

/** A board with its start and goal, in the command line's words. What is empty has its default. */
export interface Setup {
  board: string;
  /** The text of a drawing or of a board file, in place of `board`. */
  drawing: string;
  start: string;
  pegs: string;
  goal: string;
}

/** A policy, with the chance of a random move and the number of them that it opens with. */
export interface Rule {
  policy: string;
  slip: string;
  opening: string;
}

/** A setup, and the moves made so far. */
export interface Table {
  setup: Setup;
  moves: string;
}

export interface Position {
  svg: string;
  holes: number;
  /** The holes that were empty at the start. */
  vacant: number[];
  goal: number | null;
  pegs: number[];
  moves: Jump[];
  legal: Jump[];
  isWon: boolean;
}

/** Moves to play on with. If a solution has none, the proof says what rules a win out. */
export interface Line {
  moves: Jump[];
  proof: string | null;
}

/** How random play ends: exactly, or in so many games. */
export interface Rank {
  win: number;
  pegsLeft: number[];
  games: number | null;
}

export interface Experiment {
  setup: Setup;
  policies: string[];
  games: string;
  seed: string;
  exact: string;
}

/** An experiment's results after some of its games. */
export interface Round {
  games: number;
  finalGames: number;
  /** Which policy wins most, if one sentence says it. */
  headline: string | null;
  /** HTML in which everything that came from the form is text. */
  report: string;
  charts: [name: string, svg: string][];
  files: [name: string, csv: string][];
  experiment: string;
  command: string;
  /** If exact odds were left out, what might find them. */
  commandForOdds: string | null;
}

export interface Blunder {
  svg: string;
  pegs: number[];
  goal: number | null;
  move: number;
  reached: number;
  lost: number;
  played: Jump;
  saving: Jump[];
}

export interface Explanation {
  /** By the number of moves made, from 0. */
  byMove: { stillWinnable: number; thrownAway: number }[];
  blunders: Blunder[];
  command: string;
}

export type Entry = [usage: string, about: string];

/** Each question, with its answer. */
export interface Exchanges {
  notation: [object, { policies: Entry[]; features: Entry[] }];
  position: [Table, Position];
  marks: [Table, { svg: string; winning: Jump[] }];
  mistake: [Table, { index: number; better: Jump } | null];
  solution: [Table, Line];
  watch: [Table & { policy: string; seed: number }, Line];
  rank: [Table, Rank | null];
  lab: [Experiment, Round];
  why: [{ setup: Setup; policy: string }, Explanation];
}

export type Topic = keyof Exchanges;
export type Question<T extends Topic> = Exchanges[T][0];
export type Answer<T extends Topic> = Exchanges[T][1];

/** Why there is no answer. */
export interface Fault {
  message: string;
  advice: string[];
  /** A field of a form, with its text cut in three around what is wrong. */
  place: { field: string; parts: [string, string, string] } | null;
  /** For work that is too large: what would do it in a terminal. */
  command: string | null;
}

/** Of a total that is 0 if it is not known. */
export interface Progress {
  task: string;
  done: number;
  total: number;
}

/** What a worker may say before it replies. */
export type News = { progress: Progress } | { notice: string } | { round: Round };

export type Reply<T extends Topic> = { answer: Answer<T> } | { fault: Fault };
