// What the data check needs beyond its redraw: its address, its menus, its question and the Enter key.

import { isRefusal } from "./connection.js";
import { on, onRequest } from "./events.js";

// The address keeps the choices that the server does not store, for a reload and for the Back button.
on("change", "#check", (form) => {
  const entries = [...new FormData(/** @type {HTMLFormElement} */ (form))];
  const query = new URLSearchParams(/** @type {string[][]} */ (entries));
  const stored = form.querySelectorAll('[data-reading] [name], [name^="type:"]');
  for (const field of stored) {
    query.delete(field.getAttribute("name") ?? "");
  }
  history.replaceState(history.state, "", `?${query}`);
});

// A morph rewrites a menu's options in place, so the one that the user picked may have become another.
onRequest("after:swap", "#check-fields", ({ sourceElement, response }) => {
  if (isRefusal(response)) {
    return;
  }
  for (const option of sourceElement.querySelectorAll("option")) {
    if (option.defaultSelected && !option.selected) {
      option.selected = true;
    }
  }
});

// An answer to the question about the target is a choice of its type, which the server stores like any other.
on("click", "[data-target-type]", (button) => {
  const menu = /** @type {HTMLSelectElement} */ (document.querySelector(".columns .target select"));
  menu.value = button.dataset.targetType ?? "";
  menu.dispatchEvent(new Event("change", { bubbles: true }));
  document.getElementById("fit")?.focus(); // The redraw takes the question away.
});

/**
 * Gives Enter in some fields its own meaning. Otherwise it presses the form's first button, which is Fit.
 * @param {string} fields
 * @param {(field: HTMLElement) => void} act
 */
function onEnter(fields, act) {
  // It is keypress, not keydown, whose default action submits a form.
  on("keypress", fields, (field, event) => {
    if (/** @type {KeyboardEvent} */ (event).key !== "Enter") {
      return;
    }
    event.preventDefault();
    act(field);
  });
}

onEnter("#comparing input", () => document.getElementById("compare")?.click());
onEnter("#check [data-reading] input", (field) => field.dispatchEvent(new Event("reread", { bubbles: true })));
