// Play, pause and scrub, on the elements #play, #frame, #time and #speed.

import {by_id} from './dom.js';

/** The last of these rising times that is not after `time`. */
function frame_at(times, time) {
  let [low, high] = [0, times.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = times[middle] <= time ? [middle, high] : [low, middle];
  }
  return low;
}

export class Player {
  /** `times` has each frame's, in seconds from 0. `show` gets the number of a frame. */
  constructor(times, show) {
    Object.assign(this, {times, show, last: times.length - 1, frame: 0, request: 0});
    this.decimals = Math.min(Math.max(Math.ceil(-Math.log10(times[1] || 1)), 0), 20);
    by_id('frame').max = this.last;
    by_id('frame').addEventListener('input', ({target}) => {
      this.pause();
      this.seek(target.valueAsNumber);
    });
    by_id('play').addEventListener('click', () => this.toggle());
    document.addEventListener('keydown', (event) => {
      // These have a use of their own for the space bar.
      if (event.key !== ' ' || event.target.matches('button, select, [type=checkbox]')) return;
      event.preventDefault();
      this.toggle();
    });
    this.pause();
    this.seek(0);
  }

  seek(frame) {
    const [now, end] = [frame, this.last].map((i) => this.times[i].toFixed(this.decimals));
    this.frame = frame;
    by_id('frame').value = frame;
    by_id('time').textContent = `${now.padStart(end.length, '\u2007')} of ${end} s`;
    this.show(frame);
  }

  toggle() {
    if (this.request) this.pause();
    else this.play();
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    by_id('play').textContent = 'Play';
  }

  play() {
    if (this.frame === this.last) this.seek(0);
    let [time, clock] = [this.times[this.frame], undefined];
    const advance = (now) => {
      // A hidden tab gets no frames, and should not jump ahead when it comes back.
      time += Math.min((now - (clock ?? now)) / 1000, 0.5) * by_id('speed').value;
      clock = now;
      this.request = requestAnimationFrame(advance);
      const frame = frame_at(this.times, time);
      if (frame !== this.frame) this.seek(frame);
      if (frame === this.last) this.pause();
    };
    this.request = requestAnimationFrame(advance);
    by_id('play').textContent = 'Pause';
  }
}
