const SLICE_MS = 10;

/**
 * Runs a long job in short tasks, so that the page stays responsive.
 * @template T
 * @param {Generator<void, T>} steps
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function inSlices(steps, signal) {
  for (let until = performance.now() + SLICE_MS; ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() > until) {
      await nextTask();
      signal.throwIfAborted();
      until = performance.now() + SLICE_MS;
    }
  }
}

/** Unlike a timer, a message is not slowed down in a background tab. */
export function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve(undefined);
    };
    port2.postMessage(0);
  });
}

/**
 * A function that runs `action` after a delay, once for all the calls made meanwhile.
 * @param {() => void} action
 * @param {() => number} delayMs
 * @param {AbortSignal} signal
 */
export function coalesce(action, delayMs, signal) {
  let pending = false;
  return () => {
    if (pending) return;
    pending = true;
    setTimeout(() => {
      pending = false;
      if (!signal.aborted) action();
    }, delayMs());
  };
}
