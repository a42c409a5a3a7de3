// Draws every figure of a page from the JSON beside it, and lights a hovered unit in all of them.

import { show } from "./figure.js";
import { answers, residuals } from "./plots/answers.js";
import { confusion } from "./plots/confusion.js";
import { curve } from "./plots/curve.js";
import { regions, territory } from "./plots/maps.js";
import { path } from "./plots/path.js";
import { profile } from "./plots/profile.js";
import { relevance } from "./plots/relevance.js";
import { surface } from "./plots/surface.js";
import { tree } from "./plots/tree.js";
import { usage } from "./plots/usage.js";
import { followProgress } from "./progress.js";

/** @type {Record<string, (data: never, width: number, index: number) => import("./types.js").Drawing>} */
const PLOTS = {
  answers,
  residuals,
  confusion,
  curve,
  regions,
  territory,
  path,
  profile,
  relevance,
  surface,
  tree,
  usage,
};

/** @type {WeakMap<Element, never>} */
const parsed = new WeakMap();
/** @type {WeakMap<Element, number>} */
const widths = new WeakMap();

/** @param {HTMLElement} figure */
function draw(figure) {
  const source = document.getElementById(figure.dataset.source ?? "");
  if (!source) return;
  const data = parsed.get(source) ?? /** @type {never} */ (JSON.parse(source.textContent));
  parsed.set(source, data);
  widths.set(figure, figure.clientWidth);
  show(figure, (width) => PLOTS[figure.dataset.plot ?? ""](data, width, Number(figure.dataset.index)));
}

/** @param {(figure: HTMLElement) => boolean} stale */
function drawAll(stale) {
  const figures = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-plot]"));
  for (const figure of [...figures].filter(stale)) draw(figure);
}

/** @param {HTMLElement} figure */
const resized = (figure) => widths.get(figure) !== figure.clientWidth;

/** @param {Event} event */
function light(event) {
  const number = event.target instanceof Element && event.target.closest("[data-unit]")?.getAttribute("data-unit");
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  for (const element of document.querySelectorAll(`[data-unit="${number}"]`)) element.classList.add("lit");
}

drawAll(resized);
addEventListener("resize", () => drawAll(resized));
document.addEventListener("htmx:after:swap", () => drawAll(resized));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(() => true));
document.addEventListener("pointerover", light);
document.addEventListener("focusin", light);
followProgress();

// A saved page has all its tabs one below another; open it at the view that was shared.
const { tab, chosen } = document.body.dataset;
const place = document.getElementById(`unit-${chosen}`) ?? (tab && tab !== "fit" ? document.getElementById(tab) : null);
(place ?? document.querySelector(".chosen"))?.scrollIntoView();
