/**
 * Orders and questions in the languages that most requests outside English are typed in. This is much less than the
 * English grammar: what it does not recognise is sent untouched.
 */

const opening = (alternatives: string): RegExp => new RegExp(`^(?:${alternatives})(?![\\p{L}\\p{N}])`, "u");
const anywhere = (alternatives: string): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}])(?:${alternatives})(?![\\p{L}\\p{N}])`, "u");

const ASKS: ReadonlyArray<RegExp> = [
  opening(
    "qué|que hace|cómo|como funciona|cuál(?:es)?|dónde|donde|por ?qu[eéê]|para qué|cuánt[oa]s?|expl[ií]ca(?:me)?|me expli\\p{L}+|o que|qual|quais|onde",
  ),
  opening(
    "pourquoi|comment (?:fonctionne|marche|est|faire|on|je|ça)|où|qu'est-ce|que fait|quel(?:le)?s?|à quoi|c'est quoi|explique[sz]?|perch[eé]|cosa|come funziona|dove|spiega(?:mi)?",
  ),
  opening(
    "warum|wieso|weshalb|wie|wo|wofür|welche[rsn]?|was (?:macht|ist|bedeutet|passiert|sind)|erkl[äa]re?|waarom|hoe|waar|dlaczego|jak|gdzie|co robi",
  ),
  opening("почему|зачем|как|что|где|како[йе]|какая|какие|сколько|объясни(?:те)?|расскажи(?:те)?|чому|як|що"),
  /为什么|為什麼|是什么|什么意思|做什么|怎么|如何|哪里|哪个|解释|なぜ|どうして|どこ|とは|何を|何です|説明して|教えて|왜 |무엇|뭐|어떻게|어디|설명해/u,
];

const ORDERS: ReadonlyArray<RegExp> = [
  anywhere(
    "arr[eé]gla(?:r|lo)?|corr[ií](?:ge|gir|ja|ger|gez)(?:lo)?|añad(?:e|ir)|agregar?|cambiar?|eliminar?|actualizar?|crear?|implementar?|refactoriza|renombra|escribe|adicion(?:e|ar?)|conserte|atualiz[ea]|crie|remova",
  ),
  anywhere(
    "ajoute[rz]?|supprime[rz]?|renomme[rz]?|mets|modifie[rz]?|crée[rz]?|répare[rz]?|remplace[rz]?|écris|aggiungi|correggi|sistema il|rimuovi|aggiorna",
  ),
  anywhere(
    "behebe?n?|füge?|hinzufügen|ändere|entferne|erstelle|aktualisiere|schreibe?|repariere|benenne|lösche|implementiere|voeg|napraw|dodaj|usuń|düzelt|ekle",
  ),
  anywhere(
    "(?:исправь|добавь|удали|обнови|сделай|напиши|переименуй|почини|создай|замени|перепиши|виправ|додай)(?:те)?",
  ),
  /修复|修正|添加|增加|删除|更新|重构|实现|改成|改为|追加して|削除して|直して|実装して|変更して|수정해|추가해|삭제해|고쳐/u,
];

export const asksInOtherLanguage = (clause: string): boolean => ASKS.some((pattern) => pattern.test(clause));

export const ordersInOtherLanguage = (clause: string): boolean => ORDERS.some((pattern) => pattern.test(clause));
