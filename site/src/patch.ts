// Patches the DOM to match the HTML that Go rendered, preserving focus, scroll
// positions, open details elements and uncommitted input.
import { Idiomorph } from "idiomorph";

/** The field whose text the user has changed but not yet committed. */
let uncommittedField: EventTarget | null = null;
document.addEventListener("input", (event) => (uncommittedField = event.target), true);
for (const type of ["change", "focusout"]) {
  document.addEventListener(type, () => (uncommittedField = null), true);
}

/** Reports whether a list of options needs no patch. Morphing hundreds of siblings takes quadratic time. */
function isUnchangedList(oldNode: Element, newNode: Element): boolean {
  const hasRenderedSelection = oldNode instanceof HTMLSelectElement && oldNode.selectedOptions[0]?.defaultSelected;
  return (hasRenderedSelection || oldNode instanceof HTMLDataListElement) && oldNode.isEqualNode(newNode);
}

/** A script manages a data-keep element's children, so only its data and ARIA attributes are patched. */
function beforeNodeMorphed(oldNode: Node, newNode: Node): boolean {
  if (!(oldNode instanceof Element && newNode instanceof Element)) return true;
  if (isUnchangedList(oldNode, newNode)) return false;
  if (!oldNode.hasAttribute("data-keep") || oldNode.id !== newNode.id) return true;
  for (const { name, value } of Array.from(newNode.attributes)) {
    if (/^(data|aria)-/.test(name) && oldNode.getAttribute(name) !== value) oldNode.setAttribute(name, value);
  }
  return false;
}

function beforeAttributeUpdated(name: string, element: Element): boolean {
  if (name === "open") return !(element instanceof HTMLDetailsElement);
  return name !== "value" || element !== uncommittedField;
}

function patchChildren(root: Element, html: string): void {
  Idiomorph.morph(root, html, {
    morphStyle: "innerHTML",
    callbacks: { beforeNodeMorphed, beforeAttributeUpdated },
  });
}

Object.assign(globalThis, { parePatch: patchChildren });
