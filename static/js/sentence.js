// Words a refusal, whether it is the lab's own sentence, a problem in the API's JSON, or a proxy's page.

import { STATUS } from "./connection.js";

export const NO_ANSWER = "The server did not answer. Try again.";

const BY_STATUS = new Map([
  [STATUS.contentTooLarge, "The request is larger than the server, or a proxy in front of it, accepts."],
  [STATUS.tooManyRequests, "The server is busy. Try again in a moment."],
]);

/**
 * Puts a sentence into a form's line for errors. An empty one clears the line.
 * @param {Element} form
 * @param {string} sentence
 */
export function showError(form, sentence) {
  const line = form.querySelector(".error");
  if (line) {
    line.textContent = sentence;
  }
}

/** @param {{status: number, headers: Headers, text: string}} answer */
export function refusalSentence({ status, headers, text }) {
  if (headers.has("HX-Retarget")) {
    return new DOMParser().parseFromString(text, "text/html").body.textContent;
  }
  if (headers.get("Content-Type")?.includes("problem+json")) {
    return problemSentence(JSON.parse(text));
  }
  return BY_STATUS.get(status) ?? `The server could not answer (status ${status}). Try again.`;
}

/** @param {{detail: string, errors?: {location: string}[]}} problem */
function problemSentence({ detail, errors }) {
  // A field that is outside the API's schema comes with a validator's words, so only its name is used.
  const field = errors?.[0].location.split(".").at(-1);
  if (field) {
    return `The value given for “${field}” is outside its limits.`;
  }
  return `${detail[0].toUpperCase()}${detail.slice(1)}.`;
}
