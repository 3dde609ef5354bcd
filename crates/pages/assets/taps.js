// No tap lands on something that the user has not had time to see.

/** How long buttons take no tap after one is pressed, or after they have moved. */
const DOUBLE_TAP_MS = 400;
/** The same for a button that is meant to be pressed again and again. */
const REPEAT_MS = 220;
/** A mouse that has gone this far is on its way to something else. */
const SLIP_PX = 24;

const root = document.documentElement;
const pressed = { x: 0, y: 0, timer: 0 };

document.addEventListener(
  "click",
  (event) => {
    const control = event.target instanceof Element && event.target.closest("button:not([data-step]), summary");
    // A key's click has no count.
    if (!control || !event.detail) return;
    const repeats = control.closest("[data-repeats]");
    if (event.detail > 1 && !repeats) {
      event.preventDefault();
      return event.stopPropagation();
    }
    clearTimeout(pressed.timer);
    root.classList.add("held");
    const timer = setTimeout(() => root.classList.remove("held"), repeats ? REPEAT_MS : DOUBLE_TAP_MS);
    Object.assign(pressed, { x: event.clientX, y: event.clientY, timer });
  },
  { capture: true },
);

document.addEventListener("pointermove", ({ pointerType, clientX, clientY }) => {
  const isAway = Math.hypot(clientX - pressed.x, clientY - pressed.y) > SLIP_PX;
  if (pointerType === "mouse" && isAway) root.classList.remove("held");
});

document.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

/** @param {Element} button */
function placeOf(button) {
  const { x, y } = button.getBoundingClientRect();
  return `${Math.round(x)} ${Math.round(y)}`;
}

/**
 * Changes the page. Each button that acts, and that comes to a new place, takes no tap for a moment.
 * @template T
 * @param {() => T} change
 */
export function settling(change) {
  const acting = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("button[data-send]")]);
  const before = new Map(acting().map((button) => [button, placeOf(button)]));
  const changed = change();
  for (const button of acting().filter((own) => before.get(own) !== placeOf(own))) {
    button.style.pointerEvents = "none";
    setTimeout(() => (button.style.pointerEvents = ""), DOUBLE_TAP_MS);
  }
  return changed;
}
