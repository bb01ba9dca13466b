// An Emscripten library that takes the engine's imports from the loader's `imports` option.
// Pool threads get no options, and call only the clock.

const supplied = [
  "stop_requested",
  "take_messages",
  "serve_disk",
  "events",
  "udf",
  "reply",
  "file_stat",
  "folder_list",
  "folder_make",
  "file_remove",
  "file_read",
  "file_append",
];

addToLibrary({ js_now_ms: () => performance.timeOrigin + performance.now() });
for (const name of supplied) {
  addToLibrary({ [`js_${name}`]: `Module["imports"] ? Module["imports"]["${name}"] : abort` });
}
