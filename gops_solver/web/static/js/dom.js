// Building elements. Strings only ever become text nodes, so a name from a file cannot become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

/** `tag` may carry classes, as in "p.note.small". Attributes named "on…" are listeners, and "--…" CSS variables. */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = fill(document.createElement(name), attributes, children);
  if (classes.length) element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replace an element's content. The keyboard's focus stays with the control that has the same id. */
export function put(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

/** Text in which `commands` are set as code. */
export const prose = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));
export const problem = (text) => h("p.problem", { role: "alert" }, prose(text));
export const waiting = (text) => h("p.waiting", {}, text);
export const heading = (title, text) => h("div.heading", {}, h("h1", {}, title), h("p", {}, text));

/** A region that scrolls sideways on a narrow screen, also by keyboard. */
export const scrolling = (label, content) =>
  h("div.scrolling", { role: "region", "aria-label": label, tabindex: 0 }, content);

export function table(headings, rows, attributes = {}) {
  const head = h(
    "tr",
    {},
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  const row = ([first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    );
  return h("table.figures", attributes, h("thead", {}, head), h("tbody", {}, rows.map(row)));
}

/** Make a group's buttons one stop for Tab, with the arrow keys moving among them. */
export function withArrows(group, columns = 1) {
  const buttons = [...group.querySelectorAll("button:enabled")];
  const stopAt = (stop) => buttons.forEach((button) => (button.tabIndex = button === stop ? 0 : -1));
  stopAt(buttons[0]);
  group.addEventListener("focusin", (event) => stopAt(event.target));
  group.addEventListener("keydown", (event) => {
    const at = buttons.indexOf(event.target);
    const moves = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - columns, ArrowDown: at + columns };
    const to = { ...moves, Home: 0, End: buttons.length - 1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    buttons[to]?.focus();
  });
  return group;
}

/** A row of radio buttons. `options` holds pairs of a value and its label. */
export function segments(name, legend, options, chosen, choose) {
  const option = ([value, label]) => {
    const input = { type: "radio", id: `${name}-${value}`, name, checked: value === chosen };
    return h("label", {}, h("input", { ...input, onchange: () => choose(value) }), h("span", {}, label));
  };
  return h("fieldset.field", {}, h("legend", {}, legend), h("div.segments", {}, options.map(option)));
}

export function numberField(id, label, value, range, change) {
  const onchange = ({ target }) => target.value && target.reportValidity() && change(target.valueAsNumber);
  return h("label.field", {}, h("span", {}, label), h("input", { type: "number", id, value, ...range, onchange }));
}
