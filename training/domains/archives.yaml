# A county record office: reader requests, catalogued items, nested collections, depositors and conservation.
linked: true
things: {slip: rq-99999, item: D/^^/99/999|MS 9999.9 0.3, fonds: <Family> Papers|<Word> Estate Archive 0.7, donor: person 0.7, room: <Word> Vault 0.85, reader: address 0.7, staff: person 0.9}
roles: {parent: fonds, fetcher: staff, curator: staff, keeper: staff, mender: staff, boss: staff}
aliases: {staff: {mail: address}}
lists:
  genre: [diary // journal, tithe map, rent roll // rental, minute book, photograph album]
  theme: [the canal, a lead mine, the workhouse, a brewery, the great flood, a chapel]
  purpose: [a thesis, family history // genealogy, a boundary dispute, a documentary, an exhibition]
  terms: [outright gift, revocable loan, bequest, purchase]
  body: [a university, a law firm, a history society, a broadcaster]
  shape: [stable, mould active, spine split, ink fading, unfit for use]
  topic: [The pencil rule, Reboxing, The microfilm index, Pest trapping]
  state: [awaits a grant, was put to the trustees, continues as before, is left to volunteers]
records:
  request:
    about: slip
    texts:
      - "Request {slip}, {weekday}: {reader} consulted {item} for {purpose}. It was fetched by {fetcher} and returned the same day."
      - "Slip: {slip}\nDay: {weekday}\nReader: {reader}\nDocument: {item}\nPurpose: {purpose}\nFetched by: {fetcher.mail}"
      - "From: {fetcher.mail}\nTo: {reader}\nSubject: {slip}\n\nI have fetched {item}, wanted for {purpose}, for your visit on {weekday}."
  entry:
    about: item
    texts:
      - "{item}. A {genre} concerning {theme}, in several hands. Forms part of the {fonds}; shelved in {room}."
      - "Reference: {item}\nForm: {genre}\nSubject: {theme}\nCollection: {fonds}\nLocation: {room}"
      - "found it, the {genre} about {theme} is {item}, not {other_item}. it's in the {fonds}, down in {room}"
  guide:
    about: fonds
    texts:
      - "The {fonds}, {n} boxes, came from {donor} and are arranged under the {parent}. Curator: {curator}."
      - "Collection: {fonds}\nParent: {parent}\nExtent: {n} boxes\nDepositor: {donor}\nCurator: {curator.mail}"
      - "| {fonds} | within {parent} | {n} boxes | deposited by {donor} | curator {curator} |"
  deed:
    about: donor
    texts: ["Papers from {donor} of {city} are held by way of {terms}.", "Depositor: {donor}\nResidence: {city}\nBasis: {terms}"]
  store:
    about: room
    texts: ["{room} is at our {city} repository and has {n} bays. {keeper} holds the key.", "{room} | site {city} | {n} bays | keyholder {keeper.mail}"]
  pass:
    about: reader
    texts: ["Reader's ticket {amount} was issued to {reader}, who comes from {body} in {city}.", "reader={reader} ticket={amount} affiliation={body} town={city}"]
  who:
    about: staff
    texts: ["{staff} ({staff.mail}) has a desk in the {city} office, extension {amount}, and answers to {boss}.", "Officer: {staff}\nMail: {staff.mail}\nOffice: {city}\nExtension: {amount}\nManager: {boss}"]
  survey:
    about: item
    revised: true
    texts: ["Condition of {item} as surveyed by {mender} on {date}: {shape}.", "{date} conservation survey | {item} | {shape} | {mender.mail}"]
filler: ["{topic} {state}.", "It was minuted on {weekday} that the matter {state}."]
noise: ["A talk on {theme} will be given in {city} on {weekday}.", "{topic} {state}, writes {other_staff}."]
questions:
  - {path: [request], answer: item, texts: ["What was ordered on {slip}?", "Which document was wanted on {weekday} for {purpose}?"]}
  - {path: [entry], answer: room, texts: ["Where is {item} shelved?", "Where do we keep the {genre} about {theme}?"]}
  - {path: [request, pass], answer: body, texts: ["What is the affiliation of the reader on {slip}?", "What sort of body sent {weekday}'s reader working on {purpose}?"]}
  - {path: [entry, guide], answer: donor, texts: ["Who deposited the {genre} about {theme}?", "Who gave us the collection containing {item}?"]}
  - {path: [entry, item>request.item, pass], answer: city, texts: ["Which town is the reader who saw the {genre} about {theme} from?", "Where does whoever requested {item} come from?"]}
  - {path: [request, entry], answer: theme, texts: ["What is the document on {slip} about?", "Subject of the item fetched under {slip}?"]}
  - {path: [request, entry, store], answer: keeper, texts: ["Who has the key to the vault holding the item on {slip}?", "{slip} needs reshelving. Who is the keyholder?"]}
  - {path: [request, entry, guide], answer: n, texts: ["How many boxes are in the collection that {slip} drew on?", "Extent of the collection consulted on {weekday} for {purpose}?"]}
  - {path: [entry, guide, deed], answer: terms, texts: ["On what basis do we hold the {genre} about {theme}?", "What terms has the depositor of {item}'s collection?"]}
  - {path: [entry, guide, parent>guide], answer: curator, texts: ["Who curates the parent of the collection containing {item}?", "Curator of the parent collection for the {genre} about {theme}?"]}
  - {path: [entry, store, keeper>who], answer: amount, texts: ["I need the {genre} about {theme}. What's the keyholder's extension?", "Extension of the keyholder of the vault where {item} is?"]}
  - {path: [request, fetcher>who, boss>who], answer: city, texts: ["Office of the manager of whoever fetched {slip}?", "Where does the boss of the officer who served {slip} work?"]}
  - {path: [request, entry, guide, deed], answer: city, texts: ["{slip} needs permission to publish. Where does the depositor live?", "Where does the donor of the item seen on {weekday} for {purpose} live?"]}
  - {path: [request, entry, guide, curator>who], answer: amount, texts: ["Extension of the curator of the collection holding {slip}'s item?", "The reader on {slip} has a query. What's the curator's extension?"]}
  - {path: [entry, guide, parent>guide, deed], answer: terms, texts: ["On what terms is the parent of {item}'s collection held?", "Basis of deposit of the parent collection of the {genre} about {theme}?"]}
  - {path: [request, entry, store, keeper>who], answer: boss, texts: ["Who manages the keyholder of the vault that {slip} came from?", "Who is over the keyholder for the item seen on {weekday} for {purpose}?"]}
  - {path: [entry, guide, curator>who, boss>who], answer: amount, texts: ["Extension of the manager of {item}'s curator?", "What extension has the boss of whoever curates the {genre} about {theme}?"]}
  - {path: [request, entry], answer: fonds, texts: ["Did {slip} and {slip2} draw on the same collection?", "Which collections hold the items on {slip} and {slip2}?"]}
  - {path: [entry, store], answer: city, texts: ["Are {item} and {item2} kept in the same town?", "Which repositories house {item} and {item2}?"]}
  - {path: [request, item>survey], answer: shape, pick: latest, texts: ["Latest condition of the document on {slip}?", "What did the newest survey say of {slip}'s item?"]}
  - {path: [survey, mender>who], answer: city, pick: latest, texts: ["Which office is {item}'s most recent surveyor in?", "Where does whoever last surveyed {item} work?"]}
  - {path: [entry, item>survey, mender>who], answer: boss, pick: earliest, texts: ["Who manages whoever first surveyed the {genre} about {theme}?", "Boss of the earliest surveyor of the {genre} on {theme}?"]}
