// Loads the demo, or says why it cannot run. This is a plain script in old syntax, so that it runs where the demo does not.

(function () {
  const message = /** @type {HTMLElement} */ (document.getElementById("message"));
  /** @param {string} reason */
  function refuse(reason) {
    message.textContent = reason;
    message.className = "failed";
    /** @type {HTMLElement} */ (document.getElementById("progress")).hidden = true;
  }
  if (location.protocol === "file:") return refuse("This page must come from a web server. Any static one will do.");
  const advice = " The demo runs in Chrome 95, Firefox 114, Safari 16.4, and later versions.";
  if (typeof WebAssembly !== "object")
    return refuse("This browser cannot run the demo, because it has no WebAssembly." + advice);
  const script = document.createElement("script");
  script.type = "module";
  script.src = "main.js";
  script.onerror = function () {
    refuse("The demo could not be loaded. Check the connection, and reload the page.");
  };
  addEventListener("error", function (event) {
    if (event.error instanceof SyntaxError) refuse("This browser is too old to run the demo." + advice);
  });
  document.body.appendChild(script);
})();
