// A live brain runs in this page, so the page must not be left by accident.
import { byId } from "../common/dom.js";

/**
 * While a brain is live, say that the page must stay open, open links in another tab, and have the
 * browser ask before it leaves.
 * @param {boolean} isLive
 */
export function stayOpen(isLive) {
  byId("stay-open").hidden = !isLive;
  if (isLive) {
    addEventListener("click", openInAnotherTab);
    addEventListener("beforeunload", askFirst);
  } else {
    removeEventListener("click", openInAnotherTab);
    removeEventListener("beforeunload", askFirst);
  }
}

/** @param {MouseEvent} event */
function openInAnotherTab({ target }) {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link && !link.download && !link.getAttribute("href")?.startsWith("#")) link.target = "_blank";
}

/** @param {BeforeUnloadEvent} event */
function askFirst(event) {
  event.preventDefault();
}
