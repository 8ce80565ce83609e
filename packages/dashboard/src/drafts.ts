/** What has been typed into each form and not yet sent. It may hold secrets, so it is kept in memory only. */

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const drafts = new Map<string, Record<string, string | boolean>>();

const fieldsOf = (form: HTMLFormElement) => [
  ...form.querySelectorAll<Field>('input[name], textarea[name], select[name]'),
];
const isTicked = (field: Field): field is HTMLInputElement => field.type === 'checkbox' || field.type === 'radio';
const keyOf = (field: Field): string => (isTicked(field) ? `${field.name} ${field.value}` : field.name);

export function saveDraft(name: string, form: HTMLFormElement): void {
  const values = fieldsOf(form).map((field) => [keyOf(field), isTicked(field) ? field.checked : field.value]);
  drafts.set(name, { ...drafts.get(name), ...Object.fromEntries(values) });
}

export function restoreDraft(name: string, form: HTMLFormElement): void {
  for (const field of fieldsOf(form)) {
    const value = drafts.get(name)?.[keyOf(field)];
    if (typeof value === 'boolean' && isTicked(field)) field.checked = value;
    else if (typeof value === 'string' && field.value !== value) field.value = value;
  }
}

export const dropDraft = (name: string): void => void drafts.delete(name);
