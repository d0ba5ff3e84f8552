/** Where a tab's long work is done: an engine, with its progress, its Stop button and its faults. */

import { button, command, find, make, withCode } from "./dom.js";
import { Engine } from "./engine.js";
import { describe, type Form } from "./form.js";
import type { Answer, Fault, News, Progress, Question, Topic } from "./protocol.js";
import { sentence } from "./words.js";

export class Desk {
  readonly #engine = new Engine();
  readonly #form: Form;
  readonly #task = make("span");
  readonly #bar = make("progress", { ariaLabel: "Progress" });
  readonly #notes = make("div", { className: "notes", role: "status", tabIndex: -1 });
  readonly #work: HTMLElement;
  /** Counts the questions, so that one that has been overtaken knows it. */
  #asked = 0;

  constructor(form: Form) {
    this.#form = form;
    const stop = button("Stop", () => {
      this.clear();
      this.note("stopped");
      this.#notes.focus();
    });
    this.#work = make("div", { className: "work", hidden: true });
    this.#work.append(this.#task, this.#bar, stop);
    find(".desk", form.element).append(this.#work, this.#notes);
  }

  warm(): void {
    void this.#engine.warm();
  }

  /** The answer. There is none after a fault, which it shows, or if the work was stopped. */
  async ask<T extends Topic>(
    topic: T,
    question: Question<T>,
    hear?: (news: News) => void,
  ): Promise<Answer<T> | undefined> {
    this.clear();
    const asked = this.#asked;
    this.#showProgress({ task: "working", done: 0, total: 0 });
    this.#work.hidden = false;
    const reply = await this.#engine.ask(topic, question, (news) => {
      if ("progress" in news) this.#showProgress(news.progress);
      if ("notice" in news) this.note(news.notice);
      hear?.(news);
    });
    if (!reply || asked !== this.#asked) return undefined;
    this.#work.hidden = true;
    if ("answer" in reply) return reply.answer;
    this.showFault(reply.fault);
    return undefined;
  }

  /** Stops the work, and takes away what was said of it. */
  clear(): void {
    this.#asked++;
    this.#engine.stop();
    this.#work.hidden = true;
    this.#notes.replaceChildren();
    this.#form.clearFault();
  }

  note(text: string): void {
    const note = make("p", {}, ...withCode(sentence(text)));
    const notes = Array.from(this.#notes.children);
    if (!notes.some((other) => other.isEqualNode(note))) {
      this.#notes.append(note);
    }
  }

  showFault(fault: Fault): void {
    if (this.#form.showFault(fault)) return;
    const note = describe(fault);
    if (fault.command) {
      note.append(make("p", {}, "The peglab program can take it on:"));
      note.append(command(fault.command));
    }
    this.#notes.append(note);
    note.scrollIntoView({ block: "nearest" });
  }

  #showProgress({ task, done, total }: Progress): void {
    this.#task.textContent = task;
    if (total > 0) {
      this.#bar.value = done / total;
    } else {
      this.#bar.removeAttribute("value");
    }
  }
}
