// One pass over the page that turns it into records, in reading order:
//   'text      visible text
//   ({...}     a region begins
//   {...}      a control or a frame begins
//   )          whichever began last ends
import {State} from './controls.js';
import {childrenOf, classesOf, elementsIn, isOpaque, isShown, onlyText, shadowOf, tidy} from './dom.js';
import {findEditors} from './editors.js';
import {isTitleBar, startsLayer} from './layers.js';
import {labelsOf} from './names.js';
import {mayOpenOnHover, openerOf} from './openers.js';
import {isBusy, ownsText, regionRecord} from './regions.js';
import {controlRole, holdsControls, isEditingHost, regionKind, setOf, writtenRole} from './roles.js';
import {maySeal} from './sealed.js';
import {onlyAnnounces, onlyHoldsFocus, onlyHoldsValue, outOfReach} from './sight.js';
import {invitesClicks, listening, listsEntries, looksClickable, unmarkedRole} from './unmarked.js';

/** @typedef {import('./controls.js').Control} Control */

/**
 * What an element inherits from those around it.
 * @typedef {object} Context
 * @property {string} cursor The cursor that already says "clickable" or "movable", if any.
 * @property {boolean} inControl
 * @property {boolean} mute Text here cannot be seen.
 * @property {boolean} preformatted
 * @property {number} state
 * @property {Element | null} layer
 * @property {import('./sight.js').Clip} clip
 * @property {Control} [opener]
 */

const MOST_ELEMENTS = 250_000, MOST_TEXT = 8_000_000, DEEPEST = 400;
const SKIPPED_TAGS = setOf('script style template noscript head link meta title datalist defs symbol desc');
const LEAF_TAGS = setOf('input select textarea video audio canvas object');

export class Walk {
  /** @type {string[]} */ records = [];
  /** @type {Control[]} */ controls = [];
  /** Where hidden parts begin; a style change can reveal them without a mutation. @type {Element[]} */ hidden = [];
  /** @type {Map<Element, number>} Positioned elements, with the place where each one's records begin. */ layers = new Map();
  /** @type {ShadowRoot[]} */ shadows = [];
  /** Elements that may hold a closed shadow root. @type {Element[]} */ sealed = [];
  /** @type {Set<string>} */ unread = new Set();
  loading = false;
  visited = 0;
  #editors = new Map(findEditors(document));
  /** @type {Set<string>} */ #sampledTags = new Set();
  /** Floating windows, with their titles. @type {Map<Element, string>} */ #windows = new Map();
  #text = '';
  #last = '\n';
  #written = 0;
  #depth = 0;
  #openers;

  /** @param {Map<string, Control>} [openers] Given, hidden controls and plain text are listed too. */
  constructor(openers) {
    this.#openers = openers;
    if (document.contentType === 'application/pdf') this.unread.add('a PDF document');
    const top = document.body ?? document.documentElement;
    if (top) this.#element(top, {cursor: '', inControl: false, mute: false, preformatted: false, state: 0, layer: null, clip: null});
    this.#flush();
  }

  /** @param {string} text */
  #write(text) {
    this.#text += text;
    this.#last = text[text.length - 1];
  }

  /** @param {string} gap */
  #separate(gap) {
    if (this.#last !== '\n' && this.#last !== '\t' && this.#last !== gap) this.#write(gap);
  }

  #flush() {
    if (this.#text) this.records.push(`'${this.#text}`);
    this.#text = '';
  }

  /** Adds a record and returns its place. An empty one is a blank to be filled or dropped. @param {string} record */
  #emit(record) {
    this.#flush();
    return this.records.push(record) - 1;
  }

  /** @param {string} data @param {Context} context */
  #addText(data, context) {
    if (context.mute) return;
    let text = context.preformatted ? data.replaceAll('\t', '  ') : /[\t\n\r]| {2}/.test(data) ? data.replace(/[\t\n\r ]+/g, ' ') : data;
    if (text[0] === ' ' && !context.preformatted && this.#last <= ' ') text = text.slice(1);
    if (!text) return;
    if (/\S/.test(text)) this.#written += text.length;
    this.#write(text);
  }

  /** @param {Element} el @param {string} tag @param {Context} context */
  #children(el, tag, context) {
    const shadow = shadowOf(el);
    if (shadow) {
      this.shadows.push(shadow);
      for (const [editor, area] of findEditors(shadow)) this.#editors.set(editor, area);
    } else if (maySeal(el, tag, this.#sampledTags)) this.sealed.push(el);
    const shut = tag === 'details' && !el.hasAttribute('open'), whole = shut ? undefined : onlyText(el);
    if (whole !== undefined && !whole.includes('\n')) this.#addText(whole, context);
    else if (tag === 'slot' || shut) {
      for (const child of childrenOf(el)) {
        if (!shut || child.nodeName === 'SUMMARY') this.#node(child, context);
        else if (child instanceof Element) this.#conceal(child, context);
      }
    } else for (let child = (shadow ?? el).firstChild; child; child = child.nextSibling) this.#node(child, context);
  }

  /** @param {Node} node @param {Context} context */
  #node(node, context) {
    const type = node.nodeType;
    if (type === 3) {
      const {data} = /** @type {Text} */ (node);
      this.#addText(data, data.includes('\n') && keepsLines(node, data) ? {...context, preformatted: true} : context);
    }
    if (type !== 1) return;
    if (++this.visited > MOST_ELEMENTS || this.#written > MOST_TEXT) this.unread.add(`the page past its first ${MOST_ELEMENTS} elements or ${MOST_TEXT} characters`);
    else if (this.#depth > DEEPEST) this.unread.add(`elements nested more than ${DEEPEST} deep`);
    else {
      this.#depth++;
      this.#element(/** @type {Element} */ (node), context);
      this.#depth--;
    }
  }

  /** Decides whether an element can be seen, and what its contents inherit. @param {Element} el @param {Context} context */
  #element(el, context) {
    const tag = el.localName, bare = !el.hasAttributes(), children = el.childElementCount, leaf = children === 0;
    if (SKIPPED_TAGS.has(tag)) return;
    if (tag === 'br') return this.#write('\n');
    // Plain cells are most of a long page, and need none of the questions below.
    if (tag === 'td' && bare && children < 2 && !this.#openers && !listening.has(el)) {
      if (!isShown(el)) return;
      if (leaf) this.#addText(el.textContent ?? '', context);
      else this.#children(el, tag, context);
      return this.#write('\t');
    }
    const style = getComputedStyle(el), display = style.display, concealed = (context.state & State.Concealed) !== 0;
    if (display === 'none' || !bare && el.getAttribute('hidden') === 'until-found') return this.#hiddenElement(el, context);
    if (!concealed && display !== 'contents' && !(context.mute ? isShown(el) : isOpaque(el))) {
      if (isShown(el) && style.pointerEvents !== 'none') {
        this.hidden.push(el);
        context = {...context, mute: true}; // Transparent controls often appear under the pointer, and work.
      } else if (!this.#showsThrough(el)) return this.#hiddenElement(el, context);
      else return this.#children(el, tag, context);
    }
    let scrolls = false;
    if (!concealed && (!bare || !leaf && tag !== 'tr')) {
      const position = style.position, overflow = leaf ? 'visible' : style.overflowY;
      if (position === 'fixed' || position === 'absolute') {
        const clip = position === 'fixed' ? 'window' : context.clip;
        if (outOfReach(el, clip)) return this.#hiddenElement(el, context);
        if (onlyAnnounces(el, style)) return;
        if (position === 'fixed' || !context.layer || startsLayer(el, style)) {
          this.layers.set(el, this.records.length);
          context = {...context, layer: el, clip};
        }
      }
      if (overflow !== 'visible' && tag !== 'body' && display !== 'inline' && display !== 'contents') {
        if (el.clientHeight === 0 || el.clientWidth === 0) return this.#hiddenElement(el, context);
        const scrollable = overflow === 'auto' || overflow === 'scroll';
        scrolls = scrollable && el.scrollHeight > el.clientHeight + 8;
        context = {...context, clip: scrollable || position === 'static' ? null : el};
      }
    }
    this.#shown(el, tag, style, display, scrolls, context);
  }

  /** Reports whether a child of a visibility:hidden element makes itself visible again. @param {Element} el */
  #showsThrough(el) {
    return !isShown(el) && elementsIn(el).some(isShown) && !el.hasAttribute('hidden');
  }

  /** @param {Element} el @param {Context} context */
  #hiddenElement(el, context) {
    const standsIn = el instanceof HTMLInputElement && (el.type === 'file' || (el.type === 'checkbox' || el.type === 'radio') && labelsOf(el).some(isShown));
    if (!standsIn) return this.#conceal(el, context);
    this.#control(el, controlRole(el, 'input', writtenRole(el)), 0, context);
    this.#emit(')');
  }

  /** @param {Element} el @param {Context} context */
  #conceal(el, context) {
    if (el instanceof HTMLInputElement && el.type === 'hidden') return;
    this.hidden.push(el);
    if (!this.#openers || el.matches('dialog, [role$=dialog]')) return;
    const nested = (context.state & State.Concealed) !== 0;
    const opener = nested ? context.opener : openerOf(el, this.controls, this.#openers);
    if (nested ? !el.matches('ul, [role=menu], [role=tabpanel], details > *') : !opener && !mayOpenOnHover(el)) return;
    const state = context.state | State.Concealed | (opener ? 0 : State.Hovers);
    this.#shown(el, el.localName, getComputedStyle(el), 'block', false, {...context, state, opener, mute: false, inControl: false, cursor: ''});
  }

  /** @param {Element} el @param {string} role @param {number} state @param {Context} context */
  #control(el, role, state, context) {
    const control = {el, role, state: state | context.state, at: this.#emit(''), layer: context.layer, opener: context.opener, keyboard: this.#editors.get(el)};
    this.controls.push(control);
    return control;
  }

  /**
   * Emits a visible element: its region, its control, then what it holds.
   * @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style @param {string} display @param {boolean} scrolls @param {Context} context
   */
  #shown(el, tag, style, display, scrolls, context) {
    const bare = !el.hasAttributes(), written = bare ? '' : writtenRole(el), inline = display.startsWith('inline') || display === 'contents';
    if (!bare) {
      if (el.hasAttribute('inert')) context = {...context, state: context.state | State.Behind};
      if (/material-(icons|symbols)/.test(classesOf(el))) context = {...context, mute: true}; // Its word is drawn as a picture.
      this.loading ||= !context.mute && !context.state && isBusy(el, written);
    }
    if (tag === 'iframe' || tag === 'frame' || tag === 'embed' || tag === 'object' && /** @type {HTMLObjectElement} */ (el).contentWindow) return this.#frame(el, context);
    if (!context.state && (tag === 'a' && onlyHoldsFocus(el) || tag === 'input' && onlyHoldsValue(el))) return;
    if (tag === 'pre') context = {...context, preformatted: true};
    const cell = display === 'table-cell' || written === 'cell' || written === 'gridcell' || written === 'columnheader';
    const gap = cell || display === 'inline' || display === 'contents' ? '' : inline ? ' ' : '\n';
    if (gap) this.#separate(gap);

    const editor = this.#editors.has(el) || (!bare || tag === 'body') && isEditingHost(el);
    const role = controlRole(el, tag, written) || (editor ? 'textbox' : '');
    const kind = role ? holdsControls(el, role) ? 'listitem' : '' : tag === 'img' && el.getAttribute('alt') ? 'img' : regionKind(tag, written);
    const groups = kind !== '' || !role && !context.inControl && el.firstElementChild !== null && (!cell || el.childElementCount > 1) && tag !== 'tbody' && tag !== 'body' && display !== 'inline';
    const opens = groups ? this.#emit('') : -1, controlsBefore = this.controls.length, writtenBefore = this.#written;
    if (scrolls && !role) {
      this.#control(el, 'pane', 0, context);
      this.#emit(')');
    }
    if (role) {
      this.#control(el, role, 0, context);
      if (!editor && !LEAF_TAGS.has(tag)) this.#children(el, tag, el.firstElementChild || shadowOf(el) ? {...context, inControl: true} : context);
      else if (role === 'button' && el instanceof HTMLInputElement && el.type !== 'file') this.#addText(el.value, context);
      this.#emit(')');
    } else if (!LEAF_TAGS.has(tag)) this.#unmarked(el, tag, style, written, scrolls, context);

    if (groups) {
      const controls = this.controls.length - controlsBefore, says = this.#written > writtenBefore;
      const title = context.layer === el && !kind ? this.#windows.get(el) : undefined;
      const record = title ? `(${JSON.stringify({kind: 'dialog', name: title})}` : regionRecord(el, kind, controls, says);
      if (record) {
        this.records[opens] = record;
        this.#emit(')');
      }
    }
    if (cell) this.#write('\t');
    else if (gap && (this.#last !== '\t' || kind !== 'row')) this.#separate(gap);
    else if (gap) this.#write('\n');
  }

  /**
   * Emits the contents of an element with no control role, as a control if a person could use it all the same.
   * @param {Element} el @param {string} tag @param {CSSStyleDeclaration} style @param {string} written @param {boolean} scrolls @param {Context} context
   */
  #unmarked(el, tag, style, written, scrolls, context) {
    if (context.inControl || tag === 'body') return this.#children(el, tag, context);
    if (tag === 'label' && /** @type {HTMLLabelElement} */ (el).control) return this.#children(el, tag, {...context, cursor: 'pointer'});
    const cursor = style.cursor, pointer = cursor === 'pointer' || cursor === 'grab' || cursor === 'move';
    const inviting = pointer && cursor !== context.cursor;
    if (inviting && cursor === 'move' && context.layer && isTitleBar(el, context.layer)) {
      this.#windows.set(context.layer, tidy(/** @type {HTMLElement} */ (el).innerText));
      return this.#children(el, tag, {...context, cursor});
    }
    let usable = !scrolls && (inviting || listening.has(el) || el.hasAttributes() && invitesClicks(el));
    const list = usable && tag !== 'tr' && written !== 'row' && listsEntries(el);
    usable &&= !list;
    const plain = !usable && this.#openers !== undefined && !context.state && !context.cursor && ownsText(el);
    if ((inviting || !pointer && context.cursor) && !list && !scrolls) context = {...context, cursor: pointer ? cursor : ''};
    // A list that drops from a clickable box inherits its cursor, and its entries are controls of their own.
    if (context.cursor && !inviting && (scrolls || style.position === 'absolute' && listsEntries(el))) context = {...context, cursor: ''};
    if (!usable && !plain) return this.#children(el, tag, context);

    const role = plain ? 'text' : unmarkedRole(el, tag, written);
    const control = this.#control(el, role, State.Unmarked | (pointer && cursor !== 'pointer' ? State.Draggable : 0), context), index = this.controls.length, writtenBefore = this.#written;
    this.#children(el, tag, context);
    // A wrapper around other controls, or a large part of the page, is not itself one.
    const length = this.#written - writtenBefore, inner = this.controls.slice(index, index + 12).filter(other => other.role !== 'text');
    const innerText = inner.reduce((sum, other) => sum + tidy(other.el.textContent).length, 0);
    const wraps = inner.length > 0 && (inner.length > 8 || !pointer && context.layer === el || length <= innerText + 2 * inner.length || role !== 'row' && !pointer && inner.some(other => LEAF_TAGS.has(other.el.localName)));
    if (wraps || length > 400 || length === 0 && !(context.state & State.Concealed) && !(context.mute && el.textContent?.trim()) && !looksClickable(el, cursor)) this.controls.splice(index - 1, 1);
    else this.#emit(')');
    if (role === 'row') control.state &= ~State.Unmarked;
  }

  /** @param {Element} el @param {Context} context */
  #frame(el, context) {
    if (context.state & State.Concealed || el.clientWidth < 8 || el.clientHeight < 8) return;
    this.#separate('\n');
    this.#control(el, 'frame', 0, context);
    this.#emit(')');
    this.#write('\n');
  }
}

/** Reports whether the line breaks inside a text are drawn. @param {Node} text @param {string} data */
const keepsLines = (text, data) => data.trim().includes('\n') && text.parentElement !== null && getComputedStyle(text.parentElement).whiteSpaceCollapse !== 'collapse';
