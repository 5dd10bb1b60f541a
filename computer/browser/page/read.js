// Reads of the page: a walk when it has changed, and only the difference from the last one.
import {animationsOf, changes, finished, styleSignature, takeMutations, watch} from './changes.js';
import {describe, heldBy} from './controls.js';
import {focusedElement, idOf} from './dom.js';
import {fillsWindow, markBehind} from './layers.js';
import {forgetLabels, namesAnother} from './names.js';
import {indexOpeners} from './openers.js';
import {noteSecrets, scrub, scrubAddress, secrets} from './secrets.js';
import {Walk} from './walk.js';

/** @typedef {import('./controls.js').Control} Control */

// A page this small is walked on every read, which also catches what no signature does, except straight after an edit.
const SMALL_PAGE = 150;
// A page this small is read before it is known to have come to rest.
const CHEAP_PAGE = 500;

const last = {
  /** @type {Walk | undefined} */ walk: undefined,
  /** @type {Walk | undefined} */ explored: undefined,
  /** The records that the driver has. @type {string[]} */ sent: [],
  /** @type {Control[]} */ fields: [],
  /** @type {Element[]} */ hidden: [],
  /** @type {Element[]} */ undefinedYet: [],
  /** @type {Element | null} */ focused: null,
  signature: '',
  serial: 0,
};

/** @param {string} id */
export function controlWithId(id) {
  const wanted = Number(id), matches = (/** @type {Control} */ control) => idOf(control.el) === wanted;
  const control = last.walk?.controls.find(matches) ?? last.explored?.controls.find(matches);
  return control?.el.isConnected ? control : undefined;
}

export const shownControls = () => last.walk?.controls ?? [];

export const shownShadows = () => last.walk?.shadows ?? [];

export const sealedElements = () => last.walk?.sealed ?? [];

/** @param {Walk} walk @param {Control} control */
function record(walk, control) {
  control.held = heldBy(control);
  walk.records[control.at] = JSON.stringify(describe(control, last.focused));
}

/** @param {Map<string, Control>} [openers] */
function walkPage(openers) {
  forgetLabels();
  noteSecrets();
  const walk = new Walk(openers);
  for (const layer of markBehind(walk.controls, [...walk.layers.keys()])) nameDialog(walk, layer);
  last.focused = focusedElement();
  for (const control of walk.controls) record(walk, control);
  return walk;
}

/** Calls a layer in front of a backdrop a dialog, as a person would, unless its markup says what it is. @param {Walk} walk @param {Element} layer */
function nameDialog(walk, layer) {
  if (layer.closest('[role$=dialog]') || layer.matches('[role=menu], [role=listbox]') || layer.querySelector('[role$=dialog], [role=menu], [role=listbox]')) return;
  const first = walk.controls.find(control => control.layer === layer)?.at ?? 0;
  const start = walk.layers.get(layer) ?? first;
  for (let at = start; at < first; at++) {
    if (walk.records[at].startsWith('({"kind":"dialog"')) return;
    if (!walk.records[at].startsWith('({"kind":"block"')) continue;
    walk.records[at] = '({"kind":"dialog"}';
    return;
  }
}

/** Brings the last walk up to date, and reports whether anything may differ. @param {boolean} fresh */
function refresh(fresh) {
  takeMutations();
  changes.rewritten = new Set();
  const {walk} = last, stale = last.fields.filter(control => control.held !== heldBy(control));
  const {edited} = changes;
  changes.edited = false;
  if (!walk || fresh || changes.dirty || walk.visited < SMALL_PAGE && !edited || stale.some(({el}) => namesAnother.has(el)) || last.signature !== styleSignature(last.hidden, last.undefinedYet)) {
    const next = last.walk = walkPage();
    for (const root of [document, ...next.shadows]) watch(root);
    last.fields = next.controls.filter(control => control.held !== undefined);
    last.hidden = [...new Set([...next.hidden, ...last.hidden.filter(el => el.isConnected)])].slice(0, 2000);
    last.undefinedYet = [...document.querySelectorAll(':not(:defined)')];
    last.signature = styleSignature(last.hidden, last.undefinedYet);
    changes.dirty = false;
    return true;
  }
  const before = last.focused;
  last.focused = focusedElement();
  if (before !== last.focused) stale.push(...walk.controls.filter(({el, keyboard}) => (keyboard ?? el) === before || (keyboard ?? el) === last.focused));
  for (const control of stale) record(walk, control);
  return stale.length > 0;
}

/** @param {Walk} walk */
function recordsOf(walk) {
  const records = walk.records.filter(Boolean);
  return secrets.size ? records.map(scrubRecord) : records;
}

/** Scrubs a record's text and leaves its structure alone. @param {string} text */
function scrubRecord(text) {
  if (text[0] === "'") return `'${scrub(text.slice(1))}`;
  if (scrub(text) === text) return text;
  const start = text.indexOf('{'), structural = /^(id|role|kind|type|opener)$/;
  return text.slice(0, start) + JSON.stringify(JSON.parse(text.slice(start)), (key, value) => typeof value === 'string' && !structural.test(key) ? scrub(value) : value);
}

/**
 * Writes next as lines: a new record, or "=start,count" for a run of old ones.
 * @param {string[]} old @param {string[]} next
 */
function difference(old, next) {
  const lines = [];
  /** @type {Map<string, number> | undefined} */
  let places;
  for (let at = 0, from = 0; at < next.length;) {
    if (old[from] !== next[at] && old.length) {
      if (old[from + 1] === next[at + 1] && old[from + 2] === next[at + 2]) {
        lines.push(line(next[at++]));
        from++;
        continue;
      }
      // Controls carry ids, so each marks one place to pick the old records up again.
      places ??= new Map(old.flatMap((text, index) => text[0] === '{' ? [[text, index]] : []));
      from = places.get(next[at]) ?? from;
    }
    const start = from;
    while (at < next.length && old[from] === next[at]) {
      at++;
      from++;
    }
    lines.push(from > start ? `=${start},${from - start}` : line(next[at++]));
  }
  return lines;
}

/** @param {string} text */
const line = text => text[0] === "'" ? text.replaceAll('\r', '').replaceAll('\n', '\r') : text;

/** Returns a header line, then the lines of the records. @param {Walk} walk @param {string[] | undefined} lines */
function reply(walk, lines) {
  const header = JSON.stringify({
    title: scrub(document.title), url: scrubAddress(location.href), serial: last.serial, unchanged: !lines, unread: [...walk.unread],
    loading: walk.loading, sealed: walk.sealed.map(idOf), size: walk.visited,
  });
  return [header, ...lines ?? []].join('\n').toWellFormed();
}

/** @param {number} serial The read that the driver has. @param {boolean} fresh Whether to walk the page in any case. */
export function read(serial, fresh) {
  const touched = refresh(fresh), walk = /** @type {Walk} */ (last.walk), known = serial === last.serial && serial > 0;
  if (known && !touched) return reply(walk, undefined);
  const records = recordsOf(walk), old = known ? last.sent : [];
  if (known && records.length === old.length && records.every((text, at) => text === old[at])) return reply(walk, undefined);
  last.sent = records;
  last.serial++;
  return reply(walk, difference(old, records));
}

export function cheapToRead() {
  takeMutations();
  return !changes.dirty || document.getElementsByTagName('*').length < CHEAP_PAGE;
}

/** Reads the page with its hidden controls and its plain text, in full. */
export function explore() {
  const walk = last.explored = walkPage(indexOpeners(shownControls()));
  return reply(walk, recordsOf(walk).map(line));
}

/** Waits for dialogs, panels and backdrops to finish moving. Small effects, such as a button's ripple, do not count. */
export async function finishMoving() {
  const matters = (/** @type {Element} */ el) => fillsWindow(el) || el.querySelector('a, button, input, select, textarea, [role]') !== null;
  const moving = animationsOf(matters);
  await finished(moving);
  return moving.length > 0;
}
