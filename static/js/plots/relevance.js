// How much each input matters.

import { shortenAll } from "../labels.js";
import { colour, labelled, labelMargin, plot } from "../theme.js";

const SHOWN_INPUTS = 14;

/**
 * @param {import("../types.js").Fit} fit
 * @param {number} width
 * @returns {import("../types.js").Drawing}
 */
export function relevance(fit, width) {
  const rows = fit.relevance.slice(0, SHOWN_INPUTS);
  const rest = fit.relevance.slice(SHOWN_INPUTS);
  if (rest.length) rows.push({ input: `the other ${rest.length}`, share: d3.sum(rest, (row) => row.share) });
  const names = rows.map((row) => row.input);
  const short = shortenAll(names, 21);
  /** @param {{share: number}} row */
  const label = ({ share }) => (share === 0 ? "not used" : share < 0.001 ? "< 0.1%" : d3.format(".1%")(share));
  const svg = plot({
    width,
    height: 48 + rows.length * Math.min(36, 290 / rows.length),
    marginLeft: labelMargin(names, 150),
    marginRight: 52,
    x: {
      ...labelled("share of the change"),
      tickFormat: ".0%",
      grid: true,
      domain: [0, d3.max(rows, (row) => row.share) || 1],
    },
    y: { domain: names, label: null, tickSize: 0, padding: 0.3, tickFormat: (_, i) => short[i] },
    marks: [
      Plot.barX(rows, { x: "share", y: "input", fill: colour("data"), rx: 2 }),
      Plot.text(rows, { x: "share", y: "input", text: label, dx: 5, textAnchor: "start" }),
    ],
  });
  return { svg, table: () => fit.relevance };
}
