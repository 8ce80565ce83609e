/** @type {(root: string, alias: Record<string, string>) => Promise<import('esbuild').OutputFile[]>} */
export const bundleDashboard = async () => [];
