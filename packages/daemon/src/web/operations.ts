import { UserError } from '@aiq/core/errors';
import * as v from 'valibot';
import { operation } from '../api/operation.ts';
import { createLink } from './links.ts';

export const webOperations = {
  'ui.link': operation(v.object({ folder: v.optional(v.string()) }), ({ pool, url }, { folder }) => {
    if (url) return { url, ...createLink(pool.db, url, folder) };
    throw new UserError(
      `The daemon could not listen on ${pool.config.daemon.listen}, or on any port there. Its log is in ${pool.paths.logs}.`,
    );
  }),
};
