// Listens for events on elements that a swap may add later.

/**
 * What htmx tells of a request, in the detail of its events.
 * @typedef {object} Exchange
 * @property {HTMLElement} sourceElement
 * @property {HTMLElement} target
 * @property {(address: string, request: RequestInit) => Promise<Response>} fetch
 * @property {{status: number, headers: Headers}} response
 * @property {{retarget?: string, reswap?: string}} hx the response's HX- headers
 * @property {string} text
 */

/**
 * Returns the element that matches a selector and holds an event's target, or null.
 * @param {Event} event
 * @param {string} selector
 */
export function closestTo({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * Handles an event on whatever matches a selector, now or after a swap.
 * @param {string} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: Event) => void} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = closestTo(event, selector);
    if (element instanceof HTMLElement) {
      handle(element, event);
    }
  });
}

/**
 * Handles a stage of each request that is made by an element that itself matches a selector.
 * @param {string} stage such as before:request
 * @param {string} selector
 * @param {(exchange: Exchange) => void} handle
 */
export function onRequest(stage, selector, handle) {
  document.addEventListener(`htmx:${stage}`, (event) => {
    const exchange = /** @type {CustomEvent<{ctx?: Exchange}>} */ (event).detail.ctx;
    if (exchange?.sourceElement.matches(selector)) {
      handle(exchange);
    }
  });
}
