// Keeps the live part of a page (see web/ui/live.templ) up to date, for fits, comparisons, studies and reproductions.
//
// It fetches the page's own address again. Each answer is the whole truth, so nothing has to be caught up after the
// server was lost. The part is morphed and not replaced, so focus, selections and scroll positions stay.

import { RETRY_MILLISECONDS, STATUS, serverFound, serverLost, sleep } from "./connection.js";

/** The pause between updates grows, so that a quick fit shows at once and a long one is cheap. */
const FIRST_PAUSE_MILLISECONDS = 50;
const LONGEST_PAUSE_MILLISECONDS = 600;
const PAUSE_GROWTH = 1.2;

/**
 * A connection can die without an error. After the first wait the banner shows, and after the second the request is
 * made again.
 */
const SILENCE_MILLISECONDS = 8000;
const TIMEOUT_MILLISECONDS = 30000;

/** Time for a page that the user asked for to arrive. A reload of this one would cancel it. */
const LEAVING_MILLISECONDS = 10000;

const part = /** @type {HTMLElement} */ (document.querySelector("[data-live]"));

let following = new AbortController();
/** The server's HTML for what is shown. */
let shown = "";

const isRunning = () => part.hasAttribute("data-running");

/** The page's address, with the choice of each menu in the live part. */
function address() {
  const url = new URL(location.href);
  for (const menu of part.querySelectorAll("select")) {
    url.searchParams.set(menu.name, menu.value);
  }
  return url;
}

/**
 * Returns the page as the server has it now, or null if there is no answer to go by.
 * @param {AbortSignal} signal
 */
async function fetchPage(signal) {
  const silence = setTimeout(serverLost, SILENCE_MILLISECONDS);
  try {
    const response = await fetch(address(), {
      headers: { "Live-Update": "true" },
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MILLISECONDS)]),
    });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A proxy may answer anything for a server that is away. Every page of ours has the banner.
    const ours = response.status === STATUS.resetContent || page.getElementById("connection") !== null;
    const busy = response.status === STATUS.tooManyRequests || response.status >= STATUS.firstServerError;
    return ours && !busy ? page : null;
  } catch {
    return null;
  } finally {
    clearTimeout(silence);
  }
}

/**
 * Shows a fetched page, and returns whether nothing more is to come.
 * @param {Document} page
 */
async function show(page) {
  // A click is lost if its target moves between the press and the release.
  if (document.querySelector(":is(a, button, summary):active")) {
    return false;
  }
  const next = page.querySelector("[data-live]");
  if (!next) {
    location.reload(); // This leads to a fit's result, or to the news that it was deleted.
    return true;
  }
  if (next.outerHTML !== shown) {
    shown = next.outerHTML;
    await htmx.swap({ text: shown, target: part, sourceElement: part, swap: "outerMorph" });
  }
  return !isRunning();
}

/**
 * Updates the page until its work has ended. It takes over from any earlier call.
 * @param {number} firstPause in milliseconds
 */
async function follow(firstPause) {
  following.abort();
  following = new AbortController();
  const { signal } = following;
  let pause = firstPause;
  for (let round = 0; ; round++) {
    await sleep(pause);
    const started = performance.now();
    const page = await fetchPage(signal);
    if (signal.aborted) {
      return;
    }
    part.classList.toggle("stale", !page);
    if (!page) {
      serverLost();
      pause = RETRY_MILLISECONDS;
      continue;
    }
    serverFound();
    const ended = await show(page);
    if (ended) {
      return;
    }
    // A slow answer earns as long a pause, so that watching a study takes little from fitting it.
    const usual = Math.min(FIRST_PAUSE_MILLISECONDS * PAUSE_GROWTH ** round, LONGEST_PAUSE_MILLISECONDS);
    pause = Math.max(usual, performance.now() - started);
  }
}

part.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) {
    return;
  }
  history.replaceState(history.state, "", address());
  follow(0);
});
addEventListener("beforeunload", () => {
  // The user may yet stay.
  if (isRunning()) {
    follow(LEAVING_MILLISECONDS);
  }
});
if (isRunning()) {
  follow(FIRST_PAUSE_MILLISECONDS);
}
