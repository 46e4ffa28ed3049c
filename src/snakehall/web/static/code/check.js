// This says why, if the rest of /code cannot start. It must run in a browser that is too old for
// the rest, so it is no module, and it keeps to old syntax.
{
  const NOT_DOWNLOADED =
    "Part of this page could not be downloaded. Check your connection, and reload the page.";

  /** @param {string} id */
  const reveal = (id, text = "") => {
    for (const notice of document.querySelectorAll(`#${id}`)) {
      if (text) notice.textContent = text;
      notice.removeAttribute("hidden");
    }
  };

  /** @param {Event} event */
  const explain = (event) => {
    if (event.target instanceof HTMLScriptElement || !("CodeMirror" in window)) {
      reveal("trouble", NOT_DOWNLOADED);
    } else if (event instanceof ErrorEvent) {
      // Stored text that is not JSON gives a SyntaxError too.
      const isNewSyntax = event.error instanceof SyntaxError && !/JSON/.test(event.message);
      if (isNewSyntax) {
        reveal("too-old");
      } else {
        reveal("trouble", `This page could not start. Try reloading it. ${event.message}`);
      }
    } else {
      return;
    }
    for (const loading of document.querySelectorAll("#loading")) loading.setAttribute("hidden", "");
  };

  // A script's failure to download does not bubble, so this listens on the way down.
  addEventListener("error", explain, true);
  addEventListener("load", () => removeEventListener("error", explain, true));
  if (!("noModule" in HTMLScriptElement.prototype)) reveal("too-old");
}
