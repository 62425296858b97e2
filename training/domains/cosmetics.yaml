# A cosmetics maker that outsources filling: complaints, batches, formulas and raw materials. No staff directory.
linked: true
things: {complaint: cc-999999, batch: L9999^|99^999 0.2, sku: <Word>-999 0.8, formula: FM9999 0.4, lot: rm-%%%%%% 0.4, vendor: company 0.8, plant: <Word> Works 0.9, chemist: person 0.85}
roles: {base: formula}
staffed: true
lists:
  issue: [skin redness // a rash, separation // splitting, rancid odour // a bad smell, gritty texture // grittiness, jammed pump // a stuck pump]
  channel: [salon, pharmacy, web shop // online, market stall]
  form: [night cream, serum, cleanser, body lotion, sun milk]
  scent: [rose, fig, neroli, vetiver, cedar]
  pack: [glass jar, airless bottle, aluminium tube, refill pouch]
  raw: [shea butter, squalane, jojoba oil, kaolin, glycerin]
  keeper: [phenoxyethanol, sodium benzoate, potassium sorbate, benzyl alcohol]
  cert: [organic, fair trade, vegan, palm-free]
  result: [stable, slight yellowing, viscosity drop, pH drift]
  thing: [Retained samples, Hairnets, Shade cards, Carton proofs]
  note: [are kept out of sunlight, have been reordered, need dating, moved shelves]
records:
  case:
    about: complaint
    texts:
    - "A {channel} customer in {city} wrote in about {issue}. The pack is stamped {batch}. Logged as {complaint}."
    - "Complaint: {complaint}\nBought: {channel}, {city}\nProblem: {issue}\nBatch code: {batch}\nSample requested from customer"
    - "Subject: Fwd: {complaint}\n\nHi team, {issue} reported by a {city} {channel} shopper, batch {batch}. Could you look?"
  batch:
    about: batch
    texts:
    - "{plant} filled {amount} units of {sku} as batch {batch}, using raw material lot {lot}. Released by {chemist}."
    - "FILL OK batch={batch} product={sku} units={amount} site={plant} material_lot={lot} released_by={chemist}"
    - "{chemist}: just released {batch}, {amount} units of {sku} out of {plant}. the raw lot was {lot}"
  item:
    about: sku
    texts:
    - "Meet {sku}, our {scent} {form}, made to formula {formula} and presented in a {pack}. Retails at {n}."
    - "{sku} | {scent} {form} | formula {formula} | pack: {pack} | retail price {n}"
    - "for the listing: {sku} is the {scent} {form}, {pack}, price {n}. formula inside is {formula}"
  mix:
    about: formula
    texts:
    - "{chemist} developed formula {formula} from the earlier {base}. It is preserved with {keeper} and blended cold."
    - "Formula: {formula}\nDerived from: {base}\nPreservative: {keeper}\nFormulator: {chemist}\nConfidential, lab use only"
    - "lab book, {chemist}: reworked {base} into my new {formula}, with {keeper} as preservative. feels richer than {other_formula}"
  lot:
    about: lot
    texts:
    - "Goods in took {n} kg of {raw} from {vendor} on {date} and booked it as lot {lot}."
    - "GRN {date} | lot {lot} | {raw} | {n} kg | supplier {vendor} | seals intact"
    - "{raw} from {vendor} turned up {date}, {n} kg. drums are labelled {lot}, on the rack now"
  vendor: {about: vendor, texts: ["{vendor}, based in {city}, is an approved supplier, certified {cert}. Lead time is {n} days.", "Supplier: {vendor}\nBased: {city}\nCertification: {cert}\nLead time: {n} days"]}
  plant: {about: plant, texts: ["{plant} is our contract filler in {city}. It runs {n} lines, and {chemist} is its quality lead.", "Site: {plant}, {city}\nFilling lines: {n}\nQuality lead: {chemist}"]}
  bio: {about: chemist, texts: ["{chemist} is a chemist at our {city} lab and holds an open bench every {weekday}.", "Chemist: {chemist}\nLab: {city}\nOpen bench: {weekday}"]}
  test: {about: batch, revised: true, texts: ["Stability check of {batch} on {date}, read by {chemist}: {result}.", "{date} STAB batch={batch} result={result} analyst={chemist}"]}
filler: ["{thing} {note}.", "{thing} for the {form} range {note}.", "The {scent} trial is on {weekday}."]
noise: ["The {city} panel preferred {scent} in a {pack}.", "Prices of {raw} are up again. {thing} {note}."]
questions:
- {path: [case], answer: batch, texts: ["Which batch is {complaint} about?", "Batch code for {issue} from a {city} {channel} buyer?"]}
- {path: [item], answer: pack, texts: ["How is {sku} packed?", "What does the {scent} {form} come in?"]}
- {path: [case, batch], answer: plant, texts: ["Who filled the batch in {complaint}?", "Which site is behind the {city} {channel} report of {issue}?"]}
- {path: [batch, batch>case.batch], answer: issue, texts: ["What was the complaint about {batch}?", "What did customers find wrong with {batch}?"]}
- {path: [item, mix], answer: keeper, texts: ["What preserves the {scent} {form}?", "Which preservative is in {sku}'s formula?"]}
- {path: [case, batch, item], answer: n, texts: ["What does the product in {complaint} retail at?", "Price of what gave a {city} {channel} buyer {issue}?"]}
- {path: [case, batch, lot], answer: vendor, texts: ["Who supplied the raw lot in {complaint}'s batch?", "A {city} {channel} buyer reports {issue}. Whose raw material went in?"]}
- {path: [case, batch, plant], answer: chemist, texts: ["Who leads quality where {complaint}'s batch was filled?", "Quality lead at the site behind {complaint}?"]}
- {path: [batch, lot, vendor], answer: cert, texts: ["How is the supplier of the lot used in {batch} certified?", "What certification has {batch}'s raw material supplier?"]}
- {path: [batch, item, mix], answer: chemist, texts: ["Who formulated what's in {batch}?", "Who developed the formula of the product in {batch}?"]}
- {path: [item, mix, base>mix], answer: keeper, texts: ["What preserved the formula that {sku}'s was derived from?", "Preservative in the forerunner of the {scent} {form}'s formula?"]}
- {path: [lot, lot>batch.lot, plant], answer: city, texts: ["{lot} is recalled. In which city was it used?", "Where is the site that filled a batch with the {raw} from {vendor}?"]}
- {path: [case, batch, item, mix], answer: keeper, texts: ["Which preservative is in the product from {complaint}?", "A {city} {channel} buyer had {issue}. What preservative do we use in it?"]}
- {path: [case, batch, lot, vendor], answer: n, texts: ["Lead time of the supplier of the lot in {complaint}'s batch?", "Supplier lead time for the material behind {issue} at the {city} {channel}?"]}
- {path: [case, batch, plant, chemist>bio], answer: city, texts: ["Which lab is the quality lead of {complaint}'s filler at?", "Where does the quality lead for the site that filled {complaint}'s batch work?"]}
- {path: [batch, item, mix, chemist>bio], answer: weekday, texts: ["When is the open bench of {batch}'s formulator?", "Who wrote the formula for {batch}'s product? I need their open bench day."]}
- {path: [item, mix, base>mix, chemist>bio], answer: city, texts: ["Which lab made the parent formula of the {scent} {form}?", "{sku}'s formula came from an older one. Where is that one's author based?"]}
- {path: [batch, lot], answer: vendor, texts: ["Did {batch} and {batch2} use the same supplier?", "Who supplied the lots in {batch} and {batch2}?"]}
- {path: [case, batch], answer: plant, texts: ["Do {complaint} and {complaint2} trace to one site?", "Were the batches in {complaint} and {complaint2} filled at the same plant?"]}
- {path: [case, batch>test], answer: result, pick: latest, texts: ["Latest stability result for {complaint}'s batch?", "What did we last see in testing the batch with {issue} at the {city} {channel}?"]}
- {path: [test], answer: result, pick: earliest, texts: ["What did {batch}'s first stability check show?", "Earliest stability result for {batch}?"]}
- {path: [test, chemist>bio], answer: city, pick: latest, texts: ["Which lab last checked {batch}'s stability?", "Where is the analyst of {batch}'s newest test based?"]}
