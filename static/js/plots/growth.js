// The training error of each network as it learns.

import { colour, errorScale, labelled, plot } from "../theme.js";

/**
 * @param {import("../types.js").Step[]} steps
 * @param {number} width
 * @returns {import("../types.js").Drawing}
 */
export function growth(steps, width) {
  const curve = { x: "round", y: "error", z: "member" };
  const svg = plot({
    width,
    height: 300,
    marginLeft: 58,
    inset: 6,
    x: {
      ...labelled("round of training"),
      domain: [1, Math.max(8, ...steps.map((step) => step.round))],
      interval: 1,
      tickFormat: "d",
    },
    y: errorScale(
      "error",
      steps.map((step) => step.error),
    ),
    marks: [
      Plot.line(steps, { ...curve, stroke: colour("data"), strokeOpacity: 0.7 }),
      Plot.dot(steps, Plot.selectLast({ ...curve, fill: colour("data") })),
    ],
  });
  return {
    svg,
    table: () => steps.map(({ member, round, units, error }) => ({ network: member + 1, round, ...units, error })),
  };
}
