// Drives WebKitGTK on a virtual display, by plain WebDriver. It needs webkit2gtk-driver and xvfb.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const TIME_LIMIT_MS = 240_000;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function send(method, url, body) {
  const response = await fetch(url, { method, body: JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

async function untilListening(url) {
  for (let attempt = 0; attempt < 60; attempt++) {
    if (await send("GET", `${url}/status`).catch(() => false)) return;
    await sleep(500);
  }
  throw new Error("WebKitWebDriver did not start. Install webkit2gtk-driver and xvfb.");
}

/** One tab, with `goto` and `evaluate` as in Playwright. It is closed when the test ends. */
export async function openWebKit(t, settings) {
  const port = await freePort();
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    env: { ...process.env, ...settings },
    stdio: "ignore",
  });
  await once(driver, "spawn");
  t.after(() => process.kill(-driver.pid));
  const url = `http://127.0.0.1:${port}`;
  await untilListening(url);
  const { sessionId, capabilities } = await send("POST", `${url}/session`, {
    capabilities: { alwaysMatch: { timeouts: { script: TIME_LIMIT_MS } } },
  });
  const command = (name, body) => send("POST", `${url}/session/${sessionId}/${name}`, body);
  return {
    version: capabilities.browserVersion,
    processGroup: driver.pid,
    goto: (address) => command("url", { url: address }),
    reload: () => command("refresh", {}),
    evaluate: (action, ...args) =>
      command("execute/sync", { script: `return (${action})(...arguments)`, args }),
  };
}
