// The server, the page's own addresses, and what the browser remembers.

export function queryOf(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null);
  const query = new URLSearchParams(given).toString().replaceAll("%2C", ",");
  return query && `?${query}`;
}

export const apiAddress = (path, parameters = {}) => `api/${path}${queryOf(parameters)}`;
export const link = (view, parameters = {}) => `#/${view}${queryOf(parameters)}`;

export function go(view, parameters) {
  location.hash = link(view, parameters);
}

/** Ask the server. A refusal is thrown with the server's message, its `code` and its details. */
export async function ask(method, path, parameters, { signal, body } = {}) {
  let response, answer;
  try {
    response = await fetch(apiAddress(path, parameters), { method, signal, body });
    answer = await response.json();
  } catch {
    signal?.throwIfAborted();
    throw new Error(
      response
        ? "The server failed. Its terminal may say why."
        : "The server does not answer. Check that `gops serve` is still running, then try again.",
    );
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

// A browser may refuse storage, or run out of it. The page then remembers until it is reloaded.
const unsaved = new Map();

export function remember(key, value) {
  unsaved.set(key, value);
  try {
    sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {}
}

export function recall(key) {
  try {
    return unsaved.has(key) ? unsaved.get(key) : JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}
