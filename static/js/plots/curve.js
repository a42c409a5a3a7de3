// The model along one input: data, fit, unit curves and region bands.

import {
  axisMargin,
  badge,
  classColour,
  classLegend,
  colour,
  custom,
  labelled,
  ofUnit,
  plot,
  scale,
  unitColour,
  userValue,
} from "../theme.js";

/** @import {Slice} from "../types.js" */

/**
 * The stretches over which a label stays the same.
 * @param {number[]} labels
 * @param {number[]} x
 */
function stretches(labels, x) {
  const starts = d3.range(labels.length).filter((i) => labels[i] !== labels[i - 1]);
  return starts.map((start, i) => ({ label: labels[start], from: x[start], to: x[starts[i + 1] ?? x.length - 1] }));
}

/**
 * @param {Slice} slice
 * @param {number} width
 * @returns {import("../types.js").Drawing}
 */
export function curve(slice, width) {
  const { target, answers, lower, upper, points } = slice;
  const x = d3.quantize(d3.interpolateNumber(slice.x.low, slice.x.high), slice.size);
  const drawn = slice.units.filter((unit) => unit.curve && !unit.off);
  const values = target.levels ? [-0.12, 1] : [target.low, target.high, ...answers[0]];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const bands = stretches(slice.regions, x);
  /** @param {{from: number, to: number}} stretch */
  const roomy = ({ from, to }) => ((to - from) / (slice.x.high - slice.x.low)) * width > 26;
  const shared = { width, marginLeft: 6 + axisMargin({ ...target, type: "number", low, high }) };
  const shading = () =>
    Plot.rect(bands, { x1: "from", x2: "to", fill: colour("wash"), fillOpacity: (_, i) => (i % 2 ? 0 : 0.7) });
  const fit = plot({
    ...shared,
    height: width > 600 ? 300 : 230,
    marginBottom: 4,
    x: { ...scale(slice.x, width), axis: null },
    y: { ...labelled(target.levels ? "probability" : target.label), domain: [low, high], insetTop: 24, insetBottom: 8 },
    marks: [
      shading(),
      Plot.text(bands.filter(roomy), {
        x: (band) => (band.from + band.to) / 2,
        frameAnchor: "top",
        dy: 5,
        fontWeight: 650,
        text: (band) => slice.leaves[band.label].name,
      }),
      lower && Plot.areaY(x, { x, y1: lower, y2: upper, fill: colour("data"), fillOpacity: 0.13, clip: true }),
      points && dots(slice, points),
      answers.map((y, i) =>
        Plot.line(x, { x, y, stroke: target.levels ? classColour(i) : colour("ink"), strokeWidth: 2.2 }),
      ),
    ],
  });
  const strip = 147;
  const parts = plot({
    ...shared,
    height: strip + 49,
    marginTop: 4,
    x: scale(slice.x, width),
    y: { ...labelled(target.levels ? "activation" : "each unit adds"), ticks: 3, insetTop: 8, insetBottom: 30 },
    marks: [
      shading(),
      Plot.ruleY([0], { strokeOpacity: 0.4 }),
      drawn.map((unit) =>
        Plot.line(x, { x, y: unit.curve, stroke: unitColour(unit), strokeWidth: 2, render: ofUnit(() => unit.number) }),
      ),
      custom((group, toX) => {
        for (const stretch of stretches(slice.territory, x).filter(({ label }) => label > 0)) {
          const unit = slice.units[stretch.label - 1];
          d3.select(group)
            .append("path")
            .attr("d", `M${toX(stretch.from) + 1},${strip}H${toX(stretch.to) - 1}`)
            .attr("stroke", unitColour(unit))
            .attr("stroke-width", 4)
            .attr("data-unit", unit.number);
          if (roomy(stretch)) badge(group, unit, toX((stretch.from + stretch.to) / 2), strip);
        }
      }),
    ],
  });
  const svg = stack(fit, parts);
  const legend = target.levels
    ? classLegend(target)
    : [{ label: lower ? "fit, with 90% interval" : "fit", colour: colour("ink") }];
  const table = () =>
    x.map((value, i) => ({
      [slice.x.label]: userValue(slice.x, value),
      ...Object.fromEntries(
        answers.map((series, c) => [target.levels ? `p_${target.levels[c]}` : "prediction", series[i]]),
      ),
      ...(lower && { lower: lower[i], upper: upper?.[i] }),
      region: slice.leaves[slice.regions[i]].name,
      ...Object.fromEntries(drawn.map((unit) => [`unit ${unit.number}`, unit.curve?.[i]])),
    }));
  return { svg, legend, table };
}

/**
 * Moves one plot into another, below it, so that they download as one.
 * @param {Element} above
 * @param {Element} below
 */
function stack(above, below) {
  const [top, rest] = [above, below].map((svg) => Number(svg.getAttribute("height")));
  const group = d3.select(above).append("g").attr("transform", `translate(0,${top})`).node();
  group?.append(...below.querySelectorAll(":scope > g"));
  above.setAttribute("height", String(top + rest));
  above.setAttribute("viewBox", `0 0 ${above.getAttribute("width")} ${top + rest}`);
  return above;
}

/**
 * Rows as dots; for classes, in a row for each class below the curves.
 * @param {Slice} slice
 * @param {NonNullable<Slice["points"]>} points
 */
function dots({ target }, points) {
  const { levels } = target;
  if (!levels)
    return Plot.dot(points.x, { x: points.x, y: points.target, r: 2, fill: colour("data"), fillOpacity: 0.5 });
  const y = points.target.map((level) => -0.02 - (0.1 * (level + 0.5)) / levels.length);
  return Plot.dot(points.x, { x: points.x, y, r: 2, fill: points.target.map(classColour), fillOpacity: 0.6 });
}
