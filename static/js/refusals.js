// Puts every failure of a request into its form, as a sentence.

import { isRefusal } from "./connection.js";
import { onRequest } from "./events.js";
import { NO_ANSWER, refusalSentence, showError } from "./sentence.js";

const MEGABYTE = 1_048_576;

/**
 * Says that a form's files are too large to send, or returns "".
 * @param {HTMLFormElement} form
 */
function oversizeFiles(form) {
  const inputs = [...form.querySelectorAll("input")];
  const files = inputs.flatMap((input) => [...(input.files ?? [])]);
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  const limit = Number(document.body.dataset.maxFileBytes);
  if (bytes > limit) {
    const subject = files.length > 1 ? "Together, the files are" : "The file is";
    return `${subject} larger than ${limit / MEGABYTE} MB.`;
  }
  return "";
}

/**
 * Says that a form's pasted text is too large to send, or returns "".
 * @param {HTMLFormElement} form
 */
function oversizeText(form) {
  const pasted = form.querySelector("textarea");
  if (!pasted) {
    return "";
  }
  const bytes = new Blob([pasted.value]).size;
  const limit = Number(pasted.dataset.maxBytes);
  if (bytes > limit) {
    return `The pasted text is larger than ${limit / MEGABYTE} MB; save it as a file, and choose that.`;
  }
  return "";
}

/** @param {SubmitEvent} event */
function refuseOversize(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const problem = oversizeFiles(form) || oversizeText(form);
  if (!problem) {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  showError(form, problem);
}

// It captures, so that it comes before whatever would send the form.
document.addEventListener("submit", refuseOversize, { capture: true });

// A redraw clears its messages when it has succeeded, so that nothing moves while it is under way.
onRequest("before:request", ":not([data-redraw])", ({ sourceElement }) => showError(sourceElement, ""));

// The lab's own refusals name their place. Any other would replace the form.
onRequest("after:request", "*", (exchange) => {
  if (!isRefusal(exchange.response) || exchange.hx.retarget) {
    return;
  }
  const line = document.createElement("p");
  line.textContent = refusalSentence({ ...exchange.response, text: exchange.text });
  exchange.text = line.innerHTML;
  exchange.hx.retarget = "find .error";
  exchange.hx.reswap = "innerHTML";
});

onRequest("error", "*", ({ sourceElement }) => showError(sourceElement, NO_ANSWER));
