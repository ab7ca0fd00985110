// Preact and htm, from ../../vendor. A view is a function of the address, the server's status and what the browser
// remembers. When one of those changes, `redraw` patches the page in place, so no control is replaced while in use.
// Strings only ever become text nodes, so a name from a file cannot become markup.

export const html = htm.bind(preact.h);
export const { useLayoutEffect, useMemo, useRef, useState } = preactHooks;

let Page;

export function mount(component) {
  Page = component;
  redraw();
}

/** It is done before the next event, so a handler never acts on the state before the last click. */
export function redraw() {
  queueMicrotask(() => preact.render(html`<${Page} />`, document.getElementById("page")));
}

/** Tell a screen reader. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

/** Listen to the window for as long as the component is shown. */
export function useWindowEvent(name, listener) {
  useLayoutEffect(() => {
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  });
}

/** Holds what the page still means to scroll to. Whatever the user does in the meantime calls that off. */
export function useScrollGoal(first = null) {
  const goal = useRef(first);
  for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) useWindowEvent(name, () => (goal.current = null));
  return goal;
}

const SETTLE_MS = 650; // longer than a double click takes, and than the cards in cards.css take to turn over

/** False for a moment at first, and after `key` changes. A press in that time is the echo of the one before. */
export function useSettled(key) {
  const [settled, setSettled] = useState(null);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setSettled(key), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [key]);
  return settled === key;
}
