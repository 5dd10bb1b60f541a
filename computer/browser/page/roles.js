// What kind of control or region an element is.
import {classesOf} from './dom.js';

/** @param {string} words */
export const setOf = words => new Set(words.split(' '));

const CONTROL_ROLES = setOf('button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem ' +
  'textbox searchbox combobox spinbutton slider');

const REGION_ROLES = setOf('dialog form table row list listitem heading navigation banner contentinfo complementary main region ' +
  'article group radiogroup toolbar menu menubar tablist tabpanel listbox tree search alert status log img');

/** @type {Record<string, string | undefined>} */
const ROLE_ALIASES = {__proto__: undefined, alertdialog: 'dialog', grid: 'table', treegrid: 'table', image: 'img'};

const REGION_TAGS = new Map(Object.entries({
  dialog: 'dialog', form: 'form', table: 'table', tr: 'row', ul: 'list', ol: 'list', li: 'listitem', nav: 'navigation',
  header: 'banner', footer: 'contentinfo', aside: 'complementary', main: 'main', section: 'region', article: 'article',
  fieldset: 'group', details: 'group', search: 'search', output: 'status',
  h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
}));

const INPUT_ROLES = new Map(Object.entries({
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox', radio: 'radio',
  range: 'slider', number: 'spinbutton', search: 'searchbox', hidden: '',
}));

/** @param {Element} el */
export const writtenRole = el => el.getAttribute('role')?.trim().split(' ', 1)[0].toLowerCase() ?? '';

/** Returns the role of a control that is marked up as one, or ''. @param {Element} el @param {string} tag @param {string} written */
export function controlRole(el, tag, written) {
  if (written && CONTROL_ROLES.has(written)) return written;
  switch (tag) {
    case 'a': case 'area': return el.hasAttribute('href') || el.hasAttribute('xlink:href') ? 'link' : '';
    case 'button': case 'summary': return 'button';
    case 'textarea': return 'textbox';
    case 'select': {
      const select = /** @type {HTMLSelectElement} */ (el);
      return select.multiple || select.size > 1 ? 'listbox' : 'combobox';
    }
    case 'input': {
      const input = /** @type {HTMLInputElement} */ (el), role = INPUT_ROLES.get(input.type) ?? 'textbox';
      return input.list && role !== 'slider' ? 'combobox' : role;
    }
  }
  return '';
}

/** @param {Element} el */
export const isEditingHost = el => el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable;

/** @param {Element} el */
export const isControl = el => controlRole(el, el.localName, writtenRole(el)) !== '' || isEditingHost(el);

/** Reports whether a control is also a record, with a box or buttons of its own. @param {Element} el @param {string} role */
export const holdsControls = (el, role) => (role === 'treeitem' || role === 'option') && el.querySelector('input, button, [role=checkbox], [role=switch]') !== null;

/** Returns the kind of region an element is by its markup, or ''. @param {string} tag @param {string} written */
export function regionKind(tag, written) {
  const role = written && (ROLE_ALIASES[written] ?? written);
  return role && REGION_ROLES.has(role) ? role : REGION_TAGS.get(tag) ?? '';
}

/** @param {Element | null} el */
const outline = el => el ? `${el.localName}.${classesOf(el).trimStart().split(' ', 1)[0]}` : '';

/** Returns a key that el shares with a sibling built the same way, or ''. @param {Element} el */
export function repeatedShape(el) {
  const own = outline(el), inner = outline(el.firstElementChild);
  const alike = (/** @type {Element | null | undefined} */ other) => other && outline(other) === own && outline(other.firstElementChild) === inner;
  const before = el.previousElementSibling, after = el.nextElementSibling;
  return alike(before) || alike(after) || alike(before?.previousElementSibling) || alike(after?.nextElementSibling) ? `${own}>${inner}` : '';
}
