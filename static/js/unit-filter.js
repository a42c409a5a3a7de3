// Joins the overview of a layer's units to the form that chooses among them. The server does the choosing.

const PERCENT = 100;
/** A click chooses the nearest unit within so many pixels, and otherwise clears the choice. */
const REACH = 10;
const RANGE_FIELDS = ["on_from", "on_to", "width_from", "width_to"];

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} values
 */
function submit(form, values) {
  for (const [name, value] of Object.entries(values)) {
    /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = value;
  }
  form.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Lets a drag across a plot fill in the form's ranges, and a click its search. A saved page has no form, and gets neither.
 * @param {ReturnType<typeof Plot.plot>} svg
 * @param {{number: number, on: number, width: number}[]} units
 */
export function addBrush(svg, units) {
  const form = /** @type {HTMLFormElement | null} */ (document.getElementById("unit-filter"));
  const x = svg.scale("x");
  const y = svg.scale("y");
  if (!(form && x && y)) {
    return;
  }
  const noRanges = Object.fromEntries(RANGE_FIELDS.map((name) => [name, ""]));
  const write = d3.format(".3~r");

  /** @param {import("d3").D3BrushEvent<unknown>} event */
  const choose = ({ selection, sourceEvent }) => {
    if (selection) {
      const [[left, top], [right, bottom]] = /** @type {number[][]} */ (selection);
      submit(form, {
        on_from: write(PERCENT * Math.max(x.invert?.(left), 0)),
        on_to: write(PERCENT * Math.min(Math.max(x.invert?.(right), Number.EPSILON), 1)),
        width_from: write(y.invert?.(bottom)),
        width_to: write(y.invert?.(top)),
      });
      return;
    }
    const [clickX, clickY] = d3.pointer(sourceEvent.changedTouches?.[0] ?? sourceEvent, svg);
    const distanceOf = (/** @type {(typeof units)[number]} */ unit) =>
      Math.hypot(x.apply(unit.on) - clickX, y.apply(unit.width) - clickY);
    const nearest = d3.least(units, distanceOf);
    const isHit = nearest && distanceOf(nearest) <= REACH;
    submit(form, { ...noRanges, search: isHit ? String(nearest.number) : "" });
  };
  const size = [Number(svg.getAttribute("width")), Number(svg.getAttribute("height"))];
  const brush = d3.brush().extent([[0, 0], /** @type {[number, number]} */ (size)]);
  d3.select(svg).append("g").attr("class", "brush").call(brush.on("end", choose));
}
