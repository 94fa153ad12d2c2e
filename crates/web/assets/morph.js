// Brings the page up to date in place, so that focus, typed text and open folds survive.

/** A patch named a piece that this page does not have. */
export class OutOfStep extends Error {}

/**
 * @param {string} html
 * @returns {DocumentFragment}
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * A form's `id` property can be shadowed by a field, so the attribute is read.
 * @param {Node} node
 * @returns {string | null}
 */
const idOf = (node) => (node instanceof Element ? node.getAttribute("id") : null);

/**
 * Makes `old`'s children like `fresh`'s. An empty template stands for the unchanged child with its id.
 * @param {Element} old
 * @param {ParentNode} fresh
 */
export function morphChildren(old, fresh) {
  const named = new Map([...old.childNodes].filter(idOf).map((node) => [idOf(node), node]));
  const unnamed = [...old.childNodes].filter((node) => !idOf(node));
  const wanted = [...fresh.childNodes].map((node) => {
    const id = idOf(node);
    const alike = id ? -1 : unnamed.findIndex((other) => other.nodeName === node.nodeName);
    const match = id ? named.get(id) : alike < 0 ? undefined : unnamed.splice(alike, 1)[0];
    if (node.nodeName === "TEMPLATE") {
      if (!match) throw new OutOfStep();
      return match;
    }
    return match?.nodeName === node.nodeName ? morph(match, node) : node;
  });
  const kept = new Set(wanted);
  for (const node of [...old.childNodes]) if (!kept.has(node)) node.remove();
  wanted.forEach((node, at) => old.childNodes[at] === node || old.insertBefore(node, old.childNodes[at] ?? null));
}

/**
 * A browser leaves what someone has typed or ticked alone when only attributes change.
 * @param {ChildNode} old
 * @param {ChildNode} fresh
 * @returns {ChildNode}
 */
function morph(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  // A different field must not inherit this one's answer.
  if (old.getAttribute("name") !== fresh.getAttribute("name")) return fresh;
  for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (!fresh.hasAttribute("data-keep")) morphChildren(old, fresh);
  return old;
}
