// What the driver calls.
import {aim, landing, throughFrame, ticked} from './aim.js';
import {markDirty, nextChange} from './changes.js';
import {idOf, nextFrame, nextTask} from './dom.js';
import {beginTyping, choose, endTyping, focusOn, scrollPane} from './edit.js';
import {cheapToRead, controlWithId, explore, finishMoving, read, sealedElements, shownControls, shownShadows} from './read.js';
import {unseal} from './sealed.js';
import {scrub, secrets, secureFields} from './secrets.js';
import {listening} from './unmarked.js';

/** @type {Animation[]} */
let blanks = [];

/** Hides secure fields, and text that repeats them, without a change that the page could observe. @param {boolean} on */
function blankSecrets(on) {
  for (const blank of blanks) blank.cancel();
  const hidden = on ? shownControls().map(control => control.el).filter(el => secureFields.has(el) ||
    (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) && scrub(el.value) !== el.value) : [];
  for (const root of on && secrets.size ? [document, ...shownShadows()] : []) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      if (scrub(node.nodeValue ?? '') !== node.nodeValue) hidden.push(node.parentElement ?? /** @type {ShadowRoot} */ (root).host);
    }
  }
  blanks = hidden.map(el => el.animate({filter: ['contrast(0)', 'contrast(0)'], color: ['transparent', 'transparent']}, {duration: 0, fill: 'forwards'}));
}

/** @type {WeakSet<Node>} */
const known = new WeakSet();

/** What can end an edit. @type {Record<string, (...args: any[]) => {}>} */
const endings = {endTyping, choose, ticked, nothing: () => ({})};

/**
 * Ends an edit, lets the page react, and then reads it if that is cheap, all in one round trip.
 * @param {number} serial The read that the driver has. @param {string} ending @param {unknown[]} args
 */
async function react(serial, ending, ...args) {
  const outcome = endings[ending](...args);
  if ('refused' in outcome) return outcome;
  await nextTask();
  const moved = await finishMoving();
  return {...outcome, moved, read: !moved && cheapToRead() ? read(serial, false) : undefined};
}

Object.assign(globalThis, {errand: {
  read, explore, react, nextChange, nextFrame, aim, landing, throughFrame, focusOn, beginTyping, scrollPane, blankSecrets,
  /** @param {string[]} texts */
  scrubAll: texts => texts.map(scrub),
  /** @param {string} id */
  node: id => id === 'document' ? document : controlWithId(id)?.el ?? sealedElements().find(el => idOf(el) === Number(id)),
  /** Takes closed shadow roots and elements with click listeners from the driver. @param {Node[]} nodes */
  adopt(...nodes) {
    for (const node of nodes.filter(candidate => !known.has(candidate))) {
      if (node instanceof ShadowRoot) unseal(node);
      else if (node instanceof Element) listening.add(node);
      known.add(node);
      markDirty();
    }
  },
}});
