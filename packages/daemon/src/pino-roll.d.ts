declare module 'pino-roll' {
  export default function roll(options: Record<string, unknown>): Promise<NodeJS.WritableStream>;
}
