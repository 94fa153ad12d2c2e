// What every page has: the theme switch, steppers and suggestions.
{
  const root = document.documentElement;

  /**
   * A browser may forbid storage, and the theme then lasts only for this page.
   * @param {(storage: Storage) => void} use
   */
  const withStorage = (use) => {
    try {
      use(localStorage);
    } catch {}
  };
  withStorage((storage) => (root.dataset.theme = storage.getItem("theme") ?? ""));

  /**
   * @param {HTMLInputElement} input
   * @param {string | number} value
   */
  const fill = (input, value) => {
    input.value = String(value);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };

  document.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (button?.id === "theme") {
      const theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
      root.dataset.theme = theme;
      withStorage((storage) => storage.setItem("theme", theme));
    } else if (button?.dataset.step) {
      const input = button.parentElement.querySelector("input");
      const wanted = Number(input.value) + Number(button.dataset.step);
      fill(input, Math.min(Number(input.max || Infinity), Math.max(Number(input.min || -Infinity), wanted)));
    } else if (button?.dataset.fills) {
      fill(/** @type {HTMLInputElement} */ (document.getElementById(button.dataset.fills)), button.value);
    }
  });
}
