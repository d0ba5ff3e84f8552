/** The field in which a rule is written. It grows to show all of it, and Enter runs it. */

import { make } from "./dom.js";

/** A field's lines change with its width, which is also 0 while its tab is closed. */
const widths = new ResizeObserver((entries) => {
  requestAnimationFrame(() => {
    for (const { target } of entries) fit(target);
  });
});

export function ruleField(name: string): HTMLTextAreaElement {
  const field = make("textarea", {
    className: "policy",
    name,
    rows: 1,
    autocapitalize: "off",
    enterKeyHint: "go",
    spellcheck: false,
  });
  field.setAttribute("autocorrect", "off");
  field.oninput = () => {
    fit(field);
  };
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    field.form?.querySelector<HTMLElement>('button:not([type="button"])')?.click();
  };
  widths.observe(field);
  return field;
}

/** Makes a rule's field as high as its text. Any other element stays as it is. */
export function fit(field: Element): void {
  if (!(field instanceof HTMLTextAreaElement && field.matches(".policy"))) return;
  field.style.height = "";
  const borders = field.offsetHeight - field.clientHeight;
  if (field.scrollHeight > 0) field.style.height = `${field.scrollHeight + borders}px`;
}
