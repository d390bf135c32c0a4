// Drives one tab of headless Chromium through the DevTools protocol, over a pipe.

import {spawn} from 'node:child_process';
import {once} from 'node:events';
import path from 'node:path';
import {pathToFileURL} from 'node:url';

const chromium_flags = [
  '--headless', '--remote-debugging-pipe', '--use-angle=swiftshader', '--enable-unsafe-swiftshader',
  '--disable-gpu-compositing', '--disable-dev-shm-usage', '--hide-scrollbars', '--no-first-run',
  '--disable-quic', '--disable-background-networking', '--disable-component-update',
  // Back then loads the page again, and restores its form, as browsers do with a large page.
  '--disable-features=BackForwardCache',
  '--disable-sync', '--host-resolver-rules=MAP * ~NOTFOUND',
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

/** Runs in the page: how many pixels of a PNG are of each clear hue, and a hash of them all. */
async function survey_picture(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const {data} = context.getImageData(0, 0, image.width, image.height);
  const survey = {red: 0, amber: 0, blue: 0, purple: 0, hash: 0};
  for (let i = 0; i < data.length; i += 4) {
    const [r, g, b] = data.subarray(i, i + 3);
    if (r > 2.5 * g && r > 2.5 * b) ++survey.red;
    if (g > 0.6 * r && g > 4 * b) ++survey.amber;
    if (b > 1.25 * r && g > r) ++survey.blue;
    if (b > r && r > 1.3 * g) ++survey.purple;
    survey.hash = (31 * survey.hash + r + g + b) | 0;
  }
  return survey;
}

export class Browser {
  constructor() {
    this.child = spawn(process.env.GRAZE_CHROMIUM,
      [...chromium_flags, `--user-data-dir=${path.resolve('browser-profile')}`],
      {stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe']});
    Object.assign(this, {last_id: 0, waiting: new Map(), problems: [], log: ''});
    this.child.stderr.on('data', (text) => this.log += text);
    this.closed = once(this.child, 'exit');

    let unfinished = '';
    this.child.stdio[4].setEncoding('utf8').on('data', (text) => {
      const messages = (unfinished + text).split('\0');
      unfinished = messages.pop();
      messages.forEach((message) => this.receive(JSON.parse(message)));
    });
  }

  async start(width, height) {
    const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
    this.session = (await this.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    for (const domain of ['Page', 'Runtime', 'Log', 'Network']) await this.send(`${domain}.enable`);
    await this.send('Emulation.setDeviceMetricsOverride',
      {width, height, deviceScaleFactor: 1, mobile: false});
    await this.send('Emulation.setEmulatedMedia',
      {features: [{name: 'prefers-color-scheme', value: 'light'}]});
  }

  async close() {
    this.child.kill();
    await this.closed;
    this.child.stdio.slice(2).forEach((stream) => stream.destroy());
  }

  /** Collects in `problems` all errors, WebGL's complaints, dialogs and fetches. */
  receive(message) {
    const {id, method, params} = message;
    const key = id || method;
    if (this.waiting.has(key)) this.waiting.get(key)(message);
    this.waiting.delete(key);
    if (method === 'Runtime.exceptionThrown' || method === 'Page.javascriptDialogOpening' ||
        (method === 'Network.requestWillBeSent' && params.type !== 'Document') ||
        (method === 'Log.entryAdded' && /INVALID|Security Policy/.test(params.entry.text))) {
      this.problems.push(JSON.stringify(params));
    }
  }

  /** The reply with this id, or the next event of this name. */
  wait_for(key) {
    return Promise.race([
      new Promise((resolve) => this.waiting.set(key, resolve)),
      this.closed.then(() => Promise.reject(new Error(`Chromium ended early:\n${this.log}`))),
    ]);
  }

  async send(method, params = {}) {
    const id = ++this.last_id;
    this.child.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
    const {result, error} = await this.wait_for(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async open(file) {
    await Promise.all([this.wait_for('Page.loadEventFired'),
      this.send('Page.navigate', {url: pathToFileURL(file).href})]);
    await this.settle();
  }

  /** Goes to another page, and then back. */
  async leave_and_return() {
    await Promise.all([this.wait_for('Page.loadEventFired'),
      this.send('Page.navigate', {url: 'about:blank'})]);
    const {currentIndex, entries} = await this.send('Page.getNavigationHistory');
    await Promise.all([this.wait_for('Page.loadEventFired'),
      this.send('Page.navigateToHistoryEntry', {entryId: entries[currentIndex - 1].id})]);
    await this.settle();
  }

  /** Calls a function in the page, with arguments that JSON can carry. */
  async run(action, ...args) {
    const {result, exceptionDetails} = await this.send('Runtime.evaluate',
      {expression: `(${action})(...${JSON.stringify(args)})`, awaitPromise: true,
        returnByValue: true});
    if (exceptionDetails) throw new Error(JSON.stringify(exceptionDetails));
    return result.value;
  }

  /** Waits until whatever has changed is drawn. */
  settle() {
    return this.run(() =>
      new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  }

  texts(selector) {
    return this.run((s) => [...document.querySelectorAll(s)].map((e) => e.textContent), selector);
  }

  rectangle(selector) {
    return this.run((s) => document.querySelector(s).getBoundingClientRect().toJSON(), selector);
  }

  async middle(selector) {
    const {x, y, width, height} = await this.rectangle(selector);
    return {x: x + width / 2, y: y + height / 2};
  }

  async survey(selector) {
    await this.settle();
    const {x, y, width, height} = await this.rectangle(selector);
    const {data} =
      await this.send('Page.captureScreenshot', {clip: {x, y, width, height, scale: 1}});
    return this.run(survey_picture, data);
  }

  /** Presses the left button in the middle of an element, moves, and lets go. */
  async drag(selector, right, down, {shift = false} = {}) {
    const from = await this.middle(selector);
    const to = {x: from.x + right, y: from.y + down};
    const mouse = (type, at) => this.send('Input.dispatchMouseEvent',
      {type, ...at, button: 'left', buttons: 1, clickCount: 1, modifiers: shift ? 8 : 0});
    await mouse('mousePressed', from);
    await mouse('mouseMoved', to);
    await mouse('mouseReleased', to);
  }

  click(selector) {
    return this.drag(selector, 0, 0);
  }

  /** Gives a value to a slider, a list or a text field, as a user would. */
  set(selector, value) {
    return this.run((s, v) => Object.assign(document.querySelector(s), {value: v})
      .dispatchEvent(new Event('input', {bubbles: true})), selector, value);
  }

  async scroll(selector, deltaY, {ctrl = false} = {}) {
    await this.send('Input.dispatchMouseEvent', {type: 'mouseWheel',
      ...await this.middle(selector), deltaX: 0, deltaY, modifiers: ctrl ? 2 : 0});
  }

  /** Moves two fingers about the middle of an element, from one distance apart to another. */
  async pinch(selector, from, to) {
    const {x, y} = await this.middle(selector);
    const touch = (type, ...offsets) => this.send('Input.dispatchTouchEvent',
      {type, touchPoints: offsets.map((offset, id) => ({x: x + offset / 2, y, id}))});
    await touch('touchStart', -from, from);
    await touch('touchMove', -to, to);
    await touch('touchEnd');
  }

  async press(key) {
    for (const type of ['keyDown', 'keyUp']) await this.send('Input.dispatchKeyEvent', {type, key});
  }
}
