// Draws every figure of a page from the JSON beside it, and lights a hovered unit in all of them.

import { show } from "./figure.js";
import { sliderOf } from "./player.js";
import { answers, residuals } from "./plots/answers.js";
import { costs, radial } from "./plots/audit.js";
import { frontier, overlay } from "./plots/comparison.js";
import { confusion } from "./plots/confusion.js";
import { curve } from "./plots/curve.js";
import { places } from "./plots/gap-map.js";
import { growth } from "./plots/growth.js";
import { lines } from "./plots/lines.js";
import { regions, territory } from "./plots/maps.js";
import { path } from "./plots/path.js";
import { profile } from "./plots/profile.js";
import { relevance } from "./plots/relevance.js";
import { narrate, stage, timeline } from "./plots/replay.js";
import { race, stability, trials } from "./plots/study.js";
import { surface } from "./plots/surface.js";
import { tree } from "./plots/tree.js";
import { usage } from "./plots/usage.js";
import { darkMode } from "./theme.js";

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
  costs,
  radial,
  places,
  race,
  stability,
  trials,
  frontier,
  overlay,
  stage,
  timeline,
  lines,
  growth,
};

/** @type {WeakMap<Element, {text: string, data: never}>} */
const parsed = new WeakMap();
/** @type {WeakMap<Element, {width: number, data: never}>} */
const drawn = new WeakMap();

/** @param {HTMLElement} figure */
function dataOf(figure) {
  const source = document.getElementById(figure.dataset.source ?? "");
  if (!source) return /** @type {never} */ (null);
  const text = source.textContent; // a live update changes it in place
  if (parsed.get(source)?.text !== text) parsed.set(source, { text, data: /** @type {never} */ (JSON.parse(text)) });
  return /** @type {never} */ (parsed.get(source)?.data);
}

/** @param {(figure: HTMLElement) => boolean} stale */
function drawAll(stale) {
  const all = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-plot]"));
  const figures = [...all].filter((figure) => stale(figure) && figure.clientWidth > 100 && dataOf(figure));
  for (const figure of figures) drawn.set(figure, { width: figure.clientWidth, data: dataOf(figure) });
  show(figures, (figure, width) => {
    const player = figure.closest("[data-player]");
    const index = Number(player ? sliderOf(player).value : figure.dataset.index);
    player?.querySelector(".narration")?.replaceChildren(narrate(dataOf(figure), index));
    return PLOTS[figure.dataset.plot ?? ""](dataOf(figure), width, index);
  });
}

/** @param {HTMLElement} figure */
function outdated(figure) {
  const last = drawn.get(figure);
  return last?.width !== figure.clientWidth || last.data !== dataOf(figure);
}

/** @param {Event} event */
function light(event) {
  const number = event.target instanceof Element && event.target.closest("[data-unit]")?.getAttribute("data-unit");
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  for (const element of document.querySelectorAll(`[data-unit="${number}"]`)) element.classList.add("lit");
}

drawAll(outdated);
addEventListener("resize", () => drawAll(outdated));
document.addEventListener("htmx:after:swap", () => drawAll(outdated));
document.addEventListener("input", ({ target }) => {
  if (target instanceof Element && target.matches("[data-scrub]"))
    drawAll((figure) => Boolean(figure.closest("[data-player]")));
});
darkMode.addEventListener("change", () => drawAll(() => true));
document.addEventListener("pointerover", light);
document.addEventListener("focusin", light);

// A saved page has all its tabs one below another; open it at the view that was shared.
const { tab, chosen } = document.body.dataset;
const place = document.getElementById(`unit-${chosen}`) ?? (tab && tab !== "fit" ? document.getElementById(tab) : null);
(place ?? document.querySelector(".chosen"))?.scrollIntoView();
