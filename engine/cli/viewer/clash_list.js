// The list of pairs on the page of `graze clash`, with its headings and filters.

import {pair_colors} from './clash_scenes.js';
import {by_id, element, format_count} from './dom.js';
import {swatch} from './viewer.js';

/** A long list gets its rows this many at a time, so that typing a filter stays quick. */
const rows_at_once = 200;

const number_columns = [
  {key: 'interference', heading: 'Interference',
    title: 'How far the deepest point of one part lies inside the other'},
  {key: 'distance', heading: 'Distance',
    title: 'The gap, or minus the shortest move that frees the parts'},
];

/** Sends 'filter' when `matches` changes, and 'choose' when `chosen` does. */
export class PairList extends EventTarget {
  constructor(pairs, parts) {
    super();
    // `chosen` is a pair, or null for the whole assembly.
    Object.assign(this, {pairs, parts, chosen: null, matches: pairs, rows: []});
    by_id('headings').append(element('span', {class: 'numbers'},
      ...number_columns.map(({heading, title}) => element('span', {title}, heading)),
      element('span', {}, 'Verdict')));
    by_id('headings').hidden = pairs.length === 0;
    for (const label of new Set(pairs.map((pair) => pair.label))) {
      by_id('verdicts').append(element('option', {}, label));
    }

    this.more = element('button', {id: 'more'});
    this.more.addEventListener('click', () => this.step_to(this.rows.length));
    by_id('assembly').addEventListener('click', () => this.step_to(-1));
    for (const id of ['search', 'verdicts']) {
      by_id(id).addEventListener('input', () => this.filter());
    }
    by_id('pairs').parentNode.addEventListener('keydown', (event) => {
      const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
      if (!step || event.target.matches('select')) return;
      event.preventDefault();
      const index = this.matches.indexOf(this.chosen) + step;
      if (index >= -1 && index < this.matches.length) this.step_to(index);
    });
    this.filter();
  }

  /** Keeps the pairs of the chosen verdict whose two names hold every word that was typed. */
  filter() {
    const words = by_id('search').value.toLowerCase().split(/\s+/);
    const verdict = by_id('verdicts').value;
    this.matches = this.pairs.filter((pair) => {
      const names = `${this.parts[pair.a].name} ${this.parts[pair.b].name}`.toLowerCase();
      return (!verdict || pair.label === verdict) && words.every((word) => names.includes(word));
    });
    const total = format_count(this.pairs.length, 'pair');
    by_id('matches').textContent = this.matches.length === this.pairs.length ? total :
      `${this.matches.length.toLocaleString('en-US')} of ${total}`;
    this.rows = [];
    by_id('pairs').replaceChildren(this.more);
    by_id('pairs').scrollTop = 0;
    this.add_rows();
    this.mark_chosen();
    this.dispatchEvent(new Event('filter'));
  }

  add_rows() {
    const start = this.rows.length;
    const rows = this.matches.slice(start, start + rows_at_once)
      .map((pair, i) => this.row_of(pair, start + i));
    this.rows.push(...rows);
    this.more.before(...rows);
    const left = this.matches.length - this.rows.length;
    this.more.textContent = `Show more (${left.toLocaleString('en-US')} left)`;
    this.more.hidden = left === 0;
  }

  row_of(pair, index) {
    const numbers = element('span', {class: 'numbers'},
      ...number_columns.map(({key}) => element('span', {}, pair[key])),
      element('strong', {class: pair.is_new_clash ? pair.verdict : ''}, pair.label));
    const names = [pair.a, pair.b].map((part, side) => element('span', {class: 'name'},
      swatch(pair_colors[side]), element('bdi', {}, this.parts[part].name)));
    const row = element('button', {class: 'pair'}, numbers, ...names);
    row.addEventListener('click', () => this.step_to(index));
    return row;
  }

  /** Chooses a pair by its place among the matches, or the whole assembly by -1. */
  step_to(index) {
    while (index >= this.rows.length) this.add_rows();
    this.chosen = this.matches[index] ?? null;
    this.mark_chosen().focus();
    this.dispatchEvent(new Event('choose'));
  }

  /** Returns the chosen row, unless the filter has removed it. */
  mark_chosen() {
    const row = this.chosen ? this.rows[this.matches.indexOf(this.chosen)] : by_id('assembly');
    document.querySelector('[aria-current]')?.removeAttribute('aria-current');
    row?.setAttribute('aria-current', 'true');
    return row;
  }
}
