# A customs broker: import entries, containers, tariff rulings and holds at the port.
linked: true
things: {hold: HX99999, entry: 99^^9999999|IMP/99/99999 0.05, box: ^^^U9999999 0.1, vessel: MV <Word> 0.8, importer: company 0.8, ruling: BTI-999999|^999/99 0.55, broker: person 0.85}
roles: {contact: broker, manager: broker, author: broker, chaser: broker, precedent: ruling}
aliases: {broker: {mail: address}}
lists:
  goods: [bicycle frames // bike frames, frozen squid, ceramic tiles, cotton towels, steel fasteners // nuts and bolts, LED lamps // light bulbs, plywood, olive oil, wooden toys]
  origin: [Vietnam, Peru, Turkey, India, Morocco, Chile, Taiwan, Ghana]
  reason: [undervaluation // a low declared value, a broken seal, no origin certificate // missing proof of origin, a weight mismatch, untreated pallets]
  agency: [Border Control, Plant Health, Port Health, Trade Standards]
  rate: [nil, 2.7%, 4%, 6.5%, 8%, 12%, 17.5%]
  flag: [Malta, Panama, Liberia, Cyprus, Singapore, Denmark]
  berth: [North Quay, Berth 4, Berth 11, Dolphin Jetty, Outer Basin, East Mole]
  paper: [Packing lists, Commercial invoices, Powers of attorney, Arrival notices, Transit papers]
  rule: [are scanned on receipt, stay on file for six years, need a legible stamp, go in the blue tray]
records:
  entry:
    about: entry
    texts:
      - "Entry {entry} covers {goods} from {origin}, imported by {importer} in container {box}. {broker} lodged it, relying on ruling {ruling}."
      - "DECL {entry}\nImporter: {importer}\nGoods: {goods}\nOrigin: {origin}\nCntr: {box}\nRuling: {ruling}\nFiled by: {broker.mail}"
      - "From: {broker.mail}\nTo: {importer}\n\nYour {goods} (origin {origin}) in {box} are now declared as {entry}. We classified under {ruling}."
  hold:
    about: hold
    texts:
      - "{agency} has stopped entry {entry} for {reason}. The hold reference is {hold}, and {chaser} is chasing the release."
      - "{date} STOP ref={hold} decl={entry} by={agency} why='{reason}' owner={chaser.mail}"
      - "{chaser}: I'll take {hold}. {agency} again, they found {reason} on {entry}. nothing to do with {other_entry}"
  lading:
    about: box
    texts:
      - "Container {box} was loaded at {city} aboard {vessel}, with a declared gross weight of {amount} kg."
      - "B/L extract | unit {box} | ship {vessel} | port of loading {city} | gross {amount} kg"
      - "Carrier confirms {box}, {amount} kg, left {city} on {vessel}. Originals follow by courier."
  ship:
    about: vessel
    texts: ["{vessel} sails under the flag of {flag}. Her line allows {n} free days before demurrage.", "Vessel: {vessel}\nRegistry: {flag}\nFree time: {n} days"]
  call:
    about: vessel
    revised: true
    texts: ["{date}: {vessel} is allocated {berth}; {broker} will attend.", "PORT ADVICE {date} {vessel} berth={berth} attending={broker.mail}", "As of {date}, expect {vessel} at {berth}. {broker} goes aboard for us."]
  ruling:
    about: ruling
    texts:
      - "Ruling {ruling}, issued at {city} on an application by {author}, follows {precedent} and sets duty at {rate}."
      - "Tariff ruling {ruling}\nDuty: {rate}\nIssued at: {city}\nCites: {precedent}\nApplicant: {author.mail}"
      - "{author} got us {ruling} from the {city} tariff office. They cited {precedent}, so duty is {rate}."
  client:
    about: importer
    texts: ["{importer} of {city} holds a duty guarantee of {amount}. {contact} looks after the account.", "Client: {importer}\nSeat: {city}\nGuarantee: {amount}\nAccount handler: {contact.mail}"]
  staff:
    about: broker
    texts: ["{broker} ({broker.mail}), {city} office, ext. {n}, reports to {manager}.", "Name: {broker}\nMail: {broker.mail}\nOffice: {city}\nExtension: {n}\nManager: {manager.mail}"]
staffed: false
filler: ["{paper} {rule}.", "Since last {weekday}, {paper} {rule}."]
noise: ["The declaration gateway is down on {weekday}. {paper} {rule}.", "{other_broker} is at a valuation seminar in {city}."]
questions:
  - {path: [entry], answer: box, texts: ["Which container is {entry} in?", "What box held the {goods} from {origin}?"]}
  - {path: [staff], answer: n, texts: ["What's {broker}'s extension?", "What do I dial for {broker}?"]}
  - {path: [hold, entry>entry], answer: importer, texts: ["Whose goods are stuck under {hold}?", "Who imported what {agency} stopped for {reason}?"]}
  - {path: [entry, ruling>ruling], answer: rate, texts: ["What duty applies to {entry}?", "What rate does the ruling for the {goods} from {origin} set?"]}
  - {path: [lading, box>entry.box], answer: broker, texts: ["Who declared the contents of {box}?", "Who filed the entry for {box}?"]}
  - {path: [hold, entry>entry, importer>client], answer: amount, texts: ["How big is the guarantee of the importer whose entry is under {hold}?", "{agency} found {reason}. What guarantee does that client hold?"]}
  - {path: [hold, entry>entry, box>lading], answer: city, texts: ["Where were the goods under {hold} loaded?", "Port of loading for the container {agency} held for {reason}?"]}
  - {path: [entry, box>lading, vessel>ship], answer: n, texts: ["How many free days do we get on {entry}?", "What free time applies to the ship that brought the {goods} from {origin}?"]}
  - {path: [entry, ruling>ruling, precedent>ruling], answer: city, texts: ["The ruling on {entry} cites an older one. Where was that issued?", "Which office issued the precedent for the ruling on {goods} from {origin}?"]}
  - {path: [entry, importer>client, contact>staff], answer: n, texts: ["Extension of the account handler for the importer on {entry}?", "The {goods} from {origin} are late. What extension is the client's account handler on?"]}
  - {path: [entry, broker>staff, manager>staff], answer: city, texts: ["Where is the manager of whoever filed {entry} based?", "{entry} has an error. Which office is the filer's boss in?"]}
  - {path: [entry, entry>hold.entry, chaser>staff], answer: n, texts: ["{entry} is on hold. What extension is the person chasing it on?", "What do I dial for whoever owns the hold on {entry}?"]}
  - {path: [hold, entry>entry, box>lading, vessel>ship], answer: flag, texts: ["What flag does the ship that carried the goods under {hold} fly?", "{agency} stopped a load for {reason}. Where is its vessel registered?"]}
  - {path: [hold, entry>entry, ruling>ruling, precedent>ruling], answer: rate, texts: ["What duty did the precedent for the ruling on the entry under {hold} set?", "The ruling for the goods in {hold} cites another. At what rate?"]}
  - {path: [hold, entry>entry, importer>client, contact>staff], answer: city, texts: ["Which office handles the account of the client hit by {hold}?", "Where is the account handler for the importer {agency} stopped for {reason}?"]}
  - {path: [entry, ruling>ruling, author>staff, manager>staff], answer: n, texts: ["Extension of the manager of whoever applied for the ruling on {entry}?", "Someone got us the ruling for {goods} from {origin}. What's their boss's extension?"]}
  - {path: [hold, entry>entry, broker>staff, manager>staff], answer: city, texts: ["Where does the manager of the broker who lodged the entry under {hold} work?", "Office of the filer's boss, for {hold}?"]}
  - {path: [entry, ruling>ruling], answer: rate, texts: ["Which pays more duty, {entry} or {entry2}?", "Do {entry} and {entry2} attract the same rate?"]}
  - {path: [hold, entry>entry], answer: origin, texts: ["Are the goods under {hold} and {hold2} from one country?", "Compare the origin of the goods in {hold} and {hold2}."]}
  - {path: [entry, box>lading, vessel>call], answer: berth, pick: latest, texts: ["What's the latest berth for the ship carrying {entry}?", "Where is the ship with the {goods} from {origin} now due to berth?"]}
  - {path: [lading, vessel>call], answer: berth, pick: earliest, texts: ["Which berth was first given to the ship with {box}?", "Original berth for the vessel carrying {box}?"]}
  - {path: [call, broker>staff], answer: n, pick: latest, texts: ["Extension of whoever is now attending {vessel}?", "The latest advice on {vessel} names one of us. What's their extension?"]}
