# A provincial auction house: invoices, lots, consignments, sales and clients.
staffed: false
linked: true
things: {bill: INV-99999|B99/9999, lot: L9999^|99-9999, cons: CN99999 0.3, sale: <Word>-99 0.85, client: person 0.7, staff: person 0.9, firm: company 0.85}
roles: {buyer: client, seller: client, valuer: staff, caller: staff, boss: staff}
aliases: {staff: {mail: address}}
lists:
  item: [longcase clock // grandfather clock, tea caddy, bureau // writing desk, mirror // looking glass, card table, settee // sofa, barometer, chess set]
  wood: [walnut, oak, rosewood, mahogany, elm, ebony]
  era: [Georgian, Regency, Victorian, Edwardian]
  pay: [cheque, bank transfer, debit card, cash]
  source: [probate // inheritance, house move, divorce, shop closure]
  theme: [Country House, Fine Interiors, Collectors, Town and Garden]
  room: [Rostrum Wing, Annexe, Mezzanine, Front Office, Coach House]
  topic: [Telephone bidding, The viewing rota, Catalogue proofing, Storage]
  remark: [needs more porters, ran smoothly, is under review, drew complaints]
records:
  bill:
    about: bill
    texts:
      - "Invoice {bill} to {buyer} for lot {lot}, hammer price {amount}, payable by {pay}. Raised by {staff}."
      - "Purchaser account, office copy\ninvoice: {bill}\nlot: {lot}\nbuyer: {buyer}\nhammer: {amount}\npayment: {pay}\nraised by: {staff.mail}"
      - "From: {staff.mail}\nDear {buyer}, you won lot {lot} at {amount}. Please settle {bill} by {pay}."
  lot:
    about: lot
    texts:
      - "Lot {lot}. Fine {era} {wood} {item}, estimate {amount}. Consigned under {cons} for sale {sale}."
      - "| {lot} | {item}, {wood}, {era} | est. {amount} | consignment {cons} | sale {sale} |"
      - "the {era} {wood} {item} off {cons} is now lot {lot} in {sale}, estimate {amount}"
  cons:
    about: cons
    texts:
      - "Received from {seller} under {cons}, source: {source}. Valued by {valuer}; we take {n}% commission."
      - "{date} goods booked in at the back counter: consignment={cons} vendor={seller} valuer={valuer.mail} source={source} commission={n}%"
      - "{valuer} valued the {source} goods for {seller}. Booked as {cons} at {n}% commission, as {other_cons} was."
  sale:
    about: sale
    texts: ["Sale {sale} ({theme}) is held in {city}, with {caller} as auctioneer.", "{sale} | {theme} | venue {city} | auctioneer {caller.mail}"]
  client:
    about: client
    texts: ["{client} of {city} has a credit limit of {amount}. Account handler: {staff}.", "Client: {client}\nTown: {city}\nCredit: {amount}\nHandler: {staff.mail}"]
  dir:
    about: staff
    texts: ["{staff} ({staff.mail}), {room}, ext. {n}, reports to {boss}.", "Name: {staff}\nMail: {staff.mail}\nOffice: {room}\nExt: {n}\nManager: {boss.mail}"]
  firm:
    about: firm
    texts: ["{firm}, fine art carriers of {city}, insure loads up to {amount}.", "Carrier: {firm}\nDepot: {city}\nCover: {amount}"]
  ship:
    about: bill
    revised: true
    texts: ["{date}: delivery for {bill} booked with {firm}, charge {amount}.", "{firm} will now carry the goods on {bill} for {amount} (booked {date})."]
filler: ["{topic} {remark}.", "{topic} {remark}, says the {room}.", "Demand for {wood} was thin on {weekday}."]
noise: ["Viewing in {city} opens late on {weekday}.", "{other_staff} has mislaid the gavel again."]
questions:
- {path: [bill], answer: buyer, texts: ["Who was billed on {bill}?", "Who is the buyer on {bill}?"]}
- {path: [lot], answer: amount, texts: ["Estimate for the {era} {wood} {item}?", "What should the {era} {wood} {item} fetch?"]}
- {path: [bill, buyer>client], answer: city, texts: ["Where does the buyer on {bill} live?", "Which town is {bill}'s buyer from?"]}
- {path: [lot, cons>cons], answer: seller, texts: ["Who consigned the {wood} {item}?", "Whose {wood} {item} are we selling?"]}
- {path: [lot, lot>bill.lot], answer: amount, texts: ["What did the {era} {item} sell for?", "Hammer price of the {era} {item}?"]}
- {path: [bill, lot>lot, cons>cons], answer: n, texts: ["What commission do we earn on {bill}?", "What commission is on the consignment of the lot on {bill}?"]}
- {path: [bill, lot>lot, sale>sale], answer: city, texts: ["Where was the sale of the lot on {bill} held?", "At which venue was the piece on {bill} sold?"]}
- {path: [bill, buyer>client, staff>dir], answer: n, texts: ["{bill} is overdue. What extension is the buyer's handler on?", "Extension of the account handler for {bill}'s buyer?"]}
- {path: [lot, cons>cons, valuer>dir], answer: room, texts: ["Where does the valuer of the {wood} {item} sit?", "Which office valued the consignment with the {wood} {item}?"]}
- {path: [lot, cons>cons, seller>client], answer: city, texts: ["Lot {lot} is unsold. Which town does it go back to?", "Where does the vendor who consigned {lot} live?"]}
- {path: [lot, sale>sale, caller>dir], answer: boss, texts: ["Who manages the auctioneer of the {era} {item}?", "The {era} {item} is in a sale. Who is its auctioneer's boss?"]}
- {path: [lot, lot>bill.lot, buyer>client], answer: amount, texts: ["Credit limit of whoever bought the {wood} {item}?", "How much credit has the buyer invoiced for the {wood} {item}?"]}
- {path: [bill, lot>lot, cons>cons, seller>client], answer: city, texts: ["Where does the seller of the piece on {bill} live?", "Which town is the vendor who consigned {bill}'s lot from?"]}
- {path: [bill, lot>lot, cons>cons, valuer>dir], answer: n, texts: ["{bill} is disputed. What is the valuer's extension?", "Extension of whoever valued the consignment behind {bill}?"]}
- {path: [bill, lot>lot, sale>sale, caller>dir], answer: room, texts: ["Which office has the auctioneer who sold the lot on {bill}?", "Where does the auctioneer behind {bill} sit?"]}
- {path: [lot, cons>cons, seller>client, staff>dir], answer: boss, texts: ["Who manages the handler of the {era} {item}'s vendor?", "The {era} {item}'s seller complained. Who is their handler's boss?"]}
- {path: [lot, cons>cons, valuer>dir, boss>dir], answer: n, texts: ["Extension for the manager of the {wood} {item}'s valuer?", "The {wood} {item} was misvalued. What extension is the valuer's boss on?"]}
- {path: [bill, lot>lot], answer: wood, texts: ["Are the pieces on {bill} and {bill2} of the same wood?", "What woods are the lots on {bill} and {bill2}?"]}
- {path: [lot, cons>cons], answer: n, texts: ["Which pays more commission, {lot} or {lot2}?", "Were {lot} and {lot2} consigned at the same rate?"]}
- {path: [ship, firm>firm], answer: amount, pick: latest, texts: ["How much cover has the latest carrier for {bill}?", "Up to what sum does {bill}'s current carrier insure?"]}
- {path: [ship], answer: firm, pick: earliest, texts: ["Who was first booked to deliver {bill}?", "Original carrier for {bill}?"]}
- {path: [bill, bill>ship], answer: amount, pick: latest, texts: ["Latest delivery charge for lot {lot}?", "What does it now cost to ship lot {lot}?"]}
