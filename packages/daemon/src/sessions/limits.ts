/** About a quarter of a million tokens, which is more than a fresh context can work with. */
export const LARGEST_TASK = 1024 * 1024;
/** The vendors cut what a hook hands to an agent at about 10,000 characters. */
export const LARGEST_MESSAGE = 8000;
