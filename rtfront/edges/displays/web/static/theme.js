// Light or dark, and the style sheet's colours and fonts for the canvases.

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = {};

export function followTheme(button, onChange) {
  const update = () => {
    readStyles();
    onChange();
  };
  button.onclick = () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches;
    root.dataset.theme = dark ? "light" : "dark";
    update();
  };
  systemIsDark.onchange = update;
  update();
}

function readStyles() {
  // Only a property that is in use has its `light-dark()` resolved.
  const probe = document.body.appendChild(document.createElement("span"));
  for (const name of ["card", "ink", "muted", "line", "wash", "accent", "trail"]) {
    probe.style.color = `var(--${name})`;
    theme[name] = getComputedStyle(probe).color;
  }
  theme.font = getComputedStyle(probe).fontFamily;
  probe.className = "ipa";
  theme.ipaFont = getComputedStyle(probe).fontFamily;
  probe.remove();
}
