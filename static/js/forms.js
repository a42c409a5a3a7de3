// What forms need beyond htmx: drop zones, the data check, dialogs, copying and local times.

import { predict } from "./predict.js";

/**
 * Handles an event on whatever matches a selector, now or after a swap.
 * @param {string} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: Event) => void} handle
 */
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element instanceof HTMLElement) handle(element, event);
  });
}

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

on("change", "[data-reread] select, [data-reread] [data-reading] input", (field) => {
  field.closest("[data-reread]")?.dispatchEvent(new Event("reread"));
});

// The browser sends no click if the form was redrawn between the press and the release.
/** @type {HTMLElement | undefined} */
let pressed;
on("pointerdown", "#check button", (button) => {
  pressed = button;
});
on("pointerup", "#check button", (button) => {
  if (pressed?.isConnected === false && pressed.textContent === button.textContent) button.click();
  pressed = undefined;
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
  // Without https there is no clipboard, and the text is left selected.
  await navigator.clipboard?.writeText(source instanceof HTMLInputElement ? source.value : source.textContent);
  button.textContent = navigator.clipboard ? "Copied" : "Selected";
});

on("htmx:before:request", "form", (form) => form.querySelector(".error")?.replaceChildren());
on("htmx:error", "form", (form, event) => {
  const { error } = /** @type {CustomEvent<{error?: Error}>} */ (event).detail;
  if (error?.name !== "AbortError")
    form.querySelector(".error")?.replaceChildren("The server did not answer. Try again.");
});

/** @type {string[]} */
let unfolded = [];
document.addEventListener("htmx:before:swap", () => {
  unfolded = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
});
document.addEventListener("htmx:after:swap", () => {
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  localiseTimes();
});

function localiseTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
}
localiseTimes();
