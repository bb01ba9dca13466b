// The oldest browsers that a site's scripts and styles are bundled for, as esbuild names them.

export const BROWSERS = ["chrome156", "firefox153", "safari26"];
