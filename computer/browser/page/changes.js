// Whether the page may have changed since it was last walked.
import {isOpaque} from './dom.js';
import {secureFields} from './secrets.js';

const MOST_REWRITTEN = 50_000;

export const changes = {
  /** The page must be walked again. */
  dirty: true,
  /** A field has been edited since the last read. */
  edited: false,
  /** Nodes whose text or children changed since the last read, if there was one. @type {Set<Node> | undefined} */
  rewritten: undefined,
  /** When a script last restyled each element, as scripted animations do. @type {WeakMap<Node, number>} */
  restyled: new WeakMap(),
  /** @type {(() => void) | undefined} */
  wake: undefined,
};

export function markDirty() {
  changes.dirty = true;
  changes.wake?.();
}

/** @param {MutationRecord[]} mutations */
function noteMutations(mutations) {
  for (const {type, target, attributeName, oldValue} of mutations) {
    if (attributeName === 'type' && oldValue?.toLowerCase() === 'password') secureFields.add(/** @type {Element} */ (target));
    if (attributeName === 'style') changes.restyled.set(target, performance.now());
    if (type !== 'attributes' && changes.rewritten && changes.rewritten.size < MOST_REWRITTEN) changes.rewritten.add(target);
    // Frameworks mirror each keystroke into this attribute; fields are compared on every read anyway.
    if (attributeName !== 'value' || !(target instanceof HTMLInputElement) || /button|submit/.test(target.type)) markDirty();
  }
}

const observer = new MutationObserver(noteMutations);

/** @param {Node} root */
export const watch = root => observer.observe(root, {subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true});

export const takeMutations = () => noteMutations(observer.takeRecords());

// Until the first walk only a revealed password matters, and following every node would slow the page's load.
observer.observe(document, {subtree: true, attributeFilter: ['type'], attributeOldValue: true});
for (const type of ['resize', 'transitionend', 'animationend', 'toggle']) addEventListener(type, markDirty, true);
document.addEventListener('load', event => event.target instanceof HTMLLinkElement && markDirty(), true);

/** Resolves at the next change, or after ms. @param {number} ms @returns {Promise<void>} */
export const nextChange = ms => new Promise(resolve => {
  if (changes.dirty) return resolve();
  changes.wake = resolve;
  setTimeout(resolve, ms);
});

/**
 * Sums up what can change the page's look with no mutation.
 * @param {Element[]} hidden Parts that are or were hidden.
 * @param {Element[]} undefinedYet Custom elements that were waiting for their definition.
 */
export function styleSignature(hidden, undefinedYet) {
  let signature = `${document.documentElement?.scrollHeight} ${document.body?.offsetHeight} ${undefinedYet.filter(el => el.matches(':defined')).length} `;
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) {
    signature += sheet.disabled ? '-' : sheet.href ? '+' : `${sheet.cssRules.length},`;
  }
  for (const el of hidden) signature += isOpaque(el) ? 1 : 0;
  return signature;
}

const MOVING_PROPERTY = /transform|translate|scale|opacity|height|width|top|left|right|bottom|margin|visibility/i;

/** Returns the short animations now moving or fading something that passes test. @param {(el: Element) => boolean} test */
export const animationsOf = test => document.getAnimations().filter(({playState, effect}) =>
  playState === 'running' && effect instanceof KeyframeEffect && effect.target && !effect.pseudoElement &&
  Number(effect.getComputedTiming().endTime) <= 1000 &&
  effect.getKeyframes().some(frame => Object.keys(frame).some(key => MOVING_PROPERTY.test(key))) && test(effect.target));

/** Waits for animations to end, for a second at most. @param {Animation[]} moving */
export async function finished(moving) {
  if (moving.length) await Promise.race([Promise.allSettled(moving.map(animation => animation.finished)), new Promise(resolve => setTimeout(resolve, 1000))]);
}
