// One request to the server.

import { queryOf } from "./address.js";

const SILENT = "The server does not answer. Check that `gops serve` is still running.";
const BROKEN = "The server failed. Its terminal may say why.";

export const apiAddress = (path, parameters = {}) => `api/${path}${queryOf(parameters)}`;

/** An error in the shape of the server's own. */
export const refusal = (code, message) => Object.assign(new Error(message), { code });

/** A refusal is thrown with the server's message, its `code` and its details. */
export async function ask(method, path, parameters, { signal, body } = {}) {
  let response;
  let answer;
  try {
    response = await fetch(apiAddress(path, parameters), { method, signal, body });
    answer = await response.json();
  } catch {
    throw response ? refusal("failed", BROKEN) : refusal("unreachable", SILENT);
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}
