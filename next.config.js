const securityHeaders = [
  // A page that framed the board could trick its owner into approving a gate.
  {
    key: "Content-Security-Policy",
    value: "frame-ancestors 'none'; base-uri 'none'; object-src 'none'; form-action 'self'",
  },
  { key: "X-Frame-Options", value: "DENY" },
  { key: "X-Content-Type-Options", value: "nosniff" },
  // Not "no-referrer", which would blank the Origin of the board's own form posts.
  { key: "Referrer-Policy", value: "same-origin" },
  { key: "Cross-Origin-Opener-Policy", value: "same-origin" },
];

/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  // `npm run typecheck` does this, so that a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  outputFileTracingRoot: import.meta.dirname,
  // Nothing reads the lists of files for a standalone deployment, and making them is much of a build's time.
  outputFileTracingExcludes: { "*": ["**/*"] },
  webpack(config) {
    config.cache = false;
    config.plugins = config.plugins.filter(
      (/** @type {object} */ plugin) => plugin.constructor.name !== "TraceEntryPointsPlugin",
    );

    return config;
  },
  // `npm run dev` uses Turbopack, which needs none of the above.
  turbopack: {},
  devIndicators: { position: "bottom-right" },
  allowedDevOrigins: ["127.0.0.1"],
  experimental: {
    optimizePackageImports: ["radix-ui"],
    // A page is loaded when it is first asked for, and not all of them before the first.
    preloadEntriesOnStart: false,
  },
  headers: async () => [{ source: "/:path*", headers: securityHeaders }],
};
