// Where to point at a control, and a last look at what is there when the button goes down.
import {animationsOf, changes, finished, markDirty, takeMutations} from './changes.js';
import {elementAt, elementsIn, focusedElement, holds, isShown, nearest, nextFrame, parentOf, tidy} from './dom.js';
import {labelsOf, regionName} from './names.js';
import {controlWithId} from './read.js';
import {isControl, repeatedShape, writtenRole} from './roles.js';
import {scrub} from './secrets.js';

/** Why nothing was sent. @typedef {{refused: 'gone' | 'covered' | 'rejected', detail?: string}} Refusal */

/** @type {Refusal} */
export const GONE = {refused: 'gone'};

/** Returns a control unless it has gone or its row has been rewritten since the last read. @param {string} id */
export function stillThere(id) {
  const control = controlWithId(id);
  if (!control) return undefined;
  takeMutations();
  if (!changes.rewritten?.size) return control;
  const {el, keyboard} = control;
  const record = el.closest('tr, li, [role=row], [role=listitem]') ?? nearest(el, looksLikeRow) ?? (isControl(el) && !keyboard ? el : el.parentElement);
  return [...changes.rewritten].some(node => record?.contains(node)) ? undefined : control;
}

/** @param {Element} el */
const looksLikeRow = el => el.childElementCount > 1 && repeatedShape(el) !== '' && el.getBoundingClientRect().height < 120;

/** The elements that a click on el may land on: for a decorated box or field, its label or wrapper too. @param {Element} el */
function surfacesOf(el) {
  if (!(el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement)) {
    // A menu's entry may be wider than the link in it, which alone takes the click.
    const inner = el.firstElementChild;
    return inner && isControl(inner) && sameControl(el, inner) ? [inner, el] : [el];
  }
  const wrapper = el.parentElement;
  const decorated = wrapper && wrapper.querySelectorAll('input, select, textarea, button, a').length === 1 && wrapper.getBoundingClientRect().height < 60;
  const transparent = getComputedStyle(el).opacity === '0';
  return [el, ...labelsOf(el), ...decorated && (transparent || !/checkbox|radio/.test(el.type)) ? [wrapper] : []];
}

/** Reports whether a press on hit reaches el and no other control. @param {Element} el @param {Element[]} surfaces @param {Element | null} hit */
function reaches(el, surfaces, hit) {
  const taker = nearest(hit, above => surfaces.includes(above) || isControl(above) && !sameControl(el, above));
  // Text slotted into a button reports the button's host as the element at that point.
  return taker !== null && surfaces.includes(taker) || hit !== null && hit === /** @type {ShadowRoot} */ (el.getRootNode()).host && isControl(el) && el.querySelector('slot') !== null;
}

/** A control that only wraps another, such as a tab around its link or a menu's entry around its link and submenu, is the same control. @param {Element} outer @param {Element} inner */
const sameControl = (outer, inner) => holds(outer, inner) && (tidy(inner.textContent) === tidy(outer.textContent) ||
  outer.matches('[role^=menuitem], [role=treeitem]') && inner === outer.querySelector('a, button') && outer.querySelector('ul, [role=menu], [role=group]') !== null &&
  tidy(inner.textContent) !== '' && tidy(outer.textContent).startsWith(tidy(inner.textContent)));

/** An element with no box of its own is drawn where its contents are. @param {Element} el */
function boxesOf(el) {
  const boxes = el.getClientRects(), contents = new Range();
  if (boxes.length) return boxes;
  contents.selectNodeContents(el);
  return contents.getClientRects();
}

/** Where to scroll a control to, in turn, to get it clear of sticky headers, footers and columns. @type {ScrollIntoViewOptions[]} */
const ALIGNMENTS = [{block: 'center', inline: 'nearest'}, {block: 'end', inline: 'center'}, {block: 'start', inline: 'end'}];

const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.03, 0.1]];

/** @param {Element} el @param {Element[]} surfaces @returns {{x: number, y: number} | {blocker: Element | null}} */
function findSpot(el, surfaces) {
  let blocker = null;
  for (const surface of surfaces) {
    const drawn = [...boxesOf(surface), ...elementsIn(surface).slice(0, 3).map(child => child.getBoundingClientRect())];
    for (const box of drawn.slice(0, 8)) {
      const left = Math.max(box.left, 0), top = Math.max(box.top, 0);
      const width = Math.min(box.right, innerWidth) - left, height = Math.min(box.bottom, innerHeight) - top;
      if (width < 2 || height < 2) continue;
      for (const [across, down] of SPOTS) {
        const x = Math.floor(left + width * across), y = Math.floor(top + height * down), hit = elementAt(x, y);
        if (reaches(el, surfaces, hit)) return {x, y};
        blocker ??= hit;
        // With something foreign over its middle, a sliver of the control is no invitation to click it.
        if (hit && !holds(surface, hit) && !holds(hit, surface) && !surfaces.some(other => holds(other, hit)) && floats(hit, el)) return {blocker: hit};
      }
    }
  }
  return {blocker};
}

/** Returns the positioned box around hit that lies over el, if any. @param {Element} hit @param {Element} el */
function floats(hit, el) {
  let box = null;
  for (let above = /** @type {Element | null} */ (hit); above && !holds(above, el); above = parentOf(above)) {
    if (/fixed|absolute|sticky/.test(getComputedStyle(above).position)) box = above;
  }
  return box;
}

/** @param {Element | null} blocker @param {Element} el @returns {Refusal} */
function covered(blocker, el) {
  if (!blocker) return {refused: 'covered', detail: 'the edge of the page'};
  const box = floats(blocker, el) ?? blocker, name = tidy(`${regionName(box)} ${/** @type {HTMLElement} */ (box).innerText ?? ''}`);
  return {refused: 'covered', detail: `${writtenRole(box) || box.localName}${name ? ` "${scrub(name).slice(0, 100)}"` : ''}`};
}

/** Waits until el has stopped moving. @param {Element} el */
async function holdStill(el) {
  await finished(animationsOf(target => holds(target, el)));
  const scripted = () => nearest(el, above => performance.now() - (changes.restyled.get(above) ?? -Infinity) < 40);
  for (let frames = 0, before = ''; frames < 60 && scripted(); frames++) {
    const now = JSON.stringify(el.getBoundingClientRect());
    if (now === before) break;
    before = now;
    await nextFrame();
  }
}

/** The press that is expected next. @type {{el: Element, surfaces: Element[], until: number, landed?: boolean, refusal?: Refusal} | undefined} */
let press;

/**
 * Scrolls to a control and returns a point at which it takes the pointer.
 * @param {string} id
 * @param {boolean} pressing Whether a press follows, which is then stopped if it lands elsewhere.
 * @returns {Promise<{x: number, y: number, scrolled: boolean} | Refusal>}
 */
export async function aim(id, pressing) {
  const control = stillThere(id);
  if (!control) return GONE;
  if (pressing && control.el.matches(':disabled')) return {refused: 'rejected', detail: 'it is disabled'};
  // Pointing at something hidden means pointing at whatever shows in its place.
  const el = pressing ? control.el : nearest(control.el, above => isShown(above) && above.getClientRects().length) ?? control.el;
  const surfaces = surfacesOf(el), field = focusedElement();
  const leavesField = field !== el && (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement);
  // Leaving a field can show a message that moves the button between press and release.
  if (pressing && leavesField && el.matches('button[type=submit], form button:not([type]), input[type=submit]')) field.blur();
  await holdStill(el);
  if (!el.isConnected) return GONE;
  let spot = findSpot(el, surfaces), scrolled = false;
  for (const alignment of ALIGNMENTS) {
    if ('x' in spot) break;
    (surfaces.find(surface => surface.getBoundingClientRect().width > 1 && isShown(surface)) ?? nearest(el, isShown) ?? el).scrollIntoView({...alignment, behavior: 'instant'});
    spot = findSpot(el, surfaces);
    scrolled = true;
  }
  if ('blocker' in spot) {
    if (leavesField) field.blur(); // A field's own pop-up, such as a calendar, goes when it loses the keyboard.
    return surfaces.some(isShown) ? covered(spot.blocker, el) : GONE;
  }
  if (pressing) press = {el, surfaces, until: performance.now() + 5000};
  guardPresses();
  return {...spot, scrolled};
}

/** Says what became of the press. @returns {{landed: boolean} | Refusal} */
function pressOutcome() {
  const last = press;
  press = undefined;
  return last?.refusal ?? {landed: last?.landed ?? false};
}

/** Ends an action that may change the page's look with no mutation, as the pointer can. */
export function landing() {
  markDirty();
  return pressOutcome();
}

/** Ends a press that only ticks a box. */
export function ticked() {
  changes.edited = true;
  return pressOutcome();
}

/** Checks that a point in a frame can be reached from this page, and returns it in this page's terms. @param {string} id @param {number} x @param {number} y */
export function throughFrame(id, x, y) {
  const frame = controlWithId(id)?.el;
  if (!frame) return GONE;
  const locate = () => {
    const box = frame.getBoundingClientRect(), style = getComputedStyle(frame), scale = box.width / /** @type {HTMLElement} */ (frame).offsetWidth;
    return {x: box.x + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * scale, y: box.y + (frame.clientTop + parseFloat(style.paddingTop) + y) * scale};
  };
  let point = locate();
  const scrolled = elementAt(point.x, point.y) !== frame;
  if (scrolled) {
    frame.scrollIntoView({block: 'nearest', behavior: 'instant'});
    scrollBy({top: locate().y - innerHeight / 2, behavior: 'instant'});
    point = locate();
  }
  const hit = elementAt(point.x, point.y);
  return hit === frame ? {...point, scrolled} : covered(hit, frame);
}

/** @param {Event} event */
function guardPress(event) {
  if (!press || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > press.until) return;
  if (!press.landed && !press.refusal) {
    const hit = elementAt(event.clientX, event.clientY);
    if (reaches(press.el, press.surfaces, hit)) press.landed = true;
    else press.refusal = press.el.isConnected ? covered(hit, press.el) : GONE;
  }
  if (!press.refusal) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Listens first, so that a stray press never reaches the page. A page that rewrites itself drops its listeners. */
function guardPresses() {
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu']) addEventListener(type, guardPress, true);
}
guardPresses();
