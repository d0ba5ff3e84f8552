/** Changing what an element holds without replacing it, so that focus and scroll stay put. */

/** Makes the children of `parent` like `wanted`. Those must have no listeners, which are not copied. */
export function patch(parent: Element, wanted: (Node | string)[]): void {
  const olds = Array.from(parent.childNodes);
  for (const [index, child] of wanted.entries()) {
    const node = typeof child === "string" ? new Text(child) : child;
    const old = olds[index];
    if (!old) {
      parent.append(node);
    } else if (old instanceof Element && node instanceof Element && old.tagName === node.tagName) {
      copyAttributes(node, old);
      patch(old, Array.from(node.childNodes));
    } else if (!old.isEqualNode(node)) {
      old.replaceWith(node);
    }
  }
  for (const old of olds.slice(wanted.length)) old.remove();
}

function copyAttributes(from: Element, to: Element): void {
  for (const name of to.getAttributeNames()) {
    if (!from.hasAttribute(name)) to.removeAttribute(name);
  }
  for (const { name, value } of from.attributes) {
    if (to.getAttribute(name) !== value) to.setAttribute(name, value);
  }
}
