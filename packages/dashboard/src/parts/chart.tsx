import type { AccountReadings } from '@aiq/api/documents/details';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Plot } from '../plot.ts';

export function Chart({ windows, range, now }: { windows: AccountReadings; range: number; now: number }) {
  const parent = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot>(undefined);
  const [library, setLibrary] = useState<typeof import('../plot.ts')>();
  useEffect(() => {
    void import('../plot.ts').then(setLibrary);
  }, []);
  useEffect(() => {
    if (parent.current) plot.current = library?.showPlot(parent.current, windows, range, now);
    return plot.current?.remove;
  }, [library, range, windows.map(({ window }) => window.key).join()]);
  useEffect(() => plot.current?.update(windows, now), [windows, now]);
  return <div class="chart" ref={parent} />;
}
