// The owner's settings. The referee says which there are; each is saved as it is changed.

import { Card, Heading, html, useState } from "./elements.js";
import { ask } from "./referee.js";

function Control({ field: { name, options, highest, step, slider }, value, onSet }) {
  const note = `${name}-note`;
  if (typeof value === "boolean") {
    return html`<input type="checkbox" checked=${value} aria-describedby=${note}
      onChange=${({ target }) => onSet(target.checked)} />`;
  }
  if (options) {
    return html`
      <select aria-describedby=${note} onChange=${({ target }) => onSet(options[target.selectedIndex][0])}>
        ${options.map(([each, label]) => html`<option selected=${each === value}>${label}</option>`)}
      </select>`;
  }
  // Left uncontrolled, so that an update from the table does not undo what is being typed.
  return html`<input type=${slider ? "range" : "number"} min="0" max=${highest} step=${step}
    defaultValue=${value} aria-describedby=${note} onChange=${({ target }) => onSet(Number(target.value))} />`;
}

function Setting({ field, saved, fault }) {
  const [value, setValue] = useState(saved);
  const [outcome, setOutcome] = useState({ trouble: fault });
  const [refusals, setRefusals] = useState(0);
  async function set(wanted) {
    setValue(wanted);
    setOutcome({ words: "Saving…" });
    try {
      const { note, trouble } = await ask("/set-up/settings", { [field.name]: wanted });
      setOutcome({ words: note ?? "Saved.", trouble });
    } catch (error) {
      setValue(value);
      setRefusals(refusals + 1);
      setOutcome({ trouble: error.message });
    }
  }
  const { trouble } = outcome;
  return html`
    <div class="setting" data-setting=${field.name}>
      <label>${field.label}<${Control} key=${refusals} field=${field} value=${value} onSet=${set} /></label>
      <small id="${field.name}-note">${field.note}</small>
      <div role="status" class=${trouble ? "trouble" : null}>${trouble || outcome.words}</div>
    </div>`;
}

export function Settings({ overview: { settings, groups, device_faults: faults } }) {
  // A fault from before is shown once: by the setting that names the device, or else the first.
  const faultOf = ({ name, device }, fields) =>
    name === (fields.find((each) => each.name === device) ?? fields[0]).name && faults[device];
  const setting = (field, _, fields) => html`
    <${Setting} key=${field.name} field=${field} saved=${settings[field.name]}
      fault=${faultOf(field, fields)} />`;
  const group = ({ title, fields }) => html`
    <${Card} title=${title}>
      <div class="fields">${fields.map(setting)}</div>
    <//>`;
  return html`<${Heading} title="Settings" back="#set-up" />${groups.map(group)}`;
}
