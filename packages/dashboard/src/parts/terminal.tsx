import { SECOND } from '@aiq/core/time';
import { useEffect, useRef, useState } from 'preact/hooks';
import { openSocket } from '../api.ts';

const RETRY_MS = SECOND;

/** A session's pane, read-only until the user takes control. A lost connection comes back read-only. */
export function LiveTerminal({ id }: { id: string }) {
  const [control, setControl] = useState(false);
  const [expanded, setExpanded] = useState(false);
  const [attempt, setAttempt] = useState(0);
  const [problem, setProblem] = useState<string | null>('Connecting…');
  const [blank, setBlank] = useState(false);
  const parent = useRef<HTMLDivElement>(null);
  const toggle = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    let wanted = true;
    let close = () => {};
    function retry(): void {
      setProblem((last) => last ?? 'Reconnecting…');
      setTimeout(() => {
        if (!wanted) return;
        setControl(false);
        setAttempt(attempt + 1);
      }, RETRY_MS);
    }
    import('../screen.ts').then(({ showScreen }) => {
      if (!wanted || !parent.current) return;
      const socket = openSocket(`terminal/${id}${control ? '/control' : ''}`);
      const remove = showScreen(parent.current, socket, {
        control,
        onShown() {
          setProblem(null);
          setBlank(false);
        },
        onError(message) {
          setProblem(message);
          setBlank(true);
        },
        onRelease() {
          setControl(false);
          toggle.current?.focus();
        },
      });
      socket.onclose = retry;
      close = () => {
        socket.onclose = socket.onmessage = null;
        socket.close();
        remove();
      };
    }, retry);
    return () => {
      wanted = false;
      close();
    };
  }, [id, control, attempt]);

  function switchMode(): void {
    setProblem('Connecting…');
    setControl(!control);
  }
  function switchSize(): void {
    setExpanded(!expanded);
    if (control) parent.current?.querySelector('textarea')?.focus({ preventScroll: true });
  }
  const mode = control ? 'You have control. Ctrl-] gives it back.' : 'Watching, read-only';
  return (
    <div class="console" data-control={control} data-expanded={expanded} data-blank={blank}>
      <div class="console-bar">
        <span role="status">{problem ?? mode}</span>
        <button type="button" onClick={switchSize}>
          {expanded ? 'Shrink' : 'Expand'}
        </button>
        <button type="button" ref={toggle} onClick={switchMode}>
          {control ? 'Release control' : 'Take control'}
        </button>
      </div>
      <div class="console-scroll">
        <div class="console-screen" ref={parent} />
      </div>
    </div>
  );
}
