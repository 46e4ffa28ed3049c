// No module, and in old syntax: it must run in a browser that cannot run the rest of /code.
addEventListener("load", () => {
  const notice = document.getElementById("too-old");
  if (notice && !document.querySelector(".CodeMirror")) notice.hidden = false;
});
