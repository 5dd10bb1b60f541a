// Accessible names, as Chromium computes them.
import {childrenOf, isShown, onlyText, rootOf, tidy} from './dom.js';
import {controlRole, setOf, writtenRole} from './roles.js';
import {isSecure} from './secrets.js';

/** Each root's labels by control: `element.labels` searches the whole page every time. @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelIndex = new Map();

export const forgetLabels = () => labelIndex.clear();

/** @param {Element} el */
export function labelsOf(el) {
  const root = rootOf(el);
  let index = labelIndex.get(root);
  if (!index) {
    labelIndex.set(root, index = new Map());
    for (const label of root.querySelectorAll('label')) {
      const control = label.control;
      if (control) index.set(control, [...index.get(control) ?? [], label]);
    }
  }
  return index.get(el) ?? [];
}

/** @param {Element} el @param {string} attribute */
export const referencedBy = (el, attribute) =>
  el.getAttribute(attribute)?.split(/\s+/).flatMap(id => rootOf(el).getElementById(id) ?? []) ?? [];

const NAMED_BY_AUTHOR = setOf('textbox searchbox combobox listbox spinbutton slider');
const LABELLED_TAGS = setOf('input select textarea button');
const SILENT_TAGS = setOf('script style template noscript desc');
const NESTED_TAGS = setOf('nav figure');
const TYPED_ROLES = setOf('textbox searchbox combobox spinbutton');
const NESTED_WIDGETS = setOf('menu menubar tree group listbox dialog tabpanel');

/** Fields whose value is part of another control's name. @type {WeakSet<Element>} */
export const namesAnother = new WeakSet();

/** @typedef {{subject: Element, hidden: boolean, referenced: boolean}} Naming */

/**
 * @param {Element} el
 * @param {string} role
 * @param {boolean} hidden Whether el is out of sight, so that hidden text counts.
 */
export function nameOf(el, role, hidden) {
  const naming = {subject: el, hidden, referenced: false};
  let name = tidy(authorName(el, naming));
  if (!name && !NAMED_BY_AUTHOR.has(role)) name = tidy(contentName(el, naming));
  // A label or caption that says nothing still counts as the name.
  if (name || el instanceof HTMLInputElement && (labelsOf(el).length || el.type === 'submit')) return name;
  return tidy(el.getAttribute('title') || (TYPED_ROLES.has(role) ? el.getAttribute('placeholder') || el.getAttribute('aria-placeholder') : ''));
}

/** The name that a region's own markup gives it. @param {Element} el */
export function regionName(el) {
  const naming = {subject: el, hidden: false, referenced: false}, first = el.firstElementChild;
  const captioned = first && /^(legend|caption|summary)$/.test(first.localName);
  return tidy(ariaName(el, naming) || (captioned ? contentName(first, naming) : ''));
}

/** @param {Element} el @param {Naming} naming @returns {string} */
function ariaName(el, naming) {
  if (!el.hasAttributes()) return '';
  const parts = naming.referenced ? [] : referencedBy(el, 'aria-labelledby');
  const name = parts.map(part => partName(part, {...naming, hidden: !isShown(part), referenced: true})).join(' ');
  return name.trim() ? name : el.getAttribute('aria-label')?.trim() ?? '';
}

/** @param {Element} label */
const isExposed = label => (isShown(label) || getComputedStyle(label).display === 'contents') && label.getAttribute('aria-hidden') !== 'true';

/** @param {Element} el @param {Naming} naming @returns {string} */
function authorName(el, naming) {
  const aria = ariaName(el, naming), tag = el.localName;
  if (aria) return aria;
  if (el === naming.subject && LABELLED_TAGS.has(tag) && !naming.referenced) {
    const name = labelsOf(el).filter(label => naming.hidden || isExposed(label))
      .map(label => ariaName(label, naming) || contentName(label, naming).trim() || label.title).join(' ');
    if (name.trim()) return name;
  }
  if (tag === 'img' || tag === 'area') return /presentation|none/.test(writtenRole(el)) ? '' : el.getAttribute('alt') ?? '';
  if (tag === 'svg') return el.querySelector(':scope > title')?.textContent ?? '';
  if (!(el instanceof HTMLInputElement)) return '';
  switch (el.type) {
    case 'submit': return el.getAttribute('value') ?? 'Submit';
    case 'reset': return el.getAttribute('value') ?? 'Reset';
    case 'button': return el.value;
    case 'image': return el.alt || el.value || el.title || 'Submit';
  }
  return '';
}

/** What one element adds to the name of a control that contains or refers to it. @param {Element} el @param {Naming} naming @returns {string} */
function partName(el, naming) {
  if (el !== naming.subject && NAMED_BY_AUTHOR.has(controlRole(el, el.localName, writtenRole(el)))) {
    namesAnother.add(el);
    if (el instanceof HTMLSelectElement) return el.selectedOptions[0]?.label ?? '';
    if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return !isSecure(el) && el.value || el.placeholder;
    if (el.hasAttribute('aria-valuenow')) return el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow') ?? '';
  }
  if (el instanceof HTMLProgressElement) return String(el.value);
  if (el.localName === 'q') return `“${contentName(el, naming)}”`;
  const name = authorName(el, naming) || contentName(el, naming);
  return name.trim() ? name : (el.localName === 'img' || naming.referenced) && el.getAttribute('title') || name;
}

/** @param {Element} el @param {Naming} naming @param {boolean} visible Whether el's own text is. @returns {string} */
function contentName(el, naming, visible = true) {
  const whole = onlyText(el);
  let text = visible && whole || '';
  for (const child of whole === undefined ? childrenOf(el) : []) {
    if (child instanceof Text && visible) text += child.data;
    if (!(child instanceof Element) || SILENT_TAGS.has(child.localName) || child === naming.subject) continue;
    const style = getComputedStyle(child);
    if (!naming.hidden && style.display === 'none') continue;
    if (child.getAttribute('aria-hidden') === 'true' && !(naming.hidden && naming.referenced) || NESTED_WIDGETS.has(writtenRole(child)) || NESTED_TAGS.has(child.localName)) continue;
    const part = naming.hidden || style.visibility === 'visible' ? partName(child, naming) : contentName(child, naming, false);
    const runsOn = (style.display === 'inline' || style.display === 'contents') && !/^(br|img|svg)$/.test(child.localName) && !child.hasAttribute('aria-label');
    text += runsOn ? part : ` ${part} `;
  }
  // Asking for a pseudo-element's style is slow, and bare elements seldom have one.
  return visible && (el.hasAttribute('class') || el.id || !text) ? generated(el, '::before') + text + generated(el, '::after') : text;
}

/** @param {Element} el @param {string} pseudo */
function generated(el, pseudo) {
  const style = getComputedStyle(el, pseudo), content = style.content;
  if (!content.includes('"') || style.display === 'none') return '';
  const spoken = content.replace(/url\("[^"]*"\)/g, '').split(/ \/ (?=")/).at(-1) ?? '';
  const text = [...spoken.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(match => match[1].replace(/\\[0-9a-f]+ ?/g, ' ').replace(/\\(.)/g, '$1')).join('');
  return style.display === 'inline' ? text : ` ${text} `;
}
