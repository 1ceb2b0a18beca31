import { defineConfig } from 'vite';

export default defineConfig({
  // Relative, so that the page also works below a proxy's prefix.
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    target: 'es2022',
    assetsInlineLimit: 0,
    rollupOptions: {
      // Some of zod's comments only look like annotations.
      onwarn: (warning, warn) => warning.code === 'INVALID_ANNOTATION' || warn(warning),
    },
  },
  server: { proxy: { '/v1': { target: 'http://127.0.0.1:7733', changeOrigin: false } } },
});
