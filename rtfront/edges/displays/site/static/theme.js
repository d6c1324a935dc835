// Light or dark, and the style sheet's colours and fonts for the canvases.

import { recall, store } from "./stored.js";

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const COLOURS = ["card", "ink", "muted", "line", "wash", "accent", "trail", "good", "trouble"];

export const theme = {};

export function followTheme(button, onChange) {
  const update = () => {
    readStyles();
    onChange();
  };
  button.onclick = () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches;
    root.dataset.theme = dark ? "light" : "dark";
    store("localStorage", "theme", root.dataset.theme);
    update();
  };
  root.dataset.theme = recall("localStorage", "theme") ?? "";
  systemIsDark.onchange = matchMedia("(forced-colors: active)").onchange = update;
  update();
}

// Runs `draw` with the colours for paper.
export function onPaper(draw) {
  readStyles("paper");
  draw();
  readStyles();
}

function readStyles(className = "") {
  // Only a property that is in use has its `light-dark()` resolved.
  const probe = document.body.appendChild(document.createElement("span"));
  probe.className = className;
  probe.style.forcedColorAdjust = "none"; // or else a high-contrast mode would make them all one colour
  for (const name of COLOURS) {
    probe.style.color = `var(--${name})`;
    theme[name] = getComputedStyle(probe).color;
  }
  theme.font = getComputedStyle(probe).fontFamily;
  probe.className = "ipa";
  theme.ipaFont = getComputedStyle(probe).fontFamily;
  probe.remove();
}
