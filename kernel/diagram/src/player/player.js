// Swaps the pictures of a run. It lives in a shadow root, so that neither the page's styles,
// MathJax, nor another player reach it.

/**
 * @typedef {[number, number][]} Runs
 * @typedef {[number, number] | null} Mark
 * @typedef {{title: string, lines: [string, string][]}} Listing
 * @typedef {{step: number, sentence: string, source: Mark, assembly: Mark, printed: number,
 *   picture: Runs, text: Runs}} Shot
 * @typedef {{listings: Listing[], output: string, note: string, pieces: (string | Runs)[],
 *   tracks: {name: string, shots: Shot[]}[]}} Reel
 */

const MILLISECONDS_PER_SHOT = 900;

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 */
function find(parent, selector, kind) {
  const found = parent.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The player has no ${selector}`);
  return found;
}

/** A listing with its current line marked and in view. */
class Pane {
  /** @param {HTMLElement} section @param {Listing[]} listings */
  constructor(section, listings) {
    this.title = find(section, "h3", HTMLElement);
    this.lines = find(section, ".lines", HTMLElement);
    this.listings = listings;
    this.shown = -1;
  }

  /** @param {Mark} mark */
  show(mark) {
    this.lines.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!mark) return;
    const [listing, index] = mark;
    if (listing !== this.shown) this.fill(listing);
    const line = this.lines.children[index];
    if (!(line instanceof HTMLElement)) return;
    line.setAttribute("aria-current", "step");
    const above = line.offsetTop - this.lines.scrollTop;
    if (above < 0 || above + line.offsetHeight > this.lines.clientHeight) {
      this.lines.scrollTop = line.offsetTop - 3 * line.offsetHeight;
    }
  }

  /** @param {number} listing */
  fill(listing) {
    const { title, lines } = this.listings[listing];
    this.shown = listing;
    this.title.textContent = title;
    this.lines.replaceChildren();
    for (const [label, text] of lines) {
      const margin = Object.assign(document.createElement("span"), { textContent: label });
      this.lines.appendChild(document.createElement("div")).append(margin, text);
    }
  }
}

class Player {
  /** @param {ShadowRoot} root @param {Reel} reel */
  constructor(root, reel) {
    this.root = root;
    this.reel = reel;
    this.shots = reel.tracks[0].shots;
    this.index = 0;
    this.timer = 0;
    this.slider = find(root, "#slider", HTMLInputElement);
    this.source = new Pane(this.part("source"), reel.listings);
    this.assembly = new Pane(this.part("assembly"), reel.listings);

    this.part("note").textContent = reel.note;
    this.part("note").hidden = !reel.note;
    this.part("source").hidden = !this.shots.some((shot) => shot.source);
    this.part("assembly").hidden = !this.shots.some((shot) => shot.assembly);
    this.part("printed").hidden = !reel.output;
    this.listen();
    this.show(0);
  }

  /** @param {string} id */
  part(id) {
    return find(this.root, `#${id}`, HTMLElement);
  }

  listen() {
    /** @type {[string, string, () => void][]} */
    const actions = [
      ["first", "Home", () => this.jump(0)],
      ["back", "ArrowLeft", () => this.jump(this.index - 1)],
      ["next", "ArrowRight", () => this.jump(this.index + 1)],
      ["last", "End", () => this.jump(Infinity)],
      ["play", " ", () => (this.timer ? this.pause() : this.play())],
    ];
    for (const [id, , act] of actions) this.part(id).addEventListener("click", act);
    find(this.root, ".player", HTMLElement).addEventListener("keydown", (event) => {
      const action = actions.find(([, key]) => key === event.key);
      if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
      event.stopPropagation();
      const users = event.key === " " ? "select, button, summary" : "select";
      if (event.target instanceof Element && event.target.matches(users)) return;
      event.preventDefault();
      action[2]();
    });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));

    const menu = find(this.root, "#track", HTMLSelectElement);
    menu.append(...this.reel.tracks.map((track) => new Option(`by ${track.name}`)));
    menu.addEventListener("change", () => {
      const { step } = this.shots[this.index];
      this.shots = this.reel.tracks[menu.selectedIndex].shots;
      this.jump(this.shots.filter((shot) => shot.step <= step).length - 1);
    });
  }

  play() {
    if (this.index === this.shots.length - 1) this.show(0);
    this.part("play").textContent = "Pause";
    this.timer = setInterval(() => {
      this.show(this.index + 1);
      if (this.index === this.shots.length - 1 || !this.root.isConnected) this.pause();
    }, MILLISECONDS_PER_SHOT);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.part("play").textContent = "Play";
  }

  /** @param {number} index */
  jump(index) {
    this.pause();
    this.show(index);
  }

  /** @param {number} index */
  show(index) {
    const last = this.shots.length - 1;
    this.index = Math.max(0, Math.min(index, last));
    const shot = this.shots[this.index];
    const place = `${this.index + 1} of ${last + 1}, step ${shot.step}`;

    this.slider.max = String(last);
    this.slider.valueAsNumber = this.index;
    this.slider.setAttribute("aria-valuetext", place);
    this.part("count").textContent = place;
    for (const [id, end] of Object.entries({ first: 0, back: 0, next: last, last })) {
      this.part(id).setAttribute("aria-disabled", String(this.index === end));
    }

    const picture = find(this.root, "#picture", HTMLImageElement);
    picture.src = `data:image/svg+xml,${encodeURIComponent(this.join(shot.picture))}`;
    picture.alt = shot.sentence;
    this.part("spoken").textContent = shot.sentence;
    this.part("text").textContent = this.join(shot.text);
    this.source.show(shot.source);
    this.assembly.show(shot.assembly);
    const printed = find(this.root, "#printed .lines", HTMLElement);
    printed.textContent = this.reel.output.slice(0, shot.printed);
    printed.scrollTop = printed.scrollHeight;
  }

  /** @param {Runs} runs @returns {string} */
  join(runs) {
    const pieces = runs.flatMap(([first, end]) => this.reel.pieces.slice(first, end));
    return pieces.map((piece) => (typeof piece === "string" ? piece : this.join(piece))).join("\n");
  }
}

/** @param {HTMLOrSVGScriptElement | null} script */
async function start(script) {
  const host = script?.parentElement;
  const bytes = Uint8Array.from(atob(script?.dataset.reel ?? ""), (byte) => byte.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  /** @type {[string, Reel]} */
  const [markup, reel] = await new Response(unpacked).json();
  // JupyterLab may run an output's script again when the output comes back into view.
  if (!host || host.shadowRoot) return null;
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = markup;
  return new Player(root, reel);
}

void start(document.currentScript);
