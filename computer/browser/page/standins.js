// Widgets that a script draws in place of a native list or text area, which it hides with its label still attached.
import {classesOf, isShown} from './dom.js';

const LIST_CLASS = /select|dropdown|combo|picker|chosen|choices/i;
const DEEPEST_EDITOR = 7;

/** @param {Element | null} field @param {string} selector @returns {field is HTMLElement} */
const isHidden = (field, selector) => field instanceof HTMLElement && field.matches(selector) && (!isShown(field) || field.offsetWidth <= 1);

/** Returns the part of a list's widget that opens it. @param {Element} widget */
const handleOf = widget => widget.closest('[role=combobox]') ?? widget.querySelector('[role=combobox], :scope > input:not([type=hidden])') ??
  widget.querySelector(':scope > a:first-child, :scope > button, :scope > ul input') ?? widget;

/** Returns the hidden field that el stands in for, or null. @param {Element} el @param {boolean} editor Whether el takes text in lines, or is a frame. */
export function fieldBehind(el, editor) {
  for (let part = /** @type {Element | null} */ (el), depth = 0; part && depth < (editor ? DEEPEST_EDITOR : 4); part = part.parentElement, depth++) {
    const before = part.previousElementSibling, first = part.firstElementChild;
    if (editor) {
      if (before?.localName === 'textarea') return isHidden(before, 'textarea') ? before : null;
      continue;
    }
    const field = first?.localName === 'select' || first?.localName === 'input' && isHidden(first, '[type=hidden]') ? first : before?.localName === 'select' ? before : null;
    if (field && LIST_CLASS.test(classesOf(part))) return isHidden(field, 'select, [type=hidden]') && handleOf(part) === el ? field : null;
  }
  return null;
}

/** Returns the label that stands before a hidden field or its widget without being tied to it. @param {Element} field */
export function labelBefore(field) {
  const label = field.previousElementSibling ?? field.parentElement?.previousElementSibling;
  return label instanceof HTMLLabelElement && !label.control ? label : undefined;
}
