// Puts every failure of a request into its form, as a sentence.

import { onRequest } from "./events.js";
import { refusalSentence } from "./sentence.js";

const MEGABYTE = 1 << 20;

/**
 * @param {Element} form
 * @param {string} sentence
 */
function say(form, sentence) {
  form.querySelector(".error")?.replaceChildren(sentence);
}

/**
 * Says what is too large to send, if anything is.
 * @param {HTMLFormElement} form
 */
function oversize(form) {
  const files = [...form.querySelectorAll("input")].flatMap((input) => [...(input.files ?? [])]);
  const fileLimit = Number(document.body.dataset.maxFileBytes);
  if (files.reduce((bytes, file) => bytes + file.size, 0) > fileLimit) {
    return `${files.length > 1 ? "Together, the files are" : "The file is"} larger than ${fileLimit / MEGABYTE} MB.`;
  }
  const pasted = form.querySelector("textarea");
  const textLimit = Number(pasted?.dataset.maxBytes);
  if (pasted && new Blob([pasted.value]).size > textLimit) {
    return `The pasted text is larger than ${textLimit / MEGABYTE} MB; save it as a file, and choose that.`;
  }
  return "";
}

/** @param {SubmitEvent} event */
function refuseOversize(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const problem = oversize(form);
  if (!problem) return;
  event.preventDefault();
  event.stopPropagation();
  say(form, problem);
}

// It captures, so that it comes before whatever would send the form.
document.addEventListener("submit", refuseOversize, { capture: true });

// A redraw clears its messages when it has succeeded, so that nothing moves while it is under way.
onRequest("before:request", ":not([data-redraw])", ({ sourceElement }) => {
  sourceElement.querySelector(".error")?.replaceChildren();
});

// The lab's own refusals name their place. Any other would replace the form.
onRequest("after:request", "*", (exchange) => {
  if (exchange.response.status < 400 || exchange.hx.retarget) return;
  const line = document.createElement("p");
  line.textContent = refusalSentence({ ...exchange.response, text: exchange.text });
  exchange.text = line.innerHTML;
  exchange.hx.retarget = "find .error";
  exchange.hx.reswap = "innerHTML";
});

onRequest("error", "*", ({ sourceElement }) => say(sourceElement, "The server did not answer. Try again."));
