/** Adds an account or signs one in, with aiq's own command in a terminal. That hands over to the vendor's. */
import { accountCommand } from '@aiq/api/account-command';
import { useEffect, useRef, useState } from 'preact/hooks';
import { openSocket } from '../api.ts';
import { Form } from '../parts/actions.tsx';
import { Card } from '../parts/basics.tsx';
import { Tickbox } from '../parts/fields.tsx';

const FIELDS = ['provider', 'name', 'home', 'current', 'way'];
/** Enough to hold the longest address that a vendor prints. */
const KEPT_OUTPUT = 16 * 1024;
// biome-ignore lint/suspicious/noControlCharactersInRegex: an address ends at a terminal's escape or bell.
const ADDRESS = /https:\/\/[^\s\x00-\x1f"'<>]+(?=[\s\x00-\x1f])/g;

/** The command runs once, for as long as this is in view. */
function Command({ query }: { query: URLSearchParams }) {
  const [ending, setEnding] = useState<string | null>(null);
  const [address, setAddress] = useState<string>();
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    let wanted = true;
    let close = () => {};
    const lost = () => setEnding((last) => last ?? 'The connection was lost, which ended the command.');
    import('../screen.ts').then(({ showScreen }) => {
      if (!wanted || !parent.current) return;
      const socket = openSocket(`account?${query}`);
      const onRelease = () => (document.activeElement as HTMLElement | null)?.blur();
      const remove = showScreen(parent.current, socket, { control: true, onShown() {}, onError: setEnding, onRelease });
      const decoder = new TextDecoder();
      let output = '';
      socket.addEventListener('message', ({ data }) => {
        if (typeof data === 'string') return;
        output = (output + decoder.decode(data, { stream: true })).slice(-KEPT_OUTPUT);
        // The address of a sign-in carries its parameters, and is longer than that of any help page.
        setAddress(output.match(ADDRESS)?.sort((a, b) => b.length - a.length)[0]);
      });
      socket.onclose = ({ reason }) =>
        reason ? setEnding(reason === '0' ? 'The command has finished.' : 'The command failed.') : lost();
      close = () => {
        socket.onclose = socket.onmessage = null;
        socket.close();
        remove();
      };
    }, lost);
    return () => {
      wanted = false;
      close();
    };
  }, []);
  const words = accountCommand((name) => query.get(name) ?? '').filter((word) => word !== '--');
  return (
    <div class="console" data-control={ending === null}>
      <div class="console-bar">
        <span role="status">{ending ?? `aiq ${words.join(' ')} is running. Ctrl-] leaves the terminal.`}</span>
        {address && ending === null && (
          <a class="button" href={address} target="_blank" rel="noreferrer">
            Open {/\/\/([^/?#]*)/.exec(address)?.[1]}
          </a>
        )}
      </div>
      <div class="console-scroll">
        <div class="console-screen" ref={parent} />
      </div>
    </div>
  );
}

const NewAccountFields = ({ providers }: { providers: string[] }) => (
  <>
    <label>
      Provider
      <select name="provider">
        {providers.map((provider) => (
          <option key={provider}>{provider}</option>
        ))}
      </select>
    </label>
    <label>
      Name
      <input name="name" required placeholder="Your own, such as work" spellcheck={false} />
    </label>
    <label>
      Folder for its login
      <input name="home" placeholder="Optional" spellcheck={false} />
    </label>
    <Tickbox name="current">Adopt the login that the vendor's CLI already has</Tickbox>
  </>
);

/** With no `account` it adds one. */
export function AccountSignIn({ account = '', providers }: { account?: string; providers: string[] }) {
  const [run, setRun] = useState<{ n: number; query: URLSearchParams }>();
  async function start(field: (name: string) => string): Promise<void> {
    const query = new URLSearchParams([['account', account], ...FIELDS.map((name) => [name, field(name).trim()])]);
    setRun({ n: (run?.n ?? 0) + 1, query });
  }
  return (
    <Card title={account ? `Sign in ${account}` : 'Add an account'}>
      <div class="body">
        <p class="soft">
          The vendor's own command signs you in, in a terminal on this page. aiq keeps nothing that you type there.
          Leaving this view ends the command.
        </p>
        <Form
          class="fields"
          draft={`sign in ${account}`}
          label={account ? 'Start the sign-in' : 'Add the account'}
          submit={start}
          keeps
        >
          {!account && <NewAccountFields providers={providers} />}
          <label class="half">
            Way to sign in
            <select name="way">
              <option value="">Let aiq choose</option>
              <option value="browser">In a browser on the machine that runs aiq</option>
              <option value="device-auth">With a code, on any device</option>
            </select>
          </label>
        </Form>
        {run && <Command key={run.n} query={run.query} />}
      </div>
    </Card>
  );
}
