// Turning keys and swipes into directions.

/**
 * Keys go by their place on the keyboard, so WASD works in any layout.
 * @type {Record<string, string>}
 */
const DIRECTION_KEYS = {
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

/**
 * Tell whether a key press is meant for the game, and is neither typing nor a shortcut.
 * @param {KeyboardEvent} event
 */
export function isForTheGame(event) {
  const isTyping = event.target instanceof HTMLInputElement;
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  return !isTyping && !isShortcut;
}

/**
 * Call `turn` once for each press of an arrow key, or of W, A, S or D.
 * @param {(direction: string) => void} turn
 */
export function onDirectionKey(turn) {
  addEventListener("keydown", (event) => {
    const direction = DIRECTION_KEYS[event.code];
    if (!direction || !isForTheGame(event)) return;
    event.preventDefault();
    if (!event.repeat) turn(direction);
  });
}

/**
 * Call `turn` for each swipe. A finger can turn several times without lifting.
 * @param {HTMLElement} surface
 * @param {(direction: string) => void} turn
 */
export function onSwipe(surface, turn) {
  let start = { x: 0, y: 0 };
  let lastDirection = "";

  surface.addEventListener("pointerdown", (event) => {
    start = { x: event.clientX, y: event.clientY };
    lastDirection = "";
  });
  surface.addEventListener("pointermove", (event) => {
    if (!event.buttons || event.target instanceof HTMLInputElement) return;
    const dx = event.clientX - start.x;
    const dy = event.clientY - start.y;
    if (Math.hypot(dx, dy) < SWIPE_PX) return;
    const direction = directionOf(dx, dy);
    if (direction !== lastDirection) turn(direction);
    start = { x: event.clientX, y: event.clientY };
    lastDirection = direction;
  });
}

/**
 * @param {number} dx
 * @param {number} dy
 */
function directionOf(dx, dy) {
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? "right" : "left";
  return dy > 0 ? "down" : "up";
}
