// Requests to the server.

const RETRY_MS = 700;

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** `crypto.randomUUID` is not there on plain http. */
export const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** For a request that waits for the reader or the solver, or brings many photos. */
export const SLOW = { seconds: 120 };

/** A Blob is sent as it is, and any other body as JSON. `tries` above 1 is for requests that act only once. */
export async function request(url, { method = "GET", body, headers = {}, tries = 1, seconds = 15 } = {}) {
  const json = body !== undefined && !(body instanceof Blob);
  const response = await fetch(url, {
    method,
    headers: json ? { "content-type": "application/json", ...headers } : headers,
    body: json ? JSON.stringify(body) : body,
    signal: AbortSignal.timeout?.(seconds * 1000),
  }).catch(() => null);
  if (response?.ok) return response;
  if (tries > 1 && (!response || response.headers.get("retry-after") === "1")) {
    await pause(RETRY_MS);
    return request(url, { method, body, headers, tries: tries - 1, seconds });
  }
  if (!response) throw new ApiError("The referee cannot be reached. Check the Wi-Fi, and try again.", 0);
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new ApiError(problem.detail, response.status);
}

export const getJson = async (url, options) => (await request(url, options)).json();

export const postJson = (url, body, options) => getJson(url, { method: "POST", body, ...options });
