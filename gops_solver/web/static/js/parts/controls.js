// The controls and small pieces of text that every view shares.

import { html, useLayoutEffect, useRef, useState, useWindowEvent } from "../core/view.js";

/** Text in which `commands` are set as code. */
export const prose = (text) => text.split("`").map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));

export const Heading = ({ title, children }) => html`<div class="heading"><h1>${title}</h1><p>${children}</p></div>`;

/** A region that scrolls sideways on a narrow screen, also by keyboard. */
export const Scrolling = ({ label, children }) => html`
  <div class="scrolling" role="region" aria-label=${label} tabindex="0">${children}</div>
`;

export function Table({ headings, rows, kind, id }) {
  const row = ([first, ...rest]) => html`
    <tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>
  `;
  return html`
    <table class="figures ${kind}" id=${id}>
      <thead><tr>${headings.map((text) => html`<th scope="col">${text}</th>`)}</tr></thead>
      <tbody>${rows.map(row)}</tbody>
    </table>
  `;
}

/** The file is made when it is asked for, since it may be megabytes. */
export function SaveLink({ text, name, kind, children }) {
  function attach({ currentTarget: anchor }) {
    URL.revokeObjectURL(anchor.href);
    anchor.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  }
  return html`<a class=${kind} href="" download=${name} onClick=${attach} onContextMenu=${attach}>${children}</a>`;
}

/** A row of radio buttons. `options` maps each value to its label. */
export function Segments({ name, legend, options, chosen, choose }) {
  const option = ([value, label]) => html`
    <label>
      <input type="radio" name=${name} checked=${value === chosen} onChange=${() => choose(value)} />
      <span>${label}</span>
    </label>
  `;
  return html`
    <fieldset class="field">
      <legend>${legend}</legend>
      <div class="segments">${Object.entries(options).map(option)}</div>
    </fieldset>
  `;
}

/**
 * Each keystroke is passed on as typed, so that nothing waits in the field to be lost. The server judges it. It is text
 * even for a number: a field of that type holds back a lone minus, and turns with the mouse wheel.
 */
export function TextField({ label, kind, value, type, ...input }) {
  const [typed, setTyped] = useState(null); // it stays while the field is in use, whatever is made of it
  useWindowEvent("hashchange", () => setTyped(null));
  function take({ target }) {
    setTyped(target.value);
    type(target.value);
  }
  return html`
    <label class="field ${kind}">
      <span>${label}</span>
      <input
        type="text"
        autocomplete="off"
        ...${input}
        value=${typed ?? value ?? ""}
        onInput=${take}
        onFocus=${({ target }) => target.select()}
        onBlur=${() => setTyped(null)}
      />
    </label>
  `;
}

/**
 * Its buttons are one stop for Tab, and the arrow keys move among them. When the one that has the focus goes, as a
 * card does once it is bid, its neighbour takes over.
 */
export function ArrowGroup({ columns = 1, children, ...attributes }) {
  const group = useRef(null);
  const buttons = () => [...(group.current?.querySelectorAll("button:enabled") ?? [])];
  const focusedBefore = buttons().indexOf(document.activeElement);

  function setTabStop() {
    const all = buttons();
    const stop = all.find((button) => button === document.activeElement) ?? all.find((button) => button.tabIndex === 0);
    for (const button of all) button.tabIndex = button === (stop ?? all[0]) ? 0 : -1;
  }

  function move(event) {
    const all = buttons();
    const at = all.indexOf(event.target);
    const steps = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - columns, ArrowDown: at + columns };
    const to = { ...steps, Home: 0, End: all.length - 1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    all[to]?.focus();
  }

  useLayoutEffect(() => {
    const all = buttons();
    if (focusedBefore >= 0 && !all.includes(document.activeElement))
      (all[focusedBefore] ?? all.at(-1))?.focus({ preventScroll: true });
    setTabStop();
  });
  return html`
    <div ref=${group} role="group" ...${attributes} onKeyDown=${move} onfocusin=${setTabStop}>${children}</div>
  `;
}
