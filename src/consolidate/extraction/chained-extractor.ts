import type { Extractor } from './extractor.js';

export const chainedExtractor: Extractor = async () => ({ candidates: [], rejected: [], notices: [] });
