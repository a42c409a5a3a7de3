// Some curves over one axis. In the explorer several redraw at each move of a slider, so this uses d3
// alone, which is quicker than Plot.

import { blank, classColour, colour, text } from "../theme.js";

const HEIGHT = 280;
const MARGIN = { top: 18, right: 14, bottom: 38, left: 58 };

/** @type {Record<string, {ink: string, width: number, dashes?: string}>} */
const STYLES = {
  sigmoid: { ink: "sigmoid", width: 2.6 },
  gaussian: { ink: "gaussian", width: 2.6 },
  over: { ink: "gaussian", width: 2.6, dashes: "4 4" },
  part: { ink: "gaussian", width: 1.5 },
  area: { ink: "data", width: 0 },
  target: { ink: "ink", width: 5 },
  pair: { ink: "muted", width: 1.5, dashes: "4 4" },
  other: { ink: "", width: 1.6 },
};

/**
 * @param {import("../types.js").Lines} lines
 * @param {number} width
 * @returns {import("../types.js").Drawing}
 */
export function lines({ x: along, x_label, y_label, series, marks = [], beyond }, width) {
  const others = series.filter(({ style }) => style === "other");
  /** @param {(typeof series)[0]} curve */
  const ink = (curve) =>
    curve.style === "other" ? classColour(others.indexOf(curve)) : colour(STYLES[curve.style].ink);
  const [low = 0, high = 1] = d3.extent([...series.flatMap((curve) => curve.y), ...(marks.length ? [] : [0])]);
  const [right, bottom, muted] = [width - MARGIN.right, HEIGHT - MARGIN.bottom, colour("muted")];
  const x = d3.scaleLinear([along[0], along[along.length - 1]], [MARGIN.left, right]);
  const y = d3.scaleLinear([low, high], [bottom, MARGIN.top]);
  const svg = blank(width, HEIGHT);
  const canvas = /** @type {SVGSVGElement} */ (svg.node());
  /** @param {string | null} outline */
  const path = (outline) => svg.append("path").attr("d", outline).attr("fill", "none");

  const format = high - low < 1e-3 || high > 1e5 ? d3.format(".1~e") : y.tickFormat(5);
  path(
    y
      .ticks(5)
      .map((tick) => `M${MARGIN.left},${y(tick)}H${right}`)
      .join(""),
  )
    .attr("stroke", muted)
    .attr("stroke-opacity", 0.15);
  for (const tick of y.ticks(5)) text(canvas, tick ? format(tick) : "0", MARGIN.left - 5, y(tick), "end", muted);
  for (const tick of x.ticks(width / 80))
    text(canvas, x.tickFormat(width / 80)(tick), x(tick), bottom + 11, "middle", muted);
  text(canvas, x_label, (MARGIN.left + right) / 2, HEIGHT - 8, "middle", muted);
  text(canvas, y_label, -bottom / 2, 7, "middle", muted).attr("transform", "rotate(-90)");
  if (beyond && x(beyond.x) < right) {
    path(`M${x(beyond.x)},4H${right}V${bottom}H${x(beyond.x)}Z`)
      .attr("fill", muted)
      .attr("fill-opacity", 0.09);
    text(canvas, beyond.label, right - 6, 34, "end", muted);
  }

  for (const curve of series) {
    /** @type {[number, number][]} */
    const points = curve.y.map((value, i) => [x(along[i]), y(value)]);
    if (curve.style === "area") {
      path(d3.area().y0(y(0))(points))
        .attr("fill", ink(curve))
        .attr("fill-opacity", 0.3);
      continue;
    }
    path(d3.line()(points))
      .attr("stroke", ink(curve))
      .attr("stroke-width", STYLES[curve.style].width)
      .attr("stroke-dasharray", STYLES[curve.style].dashes ?? null);
  }
  for (const mark of marks) {
    svg.append("circle").attr("cx", x(mark.x)).attr("cy", y(mark.y)).attr("r", 3.5).attr("fill", colour("ink"));
    text(canvas, mark.label, Math.min(x(mark.x) + 7, right - 30), y(mark.y) - 9)
      .attr("stroke", colour("panel"))
      .attr("stroke-width", 3)
      .attr("paint-order", "stroke");
  }

  const named = series[0].style === "part" ? [{ ...series[0], label: "each Gaussian" }] : series;
  return {
    svg: canvas,
    legend: named.map((curve) => ({ label: curve.label, colour: ink(curve) })),
    table: () =>
      along.map((value, i) => ({
        [x_label]: value,
        ...Object.fromEntries(series.map((curve) => [curve.label, curve.y[i]])),
      })),
  };
}
