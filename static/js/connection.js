// Says, in one banner that every page shares, that the server is out of reach, and asks again until it is back.

const LOST = "The connection to the server is lost, so this page may be out of date. Trying again…";

/** The wait between two tries. It is short, because a request to a server that is down costs it nothing. */
export const RETRY_MILLISECONDS = 1000;

/** The HTTP statuses that the pages tell apart. */
export const STATUS = {
  resetContent: 205,
  firstClientError: 400,
  contentTooLarge: 413,
  tooManyRequests: 429,
  firstServerError: 500,
  badGateway: 502,
  serviceUnavailable: 503,
  gatewayTimeout: 504,
};

/** What a proxy answers for a server that is down or restarting. */
const GATEWAY_STATUSES = [STATUS.badGateway, STATUS.serviceUnavailable, STATUS.gatewayTimeout];

/** @param {{status: number}} response */
export function isRefusal({ status }) {
  return status >= STATUS.firstClientError;
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Shows the banner. A screen reader announces it once, however often this is called. */
export function serverLost() {
  const banner = document.getElementById("connection");
  if (banner && !banner.textContent) {
    banner.textContent = LOST;
  }
}

/** Clears the banner. */
export function serverFound() {
  document.getElementById("connection")?.replaceChildren();
}

/**
 * Fetches an address, and keeps the banner up and tries again until the server answers. A refusal is an answer.
 * The request must be safe to repeat.
 * @param {string} address
 * @param {AbortSignal} [signal] ends the tries, with an AbortError
 * @param {RequestInit} [request]
 * @returns {Promise<{ok: boolean, status: number, headers: Headers, text: string}>}
 */
export async function fetchUntilAnswered(address, signal, request) {
  while (true) {
    try {
      const response = await fetch(address, { ...request, signal });
      const text = await response.text(); // The connection can also break within the body.
      if (!GATEWAY_STATUSES.includes(response.status)) {
        serverFound();
        return { ok: response.ok, status: response.status, headers: response.headers, text };
      }
    } catch {
      signal?.throwIfAborted();
    }
    serverLost();
    await sleep(RETRY_MILLISECONDS);
  }
}
