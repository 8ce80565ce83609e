// biome-ignore lint/correctness/noUnresolvedImports: the library has no types, which is why they are here.
declare module 'pino-roll' {
  export default function roll(options: Record<string, unknown>): Promise<NodeJS.WritableStream>;
}
