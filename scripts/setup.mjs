// Makes a checkout ready for its tests and benchmarks.
import { prepareCheckout } from './checkout.mjs';

prepareCheckout('test');
