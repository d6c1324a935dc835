// Starts the page, or tells an old browser why not. Every browser can read this file.

(function () {
  var isRecent = window.CSS && CSS.supports("color", "light-dark(red, red)") && CSS.supports("selector(:has(a))");
  if (isRecent) {
    var script = document.createElement("script");
    script.type = "module";
    script.src = "main.js";
    document.head.appendChild(script);
  } else {
    document.body.textContent = "This browser is too old for rtfront’s page. It needs Chrome or Edge 123, Firefox 121, Safari 17.5, or later.";
  }
})();
