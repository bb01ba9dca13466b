// The response headers that a site needs. The server, the service worker and _headers all use these.

export const SITE_HEADERS = {
  // Threads on the site's own pages.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  // Threads in a frame of another site's page.
  "Document-Isolation-Policy": "isolate-and-require-corp",
  // Other sites may load embed.js and the frame.
  "Cross-Origin-Resource-Policy": "cross-origin",
  "Access-Control-Allow-Origin": "*",
};
