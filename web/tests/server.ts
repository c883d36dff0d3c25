// Serves the built site for the tests, on a free port and under a path, as a static host might.

import { preview } from "vite";

export default async function serve(): Promise<() => Promise<void>> {
  const server = await preview({ base: "/site/", preview: { host: "127.0.0.1", port: 0 } });
  process.env.SITE = server.resolvedUrls?.local[0];
  return () => server.close();
}
