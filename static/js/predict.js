// Sends a file for prediction, shows the first rows of the answer, and offers it for download.

import { save } from "./download.js";
import { on, onRequest } from "./events.js";
import { NO_ANSWER, refusalSentence, showError } from "./sentence.js";

/** @typedef {import("d3").Selection<HTMLElement, unknown, HTMLElement, unknown>} Panel */

const SHOWN_ROWS = 12;
/** Only so much of the answer is parsed for those rows. */
const PREVIEW_BYTES = 1_048_576;

// The last answer must not stand beside a row that has been edited, or is then refused.
const withdrawAnswer = () => document.getElementById("answer")?.replaceChildren();
on("input", "#one-row", withdrawAnswer);
onRequest("before:request", "#one-row", withdrawAnswer);

// Nor must any answer stand beside another threshold. A file that was chosen is sent again once the edit is done.
on("input", "#decision", () => {
  withdrawAnswer();
  latestRequest?.abort();
  document.getElementById("predict")?.classList.remove("htmx-request");
  document.getElementById("predictions")?.replaceChildren();
});
on("change", "#decision", () => {
  const form = /** @type {HTMLFormElement} */ (document.getElementById("predict"));
  if (form.checkValidity()) {
    predict(form);
  }
});

/** @type {AbortController | undefined} */
let latestRequest;

/** @param {HTMLFormElement} form */
export async function predict(form) {
  latestRequest?.abort(); // An earlier file's answer must not be taken for this one's.
  latestRequest = new AbortController();
  const { signal } = latestRequest;
  showError(form, "");
  document.getElementById("predictions")?.replaceChildren();
  form.classList.add("htmx-request");
  try {
    const request = { method: "POST", body: new FormData(form), headers: { "HX-Request": "true" }, signal };
    const response = await fetch(form.action, request);
    const { status, headers } = response;
    if (response.ok) {
      const notes = JSON.parse(headers.get("Basislab-Notes") ?? "[]");
      await showPredictions(await response.blob(), notes);
    } else {
      showError(form, refusalSentence({ status, headers, text: await response.text() }));
    }
  } catch {
    if (!signal.aborted) {
      showError(form, NO_ANSWER);
    }
  } finally {
    if (!signal.aborted) {
      form.classList.remove("htmx-request");
    }
  }
}

/**
 * @param {Blob} file The predictions, as CSV.
 * @param {string[]} notes How the table was read.
 */
async function showPredictions(file, notes) {
  const beginning = await file.slice(0, PREVIEW_BYTES).text();
  const [header, ...rows] = d3.csvParseRows(beginning);
  const panel = d3.select("#predictions").append("section").attr("class", "panel");
  addHeading(panel, file);
  if (notes.length > 0) {
    const list = panel.append("ul").attr("class", "notes");
    for (const note of notes) {
      list.append("li").text(note);
    }
  }
  addTable(panel, header, rows.slice(0, SHOWN_ROWS));
}

/**
 * @param {Panel} panel
 * @param {Blob} file
 */
function addHeading(panel, file) {
  const heading = panel.append("div").attr("class", "dialog-title");
  heading.append("h2").text("The first rows");
  const link = heading.append("a").attr("class", "button primary").attr("href", "#").text("Download all predictions");
  link.on("click", (event) => {
    event.preventDefault();
    save(file, "predictions.csv");
  });
}

/**
 * The user's own columns, which come before the prediction, are shown as they are.
 * @param {Panel} panel
 * @param {string[]} header
 * @param {string[][]} rows
 */
function addTable(panel, header, rows) {
  const scroller = panel.append("div").attr("class", "scroll").attr("tabindex", 0);
  const table = scroller.append("table").attr("class", "rows");
  const headerRow = table.append("thead").append("tr");
  for (const name of header) {
    headerRow.append("th").text(name);
  }
  const body = table.append("tbody");
  const firstAnswer = header.indexOf("prediction");
  for (const cells of rows) {
    const row = body.append("tr");
    for (const [column, cell] of cells.entries()) {
      row.append("td").text(column >= firstAnswer ? rounded(cell) : cell);
    }
  }
  table.selectAll("tr > :last-child").style("text-align", "left"); // These are the notes, which are prose.
}

/**
 * Rounds a number with six decimals or more to six digits, and leaves any other cell alone.
 * @param {string} cell
 */
function rounded(cell) {
  const isLongNumber = /\.\d{6}/.test(cell) && !Number.isNaN(Number(cell));
  return isLongNumber ? d3.format(".6~g")(Number(cell)) : cell;
}
