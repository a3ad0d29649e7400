// Runs before Streamlit's own script. It is written so that even an old browser can read it.

(function () {
  if (!HTMLElement.prototype.showPopover) {
    addEventListener("DOMContentLoaded", function () {
      document.body.innerHTML = document.getElementById("too-old").innerHTML;
    });
    return;
  }

  // Streamlit calls this as it loads. Safari has it from 18.4 on.
  var iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
  if (!iterators.toArray) {
    Object.defineProperty(iterators, "toArray", { writable: true, value: function () { return Array.from(this); } });
  }

  // The page owns the address, and Streamlit follows it.
  history.pushState = history.replaceState = function () {};

  // The page says itself when the connection is lost. Streamlit would ask about the internet.
  // Told where the app's root is, it need not try one address after another.
  window.__streamlit = { HOST_CONFIG: { blockErrorDialogs: true }, BACKEND_BASE_URL: new URL(".", location.href).href };

  // Streamlit would fetch its icons ahead: 375 kB, for a menu that few open. They still come when it is opened.
  var loadFont = document.fonts.load.bind(document.fonts);
  document.fonts.load = function (font, text) {
    return /Material Symbols/.test(font) ? Promise.resolve([]) : loadFont(font, text);
  };

  // Streamlit would remember light or dark for each path on its own.
  ["getItem", "setItem"].forEach(function (name) {
    var own = Storage.prototype[name];
    Storage.prototype[name] = function (key, value) {
      return own.call(this, String(key).replace(/^stActiveTheme-.*-v/, "stActiveTheme-/-v"), value);
    };
  });
})();
