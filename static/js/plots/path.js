// Size against error. For the owner, a click on a size fits it.

import { colour, errorScale, labelled, plot } from "../theme.js";

const INSET = 8;

/**
 * @param {import("../types.js").Fit} fit
 * @param {number} width
 * @returns {import("../types.js").Drawing}
 */
export function path({ path: points, summary, target }, width) {
  const series = [
    { key: "train", label: "training", colour: d3.interpolateRgb(colour("muted"), colour("panel"))(0.5) },
  ];
  if (summary.metrics.test) series.push({ key: "test", label: "held out", colour: colour("data") });
  const sizes = d3.scaleLog([1, points[0].units], [0, width]);
  const ticks = [points[0].units];
  for (const { units } of points) if (sizes(Math.min(...ticks)) - sizes(units) > 32) ticks.push(units);
  /** @param {(typeof points)[number]} point */
  const title = ({ units, train, test }) =>
    `${units} units\ntraining ${d3.format(".3~g")(train)}${test === null ? "" : `\nheld out ${d3.format(".3~g")(test)}`}`;
  const svg = plot({
    width,
    height: 290,
    marginLeft: 58,
    marginTop: 26,
    inset: INSET,
    x: { ...labelled("units"), type: "log", ticks, tickFormat: "d" },
    y: target.levels
      ? { ...labelled("wrong classes"), grid: true, zero: true, tickFormat: "~%" }
      : errorScale(
          "MSE ÷ variance",
          points.flatMap((point) => [point.train, point.test ?? point.train]),
        ),
    marks: [
      Plot.ruleX([summary.units], { strokeDasharray: "3 3" }),
      Plot.text([summary.units], {
        x: Number,
        frameAnchor: "top",
        dy: -22,
        text: () => "this fit",
        fill: colour("ink"),
      }),
      series.map(({ key, colour: stroke }) =>
        Plot.line(points, { x: "units", y: key, stroke, strokeWidth: 1.5, marker: "circle" }),
      ),
      Plot.tip(
        points,
        Plot.pointerX({ x: "units", y: series.at(-1)?.key, title, fill: colour("panel"), maxRadius: 200 }),
      ),
    ],
  });
  const form = document.querySelector("form#resize");
  if (form instanceof HTMLFormElement) {
    const [across, up] = [svg.scale("x"), svg.scale("y")].map((scale) => d3.sort(scale?.range ?? []));
    /** Whether the pointer is among the sizes, and not on an axis or the legend. */
    const inFrame = (/** @type {Event} */ event) => {
      const [x, y] = d3.pointer(event, svg);
      return x >= across[0] - INSET && x <= across[1] + INSET && y >= up[0] - INSET && y <= up[1] + INSET;
    };
    svg.addEventListener("pointermove", (event) => {
      svg.style.cursor = inFrame(event) ? "pointer" : "";
    });
    svg.addEventListener("click", (event) => {
      if (!inFrame(event)) return;
      const [x] = d3.pointer(event, svg);
      const nearest = d3.least(points, (point) => Math.abs(svg.scale("x")?.apply(point.units) - x));
      form.units.value = nearest?.units;
      form.requestSubmit();
    });
  }
  return { svg, legend: series, table: () => points };
}
