/** A bundle apart, since polling takes every provider's heavy half and most launches need none. */
export { pollAccount } from '@aiq/pool/poll';
