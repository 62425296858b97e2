# A translation agency working with freelancers: invoices, jobs, glossaries and clients.
staffed: false
linked: true
things: {invoice: 9999/^^/99, job: tr_99999 0.35, glossary: TB-<word>-9 0.65, client: company 0.8, linguist: person 0.9, bureau: <Family> Lingua|Studio <Word> 0.8, tool: <Word>CAT 0.9}
roles: {translator: linguist, reviser: linguist, curator: linguist, examiner: linguist, base: glossary}
aliases: {linguist: {mail: address}}
lists:
  doc: [patent, lease // tenancy agreement, user manual // handbook, annual report, consent form, catalogue // brochure]
  lang: [Polish, Korean, Greek, Arabic, Finnish, Thai, Czech]
  extra: [rush fee // express charge, notary fee, layout fee // typesetting charge, courier fee]
  field: [law, medicine, finance, engineering, marketing]
  format: [XLIFF, TMX, PO, CSV]
  topic: [Fuzzy-match pricing, The style guide, Subtitling, Memory clean-up]
  state: [divides opinion, is being rethought, stays as it is, needs a volunteer]
records:
  bill:
    about: invoice
    texts:
      - "Dear {client},\nPlease find invoice {invoice} for job {job}: {amount} including the {extra}, payable at our {city} branch."
      - "{invoice} | job {job} | billed to {client} | {amount} incl. {extra} | {city} branch"
      - "The {city} branch has billed {client} {amount} for {job}, {extra} included. The invoice number is {invoice}."
  brief:
    about: job
    texts:
      - "Job {job} is a {n}-page {doc} into {lang}. {translator} translates and {reviser} revises, following glossary {glossary}."
      - "job: {job}\ntext: {doc}, {n} pages\ntarget: {lang}\ntranslator: {translator.mail}\nreviser: {reviser}\nglossary: {glossary}"
      - "To: {translator.mail}\nCc: {reviser.mail} (reviser)\n\nThanks for translating {job}, the {doc} into {lang} ({n} pages). Do stick to {glossary}."
  terms:
    about: glossary
    texts:
      - "Glossary {glossary} holds {n} terms in {field}. It derives from {base}, and {curator} maintains it."
      - "termbase={glossary} parent={base} subject={field} entries={n} maintainer={curator.mail}"
      - "{curator}: I look after {glossary} now. {n} terms, all {field}, built on top of {base}"
  roster:
    about: linguist
    texts: ["{linguist} ({linguist.mail}) lives in {city}, charges {n} an hour and is contracted through {bureau}.", "Freelancer: {linguist}\nMail: {linguist.mail}\nHome: {city}\nHourly rate: {n}\nBureau: {bureau}"]
  partner:
    about: bureau
    texts: ["{bureau}, registered in {city}, expect payment in {n} days. Their people work in {tool}.", "{bureau} | seat {city} | terms {n} days | software {tool}"]
  software:
    about: tool
    texts: ["{tool} exports {format} files. A licence costs {amount}.", "Tool: {tool}\nExport: {format}\nLicence: {amount}"]
  account:
    about: client
    texts: ["{client} of {city} get {n} free pages a year. Their house glossary is {glossary}.", "Client: {client}, {city}\nFree pages: {n}\nHouse glossary: {glossary}"]
  audit:
    about: job
    revised: true
    texts: ["Quality check of {job} on {date}: {examiner} counted {n} errors.", "{date} QA {job} errors={n} checker={examiner.mail}"]
filler: ["{topic} {state}.", "{topic} {state}, as was said on {weekday}."]
noise: ["Translators' lunch in {city} on {weekday}. {topic} {state}.", "{other_linguist} has a spare {lang} dictionary."]
questions:
  - {path: [bill], answer: amount, texts: ["How much is {invoice} for?", "Total of the {city} invoice with a {extra}?"]}
  - {path: [brief], answer: reviser, texts: ["Who revises {job}?", "Who revised the {lang} {doc}?"]}
  - {path: [bill, brief], answer: lang, texts: ["What language was the job on {invoice} into?", "For which language did {client} pay a {extra}?"]}
  - {path: [brief, translator>roster], answer: city, texts: ["Where does the translator of {job} live?", "Where is the {lang} {doc}'s translator?"]}
  - {path: [brief, job>bill.job], answer: client, texts: ["Who was billed for the {lang} {doc}?", "Who pays for the {n}-page {doc}?"]}
  - {path: [bill, brief, reviser>roster], answer: n, texts: ["Hourly rate of the reviser of the job on {invoice}?", "{invoice} looks high. What does the reviser charge?"]}
  - {path: [bill, brief, terms], answer: curator, texts: ["Who maintains the glossary used for the job on {invoice}?", "Who keeps the termbase for the job {city} billed with a {extra}?"]}
  - {path: [bill, account, terms], answer: field, texts: ["What subject is the house glossary of the client on {invoice}?", "What field does the house glossary cover for whoever {city} charged a {extra}?"]}
  - {path: [brief, translator>roster, partner], answer: n, texts: ["How soon must we pay the bureau of {job}'s translator?", "What payment terms apply to the translator of the {lang} {doc}?"]}
  - {path: [brief, terms, base>terms], answer: n, texts: ["How many terms are in the parent of {job}'s glossary?", "How big is the termbase that the {lang} {doc}'s glossary derives from?"]}
  - {path: [brief, terms, curator>roster], answer: city, texts: ["Where does the maintainer of {job}'s glossary live?", "Where is whoever looks after terminology for the {lang} {doc}?"]}
  - {path: [roster, partner, software], answer: format, texts: ["What file format will {linguist} send?", "What does the tool at {linguist}'s bureau export?"]}
  - {path: [bill, brief, translator>roster, partner], answer: city, texts: ["Where is the bureau of the translator of the job on {invoice} registered?", "{client} dispute a {extra}. Where is the translator's bureau?"]}
  - {path: [brief, reviser>roster, partner, software], answer: format, texts: ["What does the software at the bureau of {job}'s reviser export?", "Which file format will the reviser of the {lang} {doc} send?"]}
  - {path: [brief, terms, base>terms, curator>roster], answer: n, texts: ["What does the maintainer of the parent of {job}'s glossary charge?", "The {lang} {doc}'s glossary has a parent. What's its keeper's rate?"]}
  - {path: [bill, account, terms, curator>roster], answer: bureau, texts: ["Which bureau supplies the maintainer of the house glossary of the client on {invoice}?", "Through whom do we hire the house glossary's keeper for {invoice}?"]}
  - {path: [bill, brief, reviser>roster, partner], answer: tool, texts: ["What software does the reviser behind {invoice} use?", "Which tool was the job {city} billed with a {extra} revised in?"]}
  - {path: [bill, brief], answer: n, texts: ["Does {invoice} or {invoice2} cover more pages?", "Which job was longer, the one on {invoice} or on {invoice2}?"]}
  - {path: [brief, translator>roster], answer: n, texts: ["Whose translator is dearer, {job}'s or {job2}'s?", "Compare the translators' rates on {job} and {job2}."]}
  - {path: [bill, job>audit], answer: n, pick: latest, texts: ["How many errors did the latest check of the job on {invoice} find?", "{client} query a {extra}. How many errors at the last QA?"]}
  - {path: [audit, examiner>roster], answer: city, pick: latest, texts: ["Where does the latest checker of {job} live?", "Where is whoever did the last QA on {job}?"]}
  - {path: [brief, job>audit], answer: examiner, pick: earliest, texts: ["Who first quality-checked the {lang} {doc}?", "Who did the earliest QA on the {n}-page {doc}?"]}
