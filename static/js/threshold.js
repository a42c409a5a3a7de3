// Moves a classifier's threshold, by its slider or on its ROC curve. The server wrote what each position comes to.

import { on } from "./events.js";
import { nearestThreshold } from "./plots/classes.js";

/** @typedef {{threshold: string, sentence: string, counts: number[]}} Stop */

const SLIDER = "#threshold-slider";
const CURVE = '[data-plot="roc"]';
/** The links that lead to this view on paper or in a file, and to the Predict tab. */
const LINKS = "a#print, a#save, a#back, a#use-threshold";

function findSlider() {
  return /** @type {HTMLInputElement} */ (document.querySelector(SLIDER));
}

/** @returns {Stop} */
function chosenStop() {
  const stops = JSON.parse(document.getElementById("threshold-stops")?.textContent ?? "[]");
  return stops[findSlider().valueAsNumber];
}

function showStop() {
  const { threshold, sentence, counts } = chosenStop();
  findSlider().ariaValueText = threshold;
  document.querySelector("[data-threshold]")?.replaceChildren(threshold);
  document.getElementById("threshold-sentence")?.replaceChildren(sentence);
  for (const [i, cell] of document.querySelectorAll("#threshold-counts [data-count]").entries()) {
    cell.textContent = String(counts[i]);
  }
  for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll(LINKS))) {
    link.href = withThreshold(link.href, threshold);
  }
}

/**
 * @param {string} address
 * @param {string} threshold
 */
function withThreshold(address, threshold) {
  const url = new URL(address);
  url.searchParams.set("event", findSlider().dataset.event ?? "");
  url.searchParams.set("threshold", threshold);
  return url.href;
}

/** Browsers limit how often the address may change, so it waits for the end of a drag. A saved file keeps its address. */
function keepInAddress() {
  if (location.protocol.startsWith("http")) {
    history.replaceState(history.state, "", withThreshold(location.href, chosenStop().threshold));
  }
}

/**
 * @param {(figure: HTMLElement) => unknown} dataOf
 * @param {(figure: HTMLElement) => void} redraw
 */
export function followThreshold(dataOf, redraw) {
  const findFigure = () => /** @type {HTMLElement} */ (document.querySelector(CURVE));
  const update = () => {
    showStop();
    findFigure().dataset.index = findSlider().value;
    redraw(findFigure());
  };
  /** @type {(canvas: HTMLElement, event: Event) => void} */
  const moveToPointer = (canvas, event) => {
    const fit = /** @type {never} */ (dataOf(findFigure()));
    findSlider().valueAsNumber = nearestThreshold(fit, /** @type {never} */ (canvas.firstElementChild), event);
    update();
  };

  on("input", SLIDER, update);
  on("change", SLIDER, keepInAddress);
  // Each move replaces the plot, so it is the canvas around it that holds the pointer.
  on("pointerdown", `${CURVE} .canvas`, (canvas, event) => {
    const { pointerId, button } = /** @type {PointerEvent} */ (event);
    if (button === 0) {
      canvas.setPointerCapture(pointerId);
      moveToPointer(canvas, event);
    }
  });
  on("pointermove", `${CURVE} .canvas`, (canvas, event) => {
    if (canvas.hasPointerCapture(/** @type {PointerEvent} */ (event).pointerId)) {
      moveToPointer(canvas, event);
    }
  });
  on("lostpointercapture", `${CURVE} .canvas`, keepInAddress);
}
