// JSON in the browser's storage, which may be forbidden, full or damaged. The page works without it.

// `shelf` is "localStorage", which lasts, or "sessionStorage", which goes with the tab.
export function recall(shelf, name) {
  try {
    return JSON.parse(window[shelf].getItem(`rtfront.${name}`));
  } catch {
    return null;
  }
}

// Returns whether it was stored.
export function store(shelf, name, value) {
  try {
    window[shelf].setItem(`rtfront.${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
