// Hands files to the learner, and takes them.

/** @param {string} name @param {Blob} contents */
export function download(name, contents) {
  // As plain bytes, so that a browser never shows a script's file as a page of this site.
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Opens the file picker. @param {string} accept @param {(file: File) => void} onFile */
export function pickFile(accept, onFile) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.onchange = () => [...(input.files ?? [])].forEach(onFile);
  input.click();
}
