// @ts-expect-error The package has no types. It exports one function from a word to its stem.
import porter2 from 'wink-porter2-stemmer';

/** Forms that no suffix rule reaches, each after its base. Those that are also common nouns are left out. */
const IRREGULAR = `
become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
choose:chose,chosen come:came draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten
fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown forget:forgot,forgotten
freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard
hide:hid,hidden hold:held keep:kept know:knew,known lead:led learn:learnt lend:lent lose:lost make:made
mean:meant meet:met pay:paid ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold send:sent
sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
swim:swam,swum take:took,taken teach:taught tell:told think:thought throw:threw,thrown
understand:understood wake:woke,woken wear:wore,worn win:won write:wrote,written
child:children foot:feet man:men mouse:mice person:people tooth:teeth wife:wives woman:women`;

const BASES = new Map(
  IRREGULAR.trim()
    .split(/\s+/)
    .flatMap((line) => {
      const [base = '', ...forms] = line.split(/[:,]/);
      return forms.map((form) => [form, base] as const);
    }),
);

/** Case and number endings of Russian and its neighbours, after at least three letters. */
const CYRILLIC_ENDING = /(?<=.{3})(?:[аяыи]ми|[ое]го|[ое]му|[аяыи]х|[аяоеыи]м|[ое]в|[аеиоуыэюяьіє]{1,2})$/u;
const GREEK_ENDING = /(?<=.{3})[αεηιουω]{1,2}[σν]?$/u;
const ARABIC_ARTICLE = /^(?:[وبفك]?ال|لل)(?=.{2})/u;

/** Reduces a folded word to the form that it shares with its inflections. */
export function stem(word: string): string {
  if (/^[a-z]+$/.test(word)) return porter2(BASES.get(word) ?? word);
  if (/^\d+(?:st|nd|rd|th)$/.test(word)) return word.slice(0, -2);
  return word.replace(CYRILLIC_ENDING, '').replace(GREEK_ENDING, '').replace(ARABIC_ARTICLE, '');
}
