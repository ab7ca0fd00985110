// The page: the tabs, the view that the address names, and the notices.

import { link, readAddress } from "./core/address.js";
import { tab } from "./core/memory.js";
import { refreshStatus, server } from "./core/server.js";
import { html, mount, useLayoutEffect, useRef } from "./core/view.js";
import { capital } from "./core/words.js";
import { Explore } from "./explore/explore.js";
import { Opening } from "./explore/opening.js";
import { CatchUp, Follow } from "./follow/follow.js";
import { Notices } from "./parts/notices.js";
import { Play } from "./play/play.js";
import { Review } from "./review/review.js";

const VIEWS = { play: Play, follow: Follow, review: Review, explore: Explore, opening: Opening };

/** A tab leads back to where its view was left. */
function tabLink(name, shown) {
  const href = name === shown ? location.hash || link(name) : (tab.recall(`address of ${name}`) ?? link(name));
  return html`<a href=${href} aria-current=${name === shown ? "page" : null}>${capital(name)}</a>`;
}

function Page() {
  const { view, parameters } = readAddress(location.hash);
  const name = Object.hasOwn(VIEWS, view) ? view : "play";
  const main = useRef(null);
  // Another game of play or follow is another screen. In the review, `game` is only a setting.
  const screen = name === "review" ? name : `${name} ${parameters.game}`;

  useLayoutEffect(() => tab.remember(`address of ${name}`, link(name, parameters)), [location.hash]);
  useLayoutEffect(() => {
    document.title = `${capital(name)} · Goofspiel`;
    scrollTo(0, 0);
    // Where the control in use has gone, the keyboard goes on from the top of the view.
    if (server.status && document.activeElement === document.body) main.current.focus({ preventScroll: true });
  }, [screen]);

  return html`
    <header class="masthead">
      <a class="brand" href="#/play">
        <img src="static/icon.svg" alt="" width="30" height="30" />Goofspiel <span>solved</span>
      </a>
      <nav aria-label="Views">${Object.keys(VIEWS).map((other) => tabLink(other, name))}</nav>
    </header>
    <main ref=${main} tabindex="-1">
      ${server.status && html`<${VIEWS[name]} key=${screen} parameters=${parameters} />`}
    </main>
    <${Notices} />
    ${server.status && html`<${CatchUp} except=${name === "follow" && parameters.game} />`}
  `;
}

// A held Enter would press whatever takes the focus next, again and again.
addEventListener("keydown", (event) => event.key === "Enter" && event.repeat && event.preventDefault());

// A button keeps no focus from a mouse or a finger, or the Space that is meant to scroll would press it or its neighbour.
addEventListener("click", (event) => event.detail > 0 && event.target.closest("button")?.blur(), { capture: true });

// The secret is in a cookie by now, and should not travel with a copied address.
if (location.search) history.replaceState(null, "", location.pathname + location.hash);

mount(Page);
refreshStatus();
