// The facts reported about one control.
import {badgeOf, foldedCaption, iconOf, looksOf, tooltipOf} from './clues.js';
import {classesOf, hasWords, idOf, tidy} from './dom.js';
import {editorText} from './editors.js';
import {labelsOf, nameOf, referencedBy} from './names.js';
import {isEditingHost, setOf} from './roles.js';
import {isSecure, noteSecret, shorten} from './secrets.js';
import {fieldBehind, labelBefore} from './standins.js';

/** The bits of screen.State. */
export const State = Object.freeze({
  Disabled: 1, ReadOnly: 1 << 1, Editable: 1 << 2, Checkable: 1 << 3, Checked: 1 << 4, Selected: 1 << 5, Expandable: 1 << 6,
  Expanded: 1 << 7, Focused: 1 << 8, Secure: 1 << 9, Filled: 1 << 10, Required: 1 << 11, Invalid: 1 << 12, Submits: 1 << 13,
  Suggests: 1 << 14, Multiple: 1 << 15, Behind: 1 << 16, Guessed: 1 << 17, Unmarked: 1 << 18, Concealed: 1 << 19,
  Hovers: 1 << 20, Scrolls: 1 << 21, Draggable: 1 << 22,
});

/**
 * A control found by a walk.
 * @typedef {object} Control
 * @property {Element} el
 * @property {string} role
 * @property {number} state What the walk knows of it, such as Behind or Unmarked.
 * @property {number} at Its place among the records.
 * @property {Element | null} layer The positioned ancestor it is drawn in.
 * @property {HTMLTextAreaElement} [keyboard] The hidden field that takes a code editor's typing.
 * @property {Control} [opener]
 * @property {string} [held] What the field held when last described.
 */

/**
 * The fields of screen.Element.
 * @typedef {{id: string, role: string, name: string, state: number, value?: string, tooltip?: string, placeholder?: string,
 *   icon?: string, badge?: string, key?: string, href?: string, sends?: string, type?: string, choices?: string[], opener?: string}} Facts
 */

const LONGEST_NAME = 300, LONGEST_VALUE = 200_000, MOST_CHOICES = 10_000;
const CHECKABLE_ROLES = setOf('checkbox radio switch menuitemcheckbox menuitemradio');
const BUTTON_TYPES = setOf('button submit reset image');

/** @param {Control} control @param {Element | null} focused @returns {Facts} */
export function describe(control, focused) {
  const {el, role, keyboard} = control, subject = keyboard ?? el;
  const facts = /** @type {Facts} */ ({id: String(idOf(el)), role, name: '', state: control.state});
  if (control.opener) facts.opener = String(idOf(control.opener.el));
  if (subject === focused) facts.state |= State.Focused;
  facts.name = shorten(nameOf(subject, role === 'pane' ? 'listbox' : role, (control.state & State.Concealed) !== 0), LONGEST_NAME);
  if (role === 'pane' && hasMoreBelow(el)) facts.state |= State.Scrolls;
  if (role === 'pane' || role === 'text') return facts;
  if (subject.hasAttributes()) addAttributes(subject, facts);
  // A label that is hidden names nothing, but is the best clue there is.
  if (!facts.name) facts.tooltip ??= shorten(tidy((labelsOf(subject)[0] ?? termOf(subject))?.textContent), LONGEST_NAME) || undefined;
  if (!facts.name && el.firstElementChild && (role === 'link' || role === 'button')) facts.tooltip ??= foldedCaption(el);
  if (el.firstElementChild || el.hasAttribute('class') || el.hasAttribute('src')) facts.icon = iconOf(el) || undefined;
  if (el.firstElementChild) facts.badge = badgeOf(el, facts.name || facts.tooltip || '') || undefined;
  if (!facts.icon && !facts.tooltip && role === 'button' && !hasWords(facts.name)) facts.icon = looksOf(el) || undefined;
  if (subject.matches(':disabled')) facts.state |= State.Disabled;

  if (keyboard || isEditingHost(el)) {
    facts.state |= keyboard?.readOnly ? State.ReadOnly : State.Editable;
    facts.type = 'multiline';
    facts.value = editorText(el, keyboard).slice(0, LONGEST_VALUE);
  } else if (el instanceof HTMLSelectElement) addList(el, facts);
  else if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) addField(el, facts);
  else if (el instanceof HTMLButtonElement && el.type === 'submit' && el.form) facts.state |= State.Submits;
  else if (el.localName === 'summary') facts.state |= State.Expandable | (el.parentElement?.hasAttribute('open') ? State.Expanded : 0);
  if (facts.state & State.Submits) facts.sends = requestOf(/** @type {HTMLButtonElement} */ (el));
  if (!(el instanceof HTMLSelectElement)) addFieldBehind(el, facts);
  if (facts.role === 'combobox' && facts.value === undefined && !facts.type) facts.value = shorten(tidy(/** @type {HTMLElement} */ (el).innerText), LONGEST_NAME);
  return facts;
}

/** @param {Element} el @param {Facts} facts */
function addAttributes(el, facts) {
  const is = (/** @type {string} */ name) => el.getAttribute(name) === 'true';
  const classes = classesOf(el), wrapper = el.parentElement?.localName === 'li' ? classesOf(el.parentElement) : '';
  const tooltip = tooltipOf(el), popup = el.getAttribute('aria-haspopup'), current = el.getAttribute('aria-current');
  if (tooltip) facts.tooltip = shorten(tooltip, LONGEST_NAME);
  facts.placeholder = tidy(el.getAttribute('placeholder') ?? el.getAttribute('data-placeholder')) || undefined;
  facts.key = tidy(`${el.getAttribute('name') ?? ''} ${el.getAttribute('id') ?? ''}`).slice(0, 80) || undefined;
  facts.href = shorten(el.getAttribute(facts.role === 'frame' ? 'src' : 'href')?.trim() ?? '', LONGEST_NAME) || undefined;
  facts.value = el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow') ?? undefined;
  if (is('aria-disabled') || /(^|\s)disabled(\s|$)/.test(`${classes} ${wrapper}`)) facts.state |= State.Disabled;
  if (CHECKABLE_ROLES.has(facts.role) || el.hasAttribute('aria-pressed') || el.hasAttribute('aria-checked')) facts.state |= State.Checkable;
  if (is('aria-checked') || is('aria-pressed')) facts.state |= State.Checked;
  const active = !el.hasAttribute('aria-selected') && facts.role !== 'option' && /(^|\s)(active|selected|current)(\s|$)/.test(`${classes} ${wrapper}`);
  if (is('aria-selected') || current && current !== 'false' || active) facts.state |= State.Selected;
  const toggle = el.getAttribute('data-toggle') ?? el.getAttribute('data-bs-toggle');
  if (el.hasAttribute('aria-expanded') || popup && popup !== 'false' || toggle === 'dropdown' || toggle === 'collapse') facts.state |= State.Expandable;
  if (facts.role === 'menuitem' && el.querySelector('[role=menu]')) facts.state |= State.Expandable;
  if (is('aria-expanded')) facts.state |= State.Expanded;
  if (is('aria-required') || el.hasAttribute('required')) facts.state |= State.Required;
  if (is('aria-invalid')) facts.state |= State.Invalid;
  if (is('draggable')) facts.state |= State.Draggable;
}

/** Returns a digest of what a form's only control sends. @param {HTMLButtonElement} button */
function requestOf(button) {
  const {form} = button;
  if (!form || form.length > 8 || button.closest('tr, li') || [...form.querySelectorAll('input:not([type=hidden]), button, select, textarea')].some(field => field !== button)) return undefined;
  let digest = 0;
  for (const char of form.outerHTML.replace(/\s+/g, '')) digest = (Math.imul(digest, 31) + char.charCodeAt(0)) | 0;
  return digest.toString(36);
}

/** Returns the term of a description list that a field is the whole description of. @param {Element} field */
function termOf(field) {
  const description = field.parentElement, term = description?.localName === 'dd' ? description.previousElementSibling : null;
  return term?.localName === 'dt' && field.matches('input, select, textarea') && !description?.textContent?.trim() && description?.childElementCount === 1 ? term : undefined;
}

/** Gives a widget the label of the field that it stands in for. @param {Element} el @param {Facts} facts */
function addFieldBehind(el, facts) {
  const editor = facts.type === 'multiline' || facts.role === 'frame', field = fieldBehind(el, editor);
  if (!field) return;
  const label = labelsOf(field)[0] ?? labelBefore(field), name = tidy(label?.textContent ?? field.getAttribute('aria-label'));
  if (name) facts.name = shorten(name, LONGEST_NAME);
  facts.key ??= field.getAttribute('name') ?? undefined;
  facts.placeholder ??= tidy(field.getAttribute('placeholder')) || undefined;
  if (!editor) {
    facts.role = 'combobox';
    facts.state &= ~State.Unmarked;
  }
}

/** @param {HTMLSelectElement} select @param {Facts} facts */
function addList(select, facts) {
  facts.type = 'select';
  facts.value = [...select.selectedOptions].map(option => tidy(option.label)).join('\n');
  facts.choices = choicesOf(select).map(option => tidy(option.label));
  if (select.multiple) facts.state |= State.Multiple;
}

/** @param {HTMLSelectElement} select */
export const choicesOf = select => [...select.options].filter(option => !option.hidden && !option.matches(':disabled')).slice(0, MOST_CHOICES);

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {Facts} facts */
function addField(field, facts) {
  if (field instanceof HTMLInputElement) {
    if (BUTTON_TYPES.has(field.type) || facts.role === 'button' && field.type === 'text') {
      if (field.form && (field.type === 'submit' || field.type === 'image')) facts.state |= State.Submits;
      return;
    }
    if (field.type === 'checkbox' || field.type === 'radio') {
      facts.state = facts.state & ~State.Checked | State.Checkable | (field.checked ? State.Checked : 0);
      return;
    }
    if (field.type === 'file') {
      facts.type = 'file';
      facts.value = [...field.files ?? []].map(file => file.name).join('\n');
      return;
    }
  }
  facts.type = field instanceof HTMLTextAreaElement ? 'multiline' : field.type;
  facts.state |= field.readOnly || field.getAttribute('aria-readonly') === 'true' ? State.ReadOnly : State.Editable;
  if (field.matches(':user-invalid')) facts.state |= State.Invalid;
  if (suggests(field)) facts.state |= State.Suggests;
  if (isSecure(field)) {
    noteSecret(field);
    facts.state |= State.Secure | (field.value ? State.Filled : 0);
    facts.value = undefined;
  } else facts.value = field.value.slice(0, LONGEST_VALUE);
}

/** @param {Element} field */
function suggests(field) {
  if (field.hasAttribute('list')) return false;
  return /list|both/.test(field.getAttribute('aria-autocomplete') ?? '') || field.closest('[role=combobox]') !== null ||
    /autocomplete|typeahead|suggest/i.test(classesOf(field)) || referencedBy(field, 'aria-controls').some(list => list.role === 'listbox');
}

/** @param {Element} pane */
const hasMoreBelow = pane => pane.scrollTop + pane.clientHeight < pane.scrollHeight - 2;

/** Sums up what a field holds or a pane shows, which no mutation reports; undefined for other controls. @param {Control} control */
export function heldBy({el, role}) {
  if (role === 'pane') return String(hasMoreBelow(el));
  if (el instanceof HTMLSelectElement) return el.multiple ? [...el.selectedOptions].map(option => option.index).join() : String(el.selectedIndex);
  if (el instanceof HTMLInputElement) return el.checked ? `\0${el.value}` : el.value;
  return el instanceof HTMLTextAreaElement ? el.value : undefined;
}
