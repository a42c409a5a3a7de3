// Keeps the slice that the user chose in the address, and in the links that lead to other views of the result.
// They change with the controls, not with the server's answer.

import { on } from "./events.js";

const SLICE_FIELDS = ["x", "y", "off"];

/**
 * @param {string} address
 * @param {FormData} controls
 */
function withSlice(address, controls) {
  const url = new URL(address);
  const slice = [...controls].filter(([name]) => SLICE_FIELDS.includes(name));
  const rest = [...url.searchParams].filter(([name]) => !SLICE_FIELDS.includes(name));
  url.search = String(new URLSearchParams(/** @type {string[][]} */ ([...slice, ...rest])));
  return url.pathname + url.search + url.hash;
}

on("change", "form.controls[data-redraw]", (form) => {
  const controls = new FormData(/** @type {HTMLFormElement} */ (form));
  history.replaceState(history.state, "", withSlice(location.href, controls));
  const links = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[data-keeps-slice]"));
  for (const link of links) {
    link.href = withSlice(link.href, controls);
  }
});
