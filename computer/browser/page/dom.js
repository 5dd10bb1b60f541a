// The tree as it is drawn, through shadow roots and slots, and ids for its nodes.

/** Closed shadow roots, which only the driver can find. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/** @param {Element} el */
export const shadowOf = el => el.shadowRoot ?? closedRoots.get(el);

/** @param {Element} el @returns {Iterable<Node>} */
export function childrenOf(el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return assigned.length ? assigned : (shadowOf(el) ?? el).childNodes;
}

/** Returns the text of an element that holds nothing else. Most do, and this makes no objects for their nodes. @param {Element} el */
export const onlyText = el => el.firstElementChild || el.localName === 'slot' || shadowOf(el) ? undefined : el.textContent ?? '';

/** A form's own `children` is its field of that name, if it has one. @param {Element} el */
export const elementsIn = el => [...el.childNodes].filter(child => child instanceof Element);

/** @param {Element} el @returns {Element | null} */
export function parentOf(el) {
  const closed = el.parentElement && closedRoots.get(el.parentElement);
  const slot = closed ? [...closed.querySelectorAll('slot')].find(candidate => candidate.assignedElements().includes(el)) : el.assignedSlot;
  const parent = slot ?? el.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** @param {Element | null} el @param {(el: Element) => unknown} test */
export function nearest(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @param {Element} outer @param {Element | null} inner */
export const holds = (outer, inner) => nearest(inner, el => el === outer) !== null;

/** @param {Node} node */
export const rootOf = node => /** @type {Document | ShadowRoot} */ (node.getRootNode());

/** @param {number} x @param {number} y */
export function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  for (let inner; el && (inner = shadowOf(el)?.elementFromPoint(x, y)) && inner !== el;) el = inner;
  return el;
}

export function focusedElement() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement);) el = inner;
  return el;
}

const SHOWN = {visibilityProperty: true}, OPAQUE = {...SHOWN, opacityProperty: true};

/** @param {Element} el */
export const isShown = el => el.checkVisibility(SHOWN);

/** @param {Element} el */
export const isOpaque = el => el.checkVisibility(OPAQUE);

/** Collapses white space and drops icon-font characters. @param {string | null | undefined} text */
export const tidy = text => !text ? '' : /^[!-~]+(?: [!-~]+)*$/.test(text) ? text :
  text.replace(/[\p{Co}\u200b\ufeff]/gu, '').replace(/\s+/g, ' ').trim();

/** @param {string} text */
export const hasWords = text => /[\p{L}\p{N}]/u.test(text);

/** @param {Element} el */
export const classesOf = el => el.getAttribute('class') ?? '';

/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
let lastId = 0;

/** @param {Element} el */
export function idOf(el) {
  let id = ids.get(el);
  if (!id) ids.set(el, id = ++lastId);
  return id;
}

/** Resolves once the tasks that are already queued, such as a handler's zero timer, have run. */
export const nextTask = () => new Promise(resolve => setTimeout(resolve));

/** Resolves after the next frame, or soon if none is drawn. */
export const nextFrame = () => new Promise(resolve => {
  requestAnimationFrame(() => setTimeout(resolve));
  setTimeout(resolve, 100);
});
