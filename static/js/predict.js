// Sends a file for prediction, shows the first rows of the answer, and offers it for download.

import { save } from "./download.js";
import { on, onRequest } from "./events.js";
import { refusalSentence } from "./sentence.js";

const SHOWN_ROWS = 12;
const PREVIEW_BYTES = 1 << 20;

// The last answer must not stand beside a row that has been edited, or is then refused.
const withdrawAnswer = () => document.getElementById("answer")?.replaceChildren();
on("input", "#one-row", withdrawAnswer);
onRequest("before:request", "#one-row", withdrawAnswer);

/** @type {AbortController | undefined} */
let latest;

/** @param {HTMLFormElement} form */
export async function predict(form) {
  latest?.abort(); // an earlier file's answer must not be taken for this one's
  const request = new AbortController();
  latest = request;
  const error = d3.select(form).select(".error").html("");
  d3.select("#predictions").html("");
  form.classList.add("htmx-request");
  try {
    const response = await fetch(form.action, {
      method: "POST",
      body: new FormData(form),
      headers: { "HX-Request": "true" },
      signal: request.signal,
    });
    if (response.ok) {
      await show(await response.blob(), JSON.parse(response.headers.get("Basislab-Notes") ?? "[]"));
    } else {
      error.text(refusalSentence({ status: response.status, headers: response.headers, text: await response.text() }));
    }
  } catch {
    if (!request.signal.aborted) error.text("The server did not answer. Try again.");
  } finally {
    if (!request.signal.aborted) form.classList.remove("htmx-request");
  }
}

/**
 * @param {Blob} file The predictions, as CSV.
 * @param {string[]} notes How the table was read.
 */
async function show(file, notes) {
  const [header, ...rows] = d3.csvParseRows(await file.slice(0, PREVIEW_BYTES).text()).slice(0, SHOWN_ROWS + 1);
  const panel = d3.select("#predictions").append("section").attr("class", "panel");
  const heading = panel.append("div").attr("class", "dialog-title");
  heading.append("h2").text("The first rows");
  heading
    .append("a")
    .attr("class", "button primary")
    .attr("href", "#")
    .text("Download all predictions")
    .on("click", (event) => {
      event.preventDefault();
      save(file, "predictions.csv");
    });
  if (notes.length > 0) panel.append("ul").attr("class", "notes").selectAll("li").data(notes).join("li").text(String);
  const table = panel.append("div").attr("class", "scroll").attr("tabindex", 0).append("table").attr("class", "rows");
  table.append("thead").append("tr").selectAll("th").data(header).join("th").text(String);
  const cells = table.append("tbody").selectAll("tr").data(rows).join("tr").selectAll("td");
  cells
    .data((row) => row)
    .join("td")
    .text((cell, column) => (column >= header.indexOf("prediction") && /\.\d{6}/.test(cell) ? brief(cell) : cell));
  table.selectAll("tr > :last-child").style("text-align", "left"); // the notes, which are prose
}

/** @param {string} cell */
function brief(cell) {
  return Number.isNaN(Number(cell)) ? cell : d3.format(".6~g")(Number(cell));
}
