// Keys go by their place on the keyboard, so WASD works in any layout.

/** @type {Record<string, string>} */
const KEYS = {
  ArrowUp: "up",
  ArrowRight: "right",
  ArrowDown: "down",
  ArrowLeft: "left",
  KeyW: "up",
  KeyD: "right",
  KeyS: "down",
  KeyA: "left",
};
const SWIPE_PX = 22;

/** @param {KeyboardEvent} event */
export function isForTheGame(event) {
  return !(
    event.target instanceof HTMLInputElement ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  );
}

/** @param {(direction: string) => void} turn */
export function onDirectionKey(turn) {
  addEventListener("keydown", (event) => {
    if (!(event.code in KEYS && isForTheGame(event))) return;
    event.preventDefault();
    if (!event.repeat) turn(KEYS[event.code]);
  });
}

/** A finger can turn several times without lifting. @param {HTMLElement} surface @param {(direction: string) => void} turn */
export function onSwipe(surface, turn) {
  let [x, y, last] = [0, 0, ""];
  surface.addEventListener("pointerdown", (event) => {
    [x, y, last] = [event.clientX, event.clientY, ""];
  });
  surface.addEventListener("pointermove", (event) => {
    const [dx, dy] = [event.clientX - x, event.clientY - y];
    if (event.target instanceof HTMLInputElement) return;
    if (!event.buttons || Math.hypot(dx, dy) < SWIPE_PX) return;
    const across = dx > 0 ? "right" : "left";
    const direction = Math.abs(dx) > Math.abs(dy) ? across : dy > 0 ? "down" : "up";
    if (direction !== last) turn(direction);
    [x, y, last] = [event.clientX, event.clientY, direction];
  });
}
