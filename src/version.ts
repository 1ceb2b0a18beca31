/** Written out, since a program that bundles Sediment has no `package.json` of ours to read. */
export const VERSION: string = '0.1.0';
