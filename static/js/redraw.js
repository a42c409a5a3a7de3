// Looks after a [data-redraw] request: one that brings part of a page in line with its controls, and is safe to repeat.
// The part is marked as stale until it is, and the request is tried until the server answers.

import { fetchUntilAnswered, isRefusal } from "./connection.js";
import { on, onRequest } from "./events.js";

const MAIN_BUTTON = 0;
const ENDS_OF_A_PRESS = ["pointerup", "pointercancel", "contextmenu", "blur"];

/** This is settled while no control is being pressed. */
let released = Promise.resolve();

// A redraw can move a control, and a browser sends no click if the press and the release land on different elements.
on("pointerdown", "a, button, summary, input[type=checkbox], label:has([type=checkbox])", (_, event) => {
  if (/** @type {PointerEvent} */ (event).button !== MAIN_BUTTON) {
    return;
  }
  released = new Promise((resolve) => {
    // The timer lets the click, which follows the release, go first.
    for (const type of ENDS_OF_A_PRESS) {
      addEventListener(type, () => setTimeout(resolve), { once: true });
    }
  });
});

/** @type {WeakMap<object, ChildNode[]>} the messages that were shown when a request began */
const earlierMessages = new WeakMap();

onRequest("before:request", "[data-redraw]", (exchange) => {
  exchange.target.classList.add("stale");
  const errorLines = [...exchange.sourceElement.querySelectorAll(".error")];
  const messages = errorLines.flatMap((line) => [...line.childNodes]);
  earlierMessages.set(exchange, messages);
  exchange.fetch = async (address, request) => {
    const { text, status, headers } = await fetchUntilAnswered(address, request.signal ?? undefined, request);
    await released;
    request.signal?.throwIfAborted(); // A later change may have made this answer out of date.
    return new Response(text, { status, headers });
  };
});

onRequest("after:swap", "[data-redraw]", (exchange) => {
  if (isRefusal(exchange.response)) {
    return;
  }
  exchange.target.classList.remove("stale");
  // A message that came later, from a press of Fit, is about the form as it stands.
  for (const message of earlierMessages.get(exchange) ?? []) {
    message.remove();
  }
});
