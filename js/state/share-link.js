// Code in a URL fragment: `#code=1.` and then deflated UTF-8 in base64url.

const PREFIX = "#code=";
const VERSION = "1.";
const MOST_BYTES = 1_000_000;

/** @param {string} fragment */
export const carriesCode = (fragment) => fragment.startsWith(PREFIX);

/** @param {string} code */
export async function encodeFragment(code) {
  const stream = new Blob([code]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = await new Response(stream).bytes();
  return PREFIX + VERSION + bytes.toBase64({ alphabet: "base64url", omitPadding: true });
}

/** @param {string} fragment @throws If the link is damaged, too large or from a later version. */
export async function decodeFragment(fragment) {
  if (!fragment.startsWith(PREFIX + VERSION))
    throw new Error("This link is not in a form that this Larder can read.");
  const base64 = fragment.slice((PREFIX + VERSION).length);
  let total = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      total += chunk.length;
      if (total > MOST_BYTES) output.error(new RangeError());
      else output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.fromBase64(base64, { alphabet: "base64url" });
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(inflated.pipeThrough(limit)).text();
  } catch {
    if (total > MOST_BYTES)
      throw new Error("This link holds more than 1 MB of code, which is Larder's limit.");
    throw new Error("This link is damaged. Part of it may have been cut off when it was copied.");
  }
}
