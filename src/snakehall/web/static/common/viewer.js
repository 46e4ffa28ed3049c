// This is all that /viewer has. It runs in a frame with no origin, and becomes the page that it is sent.
globalThis.onmessage = ({ source, data }) => {
  if (source !== parent) return;
  document.open();
  document.write(data);
  document.close();
};
