// What every page's forms need beyond htmx: drop zones, dialogs, copying and local times.

import "./check.js";
import "./redraw.js";
import "./refusals.js";
import "./view.js";
import { on } from "./events.js";
import { predict } from "./predict.js";

on("change", ".drop input", (input) => input.closest("form")?.requestSubmit());
// Choosing the same file again, after correcting it, must count as a change.
on("click", ".drop input", (input) => {
  /** @type {HTMLInputElement} */ (input).value = "";
});
on("dragenter", ".drop", (zone) => zone.classList.add("over"));
on("dragleave", ".drop", (zone) => zone.classList.remove("over"));
on("drop", ".drop", (zone) => zone.classList.remove("over"));
on("submit", "#predict", (form, event) => {
  event.preventDefault();
  predict(/** @type {HTMLFormElement} */ (form));
});

on("click", "[data-opens]", (button) => {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById(button.dataset.opens ?? ""));
  dialog.firstElementChild?.dispatchEvent(new Event("opened"));
  dialog.showModal();
});

on("click", "[data-print]", () => print());
on("click", "[data-copy]", async (button) => {
  const source = /** @type {HTMLElement} */ (button.previousElementSibling);
  const text = selectText(source);
  const copied = await copy(text);
  button.textContent = copied ? "Copied" : "Selected";
});

/**
 * Selects the text of a field or of any other element, and returns it.
 * @param {HTMLElement} element
 */
function selectText(element) {
  if (element instanceof HTMLInputElement) {
    element.select();
    return element.value;
  }
  getSelection()?.selectAllChildren(element);
  return element.textContent;
}

/**
 * Copies text that is selected, and reports whether the browser allowed it.
 * @param {string} text
 */
async function copy(text) {
  // Without https there is no navigator.clipboard, but the older command works.
  if (!navigator.clipboard) {
    return document.execCommand("copy");
  }
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

function localiseTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
}

document.addEventListener("htmx:after:swap", localiseTimes);
localiseTimes();
