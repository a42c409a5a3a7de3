// Puts a drawing into its <figure>, with a legend and download buttons.

import { downloadButtons } from "./download.js";
import { CHARACTER_WIDTH, shortenAll } from "./labels.js";
import { colour, text } from "./theme.js";

/** @import {Drawing, Key} from "./types.js" */

/** The most characters in an entry of a legend. */
const LONGEST_KEY = 36;

/** @type {WeakMap<HTMLElement, Drawing>} */
const shown = new WeakMap();

/** @param {HTMLElement} figure */
function canvasOf(figure) {
  return /** @type {HTMLElement} */ (figure.querySelector(".canvas"));
}

/**
 * Draws some figures. All are measured first, so that the page is laid out once.
 * @param {HTMLElement[]} figures
 * @param {(figure: HTMLElement, width: number) => Drawing} draw
 */
export function show(figures, draw) {
  const widths = figures.map((figure) => canvasOf(figure).clientWidth);
  return figures.map((figure, i) => place(figure, draw(figure, widths[i])));
}

/**
 * @param {HTMLElement} figure
 * @param {Drawing} drawing
 */
function place(figure, drawing) {
  if (drawing.svg.isConnected) return drawing; // it was changed in place
  const title = figure.dataset.title ?? "";
  if (drawing.legend?.length) addLegend(drawing.svg, drawing.legend);
  // The plot is one image to a screen reader; its numbers are in the CSV.
  d3.select(drawing.svg)
    .attr("role", "img")
    .attr("aria-label", title)
    .selectAll("[aria-label]")
    .attr("aria-label", null);
  canvasOf(figure).replaceChildren(drawing.svg);
  if (!shown.has(figure)) figure.append(downloadButtons(title, () => shown.get(figure) ?? drawing));
  shown.set(figure, drawing);
  return drawing;
}

/**
 * Draws the legend inside the SVG, below the plot, so that a download has it too.
 * @param {Element} svg
 * @param {Key[]} keys
 */
function addLegend(svg, keys) {
  const width = Number(svg.getAttribute("width"));
  let x = 8;
  let y = Number(svg.getAttribute("height")) + 12;
  const labels = shortenAll(
    keys.map((key) => key.label),
    Math.min(LONGEST_KEY, (width - 24) / CHARACTER_WIDTH),
  );
  for (const [i, key] of keys.entries()) {
    const label = labels[i];
    const length = 28 + CHARACTER_WIDTH * label.length;
    if (x > 8 && x + length > width) [x, y] = [8, y + 17];
    d3.select(svg)
      .append("circle")
      .attr("cx", x)
      .attr("cy", y)
      .attr("r", 4)
      .attr("stroke", key.colour)
      .attr("fill", key.hollow ? "none" : key.colour);
    text(svg, label, x + 9, y, "start", colour("muted"));
    x += length;
  }
  d3.select(svg)
    .attr("height", y + 10)
    .attr("viewBox", `0 0 ${width} ${y + 10}`);
}
