// Requests as a component makes them: questions whose answers stay current, and actions that happen once.

import { apiAddress, ask } from "./api.js";
import { refreshStatus, server } from "./server.js";
import { useLayoutEffect, useRef, useState } from "./view.js";

/** A failure may be the first sign that the server has changed. */
function failed(error) {
  if (error.code !== "bad-input") refreshStatus();
  return error;
}

/**
 * The answer to a question, which is asked again whenever it or the server changes. A `body` makes it a POST, and
 * `parameters` of null put it off. `answer` and `error` are only ever those of this very question. While that is
 * `pending`, `last` still has those of the one before, so that the page need not jump.
 */
export function useAnswer(path, parameters, body) {
  const [attempt, setAttempt] = useState(0);
  const [last, setLast] = useState({});
  const question = parameters && apiAddress(path, parameters);

  useLayoutEffect(() => {
    if (!question) return;
    const asking = new AbortController();
    const { signal } = asking;
    const settle = (outcome) => setLast({ question, body, attempt, ...outcome });
    ask(body ? "POST" : "GET", path, parameters, { signal, body }).then(
      (answer) => signal.aborted || settle({ answer }),
      (error) => signal.aborted || settle({ error: failed(error) }),
    );
    return () => asking.abort();
  }, [question, body, attempt, server.changes]);

  const current = last.question === question && last.body === body && last.attempt === attempt;
  return {
    answer: current ? last.answer : undefined,
    error: current ? last.error : undefined,
    pending: !current,
    last,
    retry: () => setAttempt((count) => count + 1),
  };
}

/**
 * `run(work)` calls `work(signal)`, unless the last is still `pending`: a button pressed twice acts once. After an
 * `error`, `again` tries the same work once more.
 */
export function useAction() {
  const [state, setState] = useState({});
  const running = useRef(null);

  function cancel() {
    running.current?.abort();
    running.current = null;
    setState({});
  }

  async function run(work) {
    if (running.current) return;
    running.current = new AbortController();
    const { signal } = running.current;
    setState({ pending: true });
    let error;
    try {
      await work(signal);
    } catch (thrown) {
      error = thrown;
    }
    if (signal.aborted) return;
    running.current = null;
    setState(error ? { error: failed(error), again: () => run(work) } : {});
  }

  useLayoutEffect(() => () => running.current?.abort(), []);
  return { ...state, run, cancel };
}
