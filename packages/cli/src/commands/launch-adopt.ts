/** A bundle of its own, so that a launch whose providers all have accounts does not load the probes. */
export { adoptSignedIn } from '@aiq/pool/adoption';
