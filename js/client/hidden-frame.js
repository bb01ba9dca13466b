// Adds an invisible frame to the page, and waits for its script to say that it is listening.

const ANSWER_MS = 20_000;

/**
 * @param {Record<string, string>} attributes
 * @param {string} origin The origin that the answer must come from.
 * @returns {{ element: HTMLIFrameElement, ready: Promise<Window> }}
 */
export function addHiddenFrame(attributes, origin) {
  const element = document.createElement("iframe");
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.title = "Larder's runtime";
  element.style.setProperty("display", "none", "important");

  const listening = new AbortController();
  /** @type {Promise<Window>} */
  const ready = new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error("its frame did not answer. The page or the network may block it.")),
      ANSWER_MS,
    );
    /** @param {MessageEvent} event */
    const onMessage = (event) => {
      const source = element.contentWindow;
      if (!source || event.source !== source || event.origin !== origin) return;
      clearTimeout(timer);
      resolve(source);
    };
    addEventListener("message", onMessage, { signal: listening.signal });
  });
  // Outside the body, which some sites replace as the reader navigates.
  document.documentElement.append(element);
  return { element, ready: ready.finally(() => listening.abort()) };
}

/**
 * The frame's side: hears only the page that holds it.
 * @param {(event: MessageEvent) => void} onMessage
 */
export function listenToParent(onMessage) {
  if (parent === window) return;
  addEventListener("message", (event) => event.source === parent && onMessage(event));
  parent.postMessage("larder-frame-ready", "*");
}
