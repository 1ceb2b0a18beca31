// npx tsx examples/delete-user.ts
import { openStore } from 'sediment-memory';

const store = await openStore({ database: ':memory:' });
await store.subject('ada').add('I live in Lisbon.');
await store.subject('team').add([
  { role: 'user', name: 'Ada', content: 'I am on leave in May.' },
  { role: 'user', name: 'Ben', content: 'We deploy on Tuesdays.' },
]);

const { episodes, elsewhere } = await store.deleteSubject('ada', {
  alsoErase: { speaker: 'Ada', subjects: ['team'] },
});
console.log(
  `Deleted ${episodes} here and ${elsewhere.map((other) => `${other.episodes} in ${other.subject}`)}.`,
);
console.log(`Subjects: ${(await store.subjects()).items.map(({ id }) => id)}`);
console.log(`The team keeps: ${(await store.subject('team').messages()).items.map(({ text }) => text)}`);

await store.close();
