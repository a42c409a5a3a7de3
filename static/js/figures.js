// Draws every figure of a page from the JSON beside it, and highlights a hovered unit in all of them.
//
// A figure names its plot in data-plot, and the element that holds its JSON in data-source. A plot is a function in
// plots/ from that JSON and a width to a Drawing (see types.js), and a new one joins PLOTS. Plots are made of the parts
// in plot.js, scales.js, colours.js, labels.js and svg.js.

import { darkMode } from "./colours.js";
import { closestTo, on } from "./events.js";
import { show } from "./figure.js";
import { sliderOf } from "./player.js";
import { answers, residuals } from "./plots/answers.js";
import { costs, radial } from "./plots/audit.js";
import { calibration, roc } from "./plots/classes.js";
import { frontier, overlay } from "./plots/comparison.js";
import { confusion } from "./plots/confusion.js";
import { curve } from "./plots/curve.js";
import { places } from "./plots/gap-map.js";
import { growth } from "./plots/growth.js";
import { ladder, overview, verdicts } from "./plots/layer.js";
import { lines } from "./plots/lines.js";
import { regions, territory } from "./plots/maps.js";
import { path } from "./plots/path.js";
import { profile } from "./plots/profile.js";
import { relevance } from "./plots/relevance.js";
import { narrate, stage, timeline } from "./plots/replay.js";
import { residualsByGroup, residualsByTime } from "./plots/residuals.js";
import { race, stability, trials } from "./plots/study.js";
import { surface } from "./plots/surface.js";
import { tree } from "./plots/tree.js";
import { usage } from "./plots/usage.js";
import { followThreshold } from "./threshold.js";

/** @type {Record<string, (data: never, width: number, index: number) => import("./types.js").Drawing>} */
const PLOTS = {
  answers,
  calibration,
  confusion,
  costs,
  curve,
  frontier,
  growth,
  ladder,
  lines,
  overlay,
  overview,
  path,
  places,
  profile,
  race,
  radial,
  regions,
  relevance,
  residuals,
  residualsByGroup,
  residualsByTime,
  roc,
  stability,
  stage,
  surface,
  territory,
  timeline,
  tree,
  trials,
  usage,
  verdicts,
};

/** A figure of no more pixels than this is hidden, or has no room for a plot. */
const TOO_NARROW = 100;

/** @type {WeakMap<Element, {text: string, data: unknown}>} */
const parsed = new WeakMap();
/** @type {WeakMap<Element, {width: number, data: unknown}>} */
const drawn = new WeakMap();

/**
 * Returns a figure's data, or null. It is parsed again only after a live update has changed its text.
 * @param {HTMLElement} figure
 */
function dataOf(figure) {
  const source = document.getElementById(figure.dataset.source ?? "");
  if (!source) {
    return null;
  }
  const text = source.textContent;
  let entry = parsed.get(source);
  if (entry?.text !== text) {
    entry = { text, data: JSON.parse(text) };
    parsed.set(source, entry);
  }
  return entry.data;
}

/**
 * @param {HTMLElement} figure
 * @param {number} width
 */
function drawFigure(figure, width) {
  const data = /** @type {never} */ (dataOf(figure)); // Each plot states the type of its own data.
  const player = figure.closest("[data-player]");
  const index = Number(player ? sliderOf(player).value : figure.dataset.index);
  player?.querySelector(".narration")?.replaceChildren(narrate(data, index));
  const draw = PLOTS[figure.dataset.plot ?? ""];
  return draw(data, width, index);
}

/** @param {(figure: HTMLElement) => boolean} isWanted */
function drawFigures(isWanted) {
  const all = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-plot]"));
  const figures = [...all].filter((figure) => isWanted(figure) && figure.clientWidth > TOO_NARROW && dataOf(figure));
  for (const figure of figures) {
    drawn.set(figure, { width: figure.clientWidth, data: dataOf(figure) });
  }
  show(figures, drawFigure);
}

/** @param {HTMLElement} figure */
function isOutdated(figure) {
  const last = drawn.get(figure);
  return last?.width !== figure.clientWidth || last.data !== dataOf(figure);
}

/** @param {Event} event */
function highlightUnit(event) {
  for (const element of document.querySelectorAll(".lit")) {
    element.classList.remove("lit");
  }
  const number = closestTo(event, "[data-unit]")?.getAttribute("data-unit");
  if (!number) {
    return;
  }
  for (const element of document.querySelectorAll(`[data-unit="${number}"]`)) {
    element.classList.add("lit");
  }
}

/** A saved page has all its tabs one below another, so it is scrolled to the view that was shared. */
function scrollToSharedView() {
  const { tab, chosen } = document.body.dataset;
  const card = document.getElementById(`unit-${chosen}`);
  const laterTab = tab && tab !== "fit" ? document.getElementById(tab) : null;
  const view = card ?? laterTab ?? document.querySelector(".chosen");
  view?.scrollIntoView();
}

drawFigures(isOutdated);
addEventListener("resize", () => drawFigures(isOutdated));
document.addEventListener("htmx:after:swap", () => drawFigures(isOutdated));
on("input", "[data-scrub]", () => drawFigures((figure) => figure.closest("[data-player]") !== null));
followThreshold(dataOf, (moved) => drawFigures((figure) => figure === moved));
darkMode.addEventListener("change", () => drawFigures(() => true));
document.addEventListener("pointerover", highlightUnit);
document.addEventListener("focusin", highlightUnit);
scrollToSharedView();
