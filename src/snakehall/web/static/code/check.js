// This says so if the browser is too old to run the rest of /code. It must run in such a browser,
// so it is no module, and it keeps to old syntax.
addEventListener("load", () => {
  const notice = document.getElementById("too-old");
  const editorStarted = document.querySelector(".CodeMirror") !== null;
  if (notice && !editorStarted) notice.hidden = false;
});
