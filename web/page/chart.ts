/** One of the library's charts, with its downloads. It is redrawn in place. */

import { button, make } from "./dom.js";
import { download, pngOf, urlOfSvg } from "./download.js";

export class Chart {
  readonly element: HTMLElement;
  readonly #image: HTMLImageElement;
  #svg = "";

  constructor(name: string) {
    const alt = `The ${name} chart. Its figures are in the report and the CSV files.`;
    this.#image = make("img", { alt });
    const asSvg = button(`${name}.svg`, () => {
      download(`${name}.svg`, new Blob([this.#svg], { type: "image/svg+xml" }));
    });
    const asPng = button(`${name}.png`, () => {
      void pngOf(this.#svg).then((png) => {
        download(`${name}.png`, png);
      });
    });
    for (const save of [asPng, asSvg]) save.title = "Download";
    const caption = make("figcaption", {}, asPng, asSvg);
    this.element = make("figure", { className: "card chart" }, this.#image, caption);
  }

  draw(svg: string): void {
    this.#svg = svg;
    // With its shape known, the image keeps its room while it is decoded.
    const [, width, height] = /viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg) ?? [];
    this.#image.style.aspectRatio = width && height ? `${width} / ${height}` : "";
    this.#image.src = urlOfSvg(svg);
  }
}
