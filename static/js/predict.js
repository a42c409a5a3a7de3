// Sends a file for prediction, shows the first rows of the answer, and offers it for download.

import { save } from "./download.js";

const SHOWN_ROWS = 12;

/** @param {HTMLFormElement} form */
export async function predict(form) {
  const error = d3.select(form).select(".error").html("");
  const results = d3.select("#predictions").html("");
  form.classList.add("htmx-request");
  try {
    const response = await fetch(form.action, {
      method: "POST",
      body: new FormData(form),
      headers: { "HX-Request": "true" },
    });
    if (!response.ok) {
      error.text(new DOMParser().parseFromString(await response.text(), "text/html").body.textContent);
      return;
    }
    const file = await response.blob();
    const [header, ...rows] = d3.csvParseRows(await file.slice(0, 1 << 20).text()).slice(0, SHOWN_ROWS + 1);
    const panel = results.append("section").attr("class", "panel");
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
    const table = panel.append("div").attr("class", "scroll").attr("tabindex", 0).append("table").attr("class", "rows");
    table.append("thead").append("tr").selectAll("th").data(header).join("th").text(String);
    const cells = table.append("tbody").selectAll("tr").data(rows).join("tr").selectAll("td");
    cells
      .data((row) => row)
      .join("td")
      .text((cell, column) => (column >= header.indexOf("prediction") && /\.\d{6}/.test(cell) ? brief(cell) : cell));
  } catch {
    error.text("The server did not answer. Try again.");
  } finally {
    form.classList.remove("htmx-request");
  }
}

/** @param {string} cell */
function brief(cell) {
  return Number.isNaN(Number(cell)) ? cell : d3.format(".6~g")(Number(cell));
}
