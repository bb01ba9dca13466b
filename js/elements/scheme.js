// Makes a panel light or dark to suit the page behind it, however that page switches its theme.

/** @type {Map<Element, HTMLElement>} From each element to the wrapper in its shadow root. */
const followers = new Map();
const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

/** Any CSS colour, as a lightness and an opacity from 0 to 1. @param {string} colour */
function measure(colour) {
  if (!canvas) return { lightness: 0, opacity: 0 };
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
  return { lightness: (0.3 * red + 0.6 * green + 0.1 * blue) / 255, opacity: alpha / 255 };
}

/** @param {Element} element */
function isOnDark(element) {
  for (let behind = element.parentElement; behind; behind = behind.parentElement) {
    const { lightness, opacity } = measure(getComputedStyle(behind).backgroundColor);
    if (opacity > 0.5) return lightness < 0.5;
  }
  return measure(getComputedStyle(element).color).lightness > 0.5;
}

/** @param {HTMLElement} wrapper @param {Element} element */
function apply(wrapper, element) {
  wrapper.style.colorScheme = isOnDark(element) ? "dark" : "light";
}

const refresh = () => followers.forEach(apply);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refresh);
const themeSwitches = new MutationObserver(refresh);
for (const root of [document.documentElement, document.body]) {
  themeSwitches.observe(root, { attributes: true });
  root.addEventListener("transitionend", ({ target }) => target === root && refresh());
}

/** @param {Element} element @param {HTMLElement} wrapper */
export function followScheme(element, wrapper) {
  followers.set(element, wrapper);
  apply(wrapper, element);
}
