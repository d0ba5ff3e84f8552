/** What the page asks of the library, and what comes back. `../src` has the same shapes in Rust. */

/** The holes that a peg jumps from, over and to. On a graph, a twin may have the same ends. */
export type Jump = [from: number, over: number, to: number, hasTwin: boolean];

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
  /** Its name. */
  puzzle: string;
  holes: number;
  /** The holes that were empty at the start. */
  vacant: number[];
  goal: number | null;
  pegs: number[];
  moves: Jump[];
  legal: Jump[];
  /** The holes that the goal names, and the pegs that meet it. */
  goalHoles: number[];
  pegsAtEnd: number;
  chains: number;
  isWon: boolean;
}

/** The moves that are proved to keep the win, and how many others are not proved to lose it. */
export interface Marks {
  svg: string;
  winning: Jump[];
  open: number;
}

/** Its par is the fewest chains that win it. */
export interface Dealt {
  pegs: number[];
  goal: number | null;
  grade: number;
  par: number;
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
  slip: string;
  opening: string;
  games: string;
  seed: string;
  exact: string;
}

/** One policy, with a value for each sweep. Its chances are means over the starts. */
export interface Standing {
  /** The policy as it was written, which the rows of a sweep share. */
  label: string;
  /** The label, and after a colon the values of its sweeps. */
  name: string;
  /** What plays this row when it is given the slip and the opening. */
  rule: string;
  slip: number;
  opening: number;
  /** Whether it can have exact odds, and a Why. */
  statesWeights: boolean;
  games: number;
  wins: number;
  sampled: number | null;
  exact: number | null;
  ceiling: number | null;
}

/** The best rule of a search so far. It has no win rate if no start can be won. */
export interface Found {
  policy: string;
  sentence: string;
  winRate: number | null;
  isExact: boolean;
  trials: number;
  /** What searches to the end, unless this search did. */
  command: string | null;
}

/** An experiment's results after some of its games. */
export interface Round {
  games: number;
  finalGames: number;
  /** The puzzle, or the puzzles, in words. */
  puzzles: string;
  standings: Standing[];
  /** Exact figures that are costly are sought after the games. */
  odds: "settled" | "sought" | "given-up";
  /** HTML in which everything that came from the form is text. */
  report: string;
  charts: [name: string, svg: string][];
  files: [name: string, csv: string][];
  experiment: string;
  command: string;
  /** If exact odds were left out, what finds or estimates them. */
  commandForOdds: string | null;
}

export interface Blunder {
  svg: string;
  /** Moves by which the policy comes here, unless none were found. */
  route: Jump[] | null;
  /** What the policy minds of the last move, in words. */
  arrival: string | null;
  /** Whether the chances are also those of its mirror images. */
  hasImages: boolean;
  move: number;
  reached: number;
  lost: number;
  /** Every move that loses, with the chance that the policy plays it. */
  losing: { jump: Jump; chance: number }[];
  saving: Jump[];
}

export interface Explanation {
  puzzle: string;
  /** By the number of moves made, from 0. */
  byMove: { stillWinnable: number; thrownAway: number }[];
  blunders: Blunder[];
  command: string;
}

export type Entry = [usage: string, about: string];

/** Each question, with its answer. */
export interface Exchanges {
  notation: [object, Record<"policies" | "features" | "sets" | "functions", Entry[]>];
  position: [Table, Position];
  marks: [Table, Marks];
  mistake: [Table, { index: number; better: Jump } | null];
  solution: [Table, Line];
  watch: [Table & { rule: Rule; seed: number }, Line];
  rank: [Table, Rank | null];
  deal: [{ setup: Setup; grade: number; seed: number }, Dealt];
  lab: [Experiment, Round];
  search: [{ setup: Setup; slip: string; opening: string }, Found];
  why: [{ setup: Setup; rule: Rule }, Explanation];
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
export type News =
  | { progress: Progress }
  | { notice: string }
  | { round: Round }
  | { found: Found }
  | { marks: Marks };

export type Reply<T extends Topic> = { answer: Answer<T> } | { fault: Fault };
