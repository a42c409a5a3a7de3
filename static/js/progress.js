// Follows a fit as it runs.

import { show } from "./figure.js";
import { growth } from "./plots/growth.js";

/** @import {Step} from "./types.js" */

export function followProgress() {
  const address = document.querySelector("[data-events]")?.getAttribute("data-events");
  if (!address) return;
  const figure = /** @type {HTMLElement} */ (document.querySelector('[data-plot="growth"]'));
  show([figure], (_, width) => growth([], width));
  const events = new EventSource(address);
  events.addEventListener("message", (event) => {
    /** @type {{status: string, progress?: {stage: string, fraction: number, steps: Step[] | null}}} */
    const { status, progress } = JSON.parse(event.data);
    if (status !== "queued" && status !== "running") {
      events.close();
      location.reload();
      return;
    }
    d3.select(".eyebrow").text(status);
    d3.select("#stage").text(progress?.stage ?? (status === "queued" ? "Waiting for a worker" : "Reading the table"));
    d3.select("#fraction").attr("value", progress?.fraction ?? null);
    show([figure], (_, width) => growth(progress?.steps ?? [], width));
    listUnits(progress?.steps ?? []);
  });
  // The browser gives up only when it is refused, as it is once the run has been deleted.
  events.addEventListener("error", () => {
    if (events.readyState === EventSource.CLOSED) setTimeout(() => location.reload(), 2000);
  });
}

/** @param {Step[]} steps */
function listUnits(steps) {
  const latest = d3.sort(new Map(steps.map((step) => [step.member, step])).values(), (step) => step.member);
  const rows = d3.select("#found").html("").selectAll("p").data(latest).join("p");
  rows.append("span").text((step) => `Network ${step.member + 1}`);
  rows
    .selectAll("i")
    .data((step) => Object.entries(step.units).flatMap(([kind, count]) => Array(count).fill(kind)))
    .join("i")
    .attr("class", (kind) => kind);
}
