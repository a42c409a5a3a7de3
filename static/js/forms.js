// What every page's forms need beyond htmx: drop zones, dialogs, copying and local times.

import "./check.js";
import "./redraw.js";
import "./refusals.js";
import "./view.js";
import { on } from "./events.js";
import { predict } from "./predict.js";

on("change", ".drop input", (input) => input.closest("form")?.requestSubmit());
// Choosing the same file again, after mending it, must count as a change.
on("click", ".drop input", (input) => Object.assign(input, { value: "" }));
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
  if (source instanceof HTMLInputElement) source.select();
  else getSelection()?.selectAllChildren(source);
  const text = source instanceof HTMLInputElement ? source.value : source.textContent;
  button.textContent = (await copy(text)) ? "Copied" : "Selected";
});

/**
 * Copies text that is selected, and reports whether the browser allowed it.
 * @param {string} text
 */
async function copy(text) {
  // Without https there is no navigator.clipboard, but the older command works.
  if (!navigator.clipboard) return document.execCommand("copy");
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

document.addEventListener("htmx:after:swap", localiseTimes);

function localiseTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
}
localiseTimes();
