/** Runs the tasks of one key one at a time, in order of arrival. Other keys are not held up. */
export function keyedQueue(): <Result>(key: string, task: () => Promise<Result>) => Promise<Result> {
  const lasts = new Map<string, Promise<unknown>>();
  return (key, task) => {
    const result = (lasts.get(key) ?? Promise.resolve()).then(task);
    const last = Promise.allSettled([result]).then(() => {
      if (lasts.get(key) === last) lasts.delete(key);
    });
    lasts.set(key, last);
    return result;
  };
}
