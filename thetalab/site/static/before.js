// The one script inside each document. It is written so that even an old browser can read it.
// It settles the address, the language and the theme, and then loads the rest.

(function () {
  var site = (window.site = JSON.parse(document.getElementById("site").textContent));
  var html = document.documentElement;

  // A file server answers "forward" with "forward/". Every page stands at the site's root, as on the server.
  var path = location.pathname.replace(/\/index\.html$/, "").replace(/\/$/, "");
  site.root = (site.folder ? path.slice(0, path.lastIndexOf("/")) : path) + "/";
  history.replaceState(null, "", site.root + site.address.slice(1) + location.search);
  site.files = location.origin + site.root + site.build + "/";

  // What the visitor has chosen, now or on an earlier visit.
  site.choice = function (name, chosen) {
    try {
      if (chosen) localStorage.setItem("thetalab-" + name, chosen);
      return localStorage.getItem("thetalab-" + name);
    } catch (blocked) { // eslint-disable-line no-unused-vars
      return chosen;
    }
  };

  function known(tag) {
    var language = String(tag).trim().toLowerCase().split(/[-_]/)[0];
    return Object.keys(site.languages).indexOf(language) < 0 ? "" : language;
  }
  var asked = known(new URLSearchParams(location.search).get("lang"));
  site.language = [site.choice("language", asked)].concat(navigator.languages, "en").map(known).filter(Boolean)[0];
  site.words = site.languages[site.language];
  html.lang = site.words.tag;

  var dark = matchMedia("(prefers-color-scheme: dark)");
  site.showTheme = function (chosen) {
    var theme = (html.dataset.chosenTheme = site.choice("theme", chosen) || "system");
    html.dataset.theme = theme === "system" ? (dark.matches ? "dark" : "light") : theme;
  };
  site.showTheme();
  dark.onchange = function () { site.showTheme(); };

  // A file that is missing may have gone with a new build. Then this document is out of date too.
  site.fail = function (words) {
    function say() { document.body.innerHTML = words; }
    fetch(site.root, { cache: "no-cache" })
      .then(function (response) { return response.text(); })
      .then(function (text) { return /id="site"/.test(text) && text.indexOf(site.build) < 0 ? location.reload() : say(); }, say);
  };

  function add(name, attributes) {
    return document.head.appendChild(Object.assign(document.createElement(name), attributes));
  }
  if (!HTMLElement.prototype.showPopover || !window.WebAssembly) return (document.body.innerHTML = site.words.tooOld);
  function failed() { site.fail(site.words.failed); }
  function run() { add("script", { type: "module", src: site.files + "site/host.js", onerror: failed }); }
  add("link", { rel: "stylesheet", href: site.files + "engine/all.css", onload: run, onerror: failed });
  site.scripts.forEach(function (name) { add("link", { rel: "modulepreload", href: site.files + name }); });
})();
