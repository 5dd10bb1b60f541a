// Ways of being out of sight that the browser's own visibility check does not count.
import {repeatedShape} from './roles.js';

/**
 * What cuts off the positioned elements inside it: the window, for a fixed box that does not scroll, or a box that hides its overflow.
 * @typedef {'window' | Element | null} Clip
 */

/** Reports whether a positioned element lies where no scrolling shows it. @param {Element} el @param {Clip} clip */
export function outOfReach(el, clip) {
  const box = el.getBoundingClientRect(), positioned = /** @type {HTMLElement} */ (el);
  if (box.width === 0 && box.height === 0) return positioned.offsetWidth > 0; // It is scaled to nothing.
  if (clip === 'window') return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight && box.height > 0;
  if (clip && box.width > 100) {
    // A drawer waits beside its box. Scripts scroll such boxes too, but then to rows, or to cells that are all alike.
    const edge = clip.getBoundingClientRect();
    if ((box.left >= edge.right || box.right <= edge.left) && !repeatedShape(el)) return true;
  }
  return box.right + scrollX <= 0 && (positioned.offsetLeft < 0 || getComputedStyle(el).transform !== 'none') || box.bottom + scrollY <= 0 && positioned.offsetTop < 0;
}

/** Reports whether a positioned element holds announcements that only a screen reader gets. @param {Element} el @param {CSSStyleDeclaration} style */
export const onlyAnnounces = (el, style) => el.matches('[aria-live], [role=status], [role=alert], [role=log]') &&
  (el.clientWidth <= 1 || el.clientHeight <= 1) && (style.overflowY !== 'visible' || style.clipPath !== 'none');

/** Reports whether a link is only a place for a script to put the keyboard. @param {Element} link */
export const onlyHoldsFocus = link => link.getAttribute('tabindex') === '-1' && !link.firstElementChild && !link.textContent?.trim() &&
  link.getBoundingClientRect().width <= 1;

/** Reports whether a field only keeps the value of a widget that is drawn in its place. @param {Element} field */
export const onlyHoldsValue = field => field.matches('[tabindex="-1"]:is([type=text], :not([type]))') && field.getBoundingClientRect().width <= 1;
