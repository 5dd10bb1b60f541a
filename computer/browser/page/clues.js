// What a control's picture and tooltip say about it.
import {classesOf, tidy} from './dom.js';
import {setOf} from './roles.js';

const ICON_CLASS = /(?:^|\s)(?:fa|bi|mdi|ti|ri|pi|la|ion|lucide|feather|octicon|dashicons|glyphicon|[\w-]*icons?)[-_]+([\w-]+)|(?:^|\s)([\w-]+)[-_]icon(?=\s|$)/gi;

/** Words in icon names that describe the drawing's style, not its subject. */
const STYLE_WORDS = setOf('icon icons svg png gif fw lg sm xs md solid regular light outline outlined filled fill o alt only ' +
  'white black small large btn button has with material');

/** @param {string | null | undefined} address */
const fileStem = address => address?.startsWith('data:') ? '' : address?.match(/([\w-]+)(\.\w+)?(\?[^#]*)?$/)?.[1] ?? '';

/** Returns the words that the icons in el are known by. @param {Element} el */
export function iconOf(el) {
  const names = [];
  for (let part = /** @type {Element | null} */ (el), seen = 0; part && seen < 6; seen++) {
    const classes = classesOf(part);
    for (const match of classes.matchAll(ICON_CLASS)) names.push(match[1] ?? match[2]);
    if (/(^|\s)icon(\s|$)/.test(classes) && !names.length) names.push(classes);
    if (/material-(icons|symbols)/.test(classes)) names.push(part.textContent ?? '');
    if (part.localName === 'use') names.push(fileStem(part.getAttribute('href') ?? part.getAttribute('xlink:href')));
    if (part.localName === 'img' || part.localName === 'input') names.push(fileStem(part.getAttribute('src')));
    if (part.localName === 'svg' || part.localName.endsWith('icon')) {
      names.push(part.getAttribute('data-icon') ?? part.getAttribute('icon') ?? part.getAttribute('name') ?? part.getAttribute('data-testid') ?? '');
    }
    part = part.localName !== 'svg' && part !== el && part.nextElementSibling || part.firstElementChild;
  }
  return iconWords(names.join(' '));
}

/** The last resort for a control with nothing else to go by: its background picture, or its classes. @param {Element} el */
export function looksOf(el) {
  const picture = getComputedStyle(el).content + getComputedStyle(el).backgroundImage;
  const file = fileStem(picture.match(/url\("([^"]*)"/)?.[1]);
  // A sheet of many pictures says nothing about this one.
  return iconWords(!/sprite/i.test(file) && file || `${classesOf(el)} ${el.firstElementChild ? classesOf(el.firstElementChild) : ''} ${el.getAttribute('data-action') ?? ''}`);
}

/** @param {string} names */
function iconWords(names) {
  const words = names.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().match(/[a-z]{2,}|\bx\b/g) ?? [];
  return [...new Set(words)].filter(word => !STYLE_WORDS.has(word)).slice(0, 5).join(' ');
}

const BADGES = '[class*=badge i], [class*=count i], [class*=pill i], [class*=label i], [class*=status i], [class~=tag], [class~=num], [class~=number], sup';

/** Returns the count, or the word on a coloured ground, that a control shows beside its name, or ''. @param {Element} el @param {string} name */
export function badgeOf(el, name) {
  for (const badge of el.querySelectorAll(BADGES)) {
    const text = tidy(badge.textContent);
    if (!text || text === name || !name.startsWith(text) && !name.endsWith(text)) continue;
    if (/^\(?[\d.,]+[k+]?\)?$/.test(text) || el.localName === 'a' && text.length < 16 && getComputedStyle(badge).backgroundColor !== 'rgba(0, 0, 0, 0)') return text;
  }
  return '';
}

/** Returns the caption that a control hides while it shows only its icon, as in a narrow sidebar. @param {Element} el */
export function foldedCaption(el) {
  const text = el.querySelector('ul, [role=menu], [class*=material-], style') ? '' : tidy(el.textContent);
  return text.length < 60 && text || undefined;
}

const TOOLTIP_ATTRIBUTES = ['title', 'data-original-title', 'data-bs-original-title', 'data-bs-title', 'data-tooltip',
  'data-tooltip-content', 'data-tippy-content', 'data-tip', 'data-title', 'tooltip'];

/** @param {Element} el */
export function tooltipOf(el) {
  for (const attribute of TOOLTIP_ATTRIBUTES) {
    const text = el.getAttribute(attribute);
    if (text) return tidy(text);
  }
  return el.localName === 'select' ? '' : tidy(el.firstElementChild?.getAttribute('title'));
}
