// Keeps the slice, or the units, that the user chose in the address, and in the links that lead to other views of the result.
// They change with the controls, not with the server's answer.

import { on } from "./events.js";

/** A box that is not ticked is in no form's data, and a page's number is forgotten when the choice changes. */
const UNSENT_FIELDS = ["off", "page"];

/**
 * @param {string} address
 * @param {FormData} controls
 */
function withSlice(address, controls) {
  const url = new URL(address);
  const isChosen = (/** @type {string} */ name) =>
    name !== "tab" && (controls.has(name) || UNSENT_FIELDS.includes(name));
  const slice = [...controls].filter(([name, value]) => isChosen(name) && value !== "");
  const rest = [...url.searchParams].filter(([name]) => !isChosen(name));
  url.search = String(new URLSearchParams(/** @type {string[][]} */ ([...slice, ...rest])));
  return url.pathname + url.search + url.hash;
}

/** @param {Element} form */
function keepInAddress(form) {
  const controls = new FormData(/** @type {HTMLFormElement} */ (form));
  history.replaceState(history.state, "", withSlice(location.href, controls));
  const links = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[data-keeps-slice]"));
  for (const link of links) {
    link.href = withSlice(link.href, controls);
  }
}

on("change", "form.controls[data-redraw], #unit-filter", keepInAddress);
on("input", "#unit-filter", keepInAddress);
