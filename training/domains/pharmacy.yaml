# A group of community pharmacies: prescriptions, patients, prescribers, batches and wholesalers.
linked: true
things: {rx: RX9999999|rx-99-9999, patient: person 0.35, doctor: person 0.8, clinic: name 0.8, batch: ^^9999^|99^999 0.4, drug: <Word>ex|<Word>ol|<Word>ine 0.8, firm: company 0.8}
roles: {gp: doctor, partner: doctor, maker: firm, older: drug}
aliases: {patient: {card: P999-9999}, drug: {sku: 9999-999-99}}
lists:
  ill: [hypertension // high blood pressure, migraine, insomnia // sleeplessness, eczema, gout, reflux // heartburn, asthma]
  dose: [once daily // once a day, twice daily // twice a day, at night // at bedtime, weekly, as needed]
  shop: [Quayside, Market Row, Station, Hilltop, Old Bridge]
  allergy: [penicillin, latex, lactose, aspirin, peanuts, iodine]
  store: [in the fridge, away from light, in the locked cabinet, below 25 C]
  topic: [Date checking, The owings shelf, Blister packing, The fridge log]
  remark: [falls to the locum, is up to date, was queried at audit, needs a second signature]
records:
  rx:
    about: rx
    texts:
      - "Prescription {rx} for {patient}, written by Dr {doctor} for {ill}, to be taken {dose}. Filled at {shop} from batch {batch}."
      - "{rx}\nPt: {patient.card}\nPrescriber: {doctor}\nFor: {ill}\nSig: {dose}\nBatch: {batch}\nBranch: {shop}"
      - "{shop} here, {rx} is bagged for {patient} ({ill}, {dose}). Dr {doctor} signed it, we used batch {batch}"
  pt:
    about: patient
    texts:
      - "{patient} (card {patient.card}) lives in {city}, is allergic to {allergy} and is registered with Dr {gp}."
      - "Patient: {patient}\nCard: {patient.card}\nTown: {city}\nAllergy: {allergy}\nOwn GP: {gp}"
      - "| {patient.card} | {patient} | {city} | allergy {allergy} | GP {gp} |"
  lot:
    about: batch
    texts:
      - "Goods in: batch {batch} of {drug}, {n} packs, delivered by the wholesaler {firm} and shelved the same day."
      - "{date} GOODS RECEIVED batch={batch} product={drug.sku} packs={n} wholesaler={firm} seals intact, count agrees with the delivery note"
      - "Subject: Despatch\n{firm} have sent you {n} packs of {drug}, batch {batch}. {other_batch} is to follow."
  drug:
    about: drug
    texts: ["{drug} (code {drug.sku}) is made by {maker}. Keep it {store}. It supersedes {older}.", "Product: {drug}\nCode: {drug.sku}\nManufacturer: {maker}\nStorage: {store}\nSupersedes: {older}"]
  dr:
    about: doctor
    texts: ["Dr {doctor} practises at {clinic} and takes pharmacy calls on {weekday}.", "Prescriber: {doctor}\nSurgery: {clinic}\nCall day: {weekday}"]
  clinic:
    about: clinic
    texts: ["{clinic} surgery in {city} needs {n} hours for repeats. Senior partner: Dr {partner}.", "{clinic} | {city} | repeats {n} hours | senior partner {partner}"]
  firm:
    about: firm
    texts: ["{firm}, based in {city}, accept returns within {n} days.", "Account: {firm}\nBase: {city}\nReturns: {n} days"]
  price:
    about: drug
    revised: true
    texts: ["{date}: best quote for {drug} is {amount}, from {firm}.", "QUOTE {date} product={drug.sku} price={amount} from={firm}"]
filler: ["{topic} {remark}.", "At {shop}: {topic} {remark}.", "Leaflets on {ill} arrive on {weekday}."]
noise: ["The {shop} flu clinic moves to {weekday}.", "{other_patient} left an umbrella at the counter."]
questions:
- {path: [rx], answer: dose, texts: ["How often is {rx} to be taken?", "What are the directions on {rx}?"]}
- {path: [drug], answer: maker, texts: ["Who makes {drug}?", "Which firm manufactures {drug}?"]}
- {path: [rx, patient>pt], answer: allergy, texts: ["Any allergy for the {shop} patient with {ill}?", "What is the person treated for {ill} at {shop} allergic to?"]}
- {path: [rx, batch>lot], answer: drug, texts: ["Which medicine went out on {rx}?", "What product is the batch used for {rx}?"]}
- {path: [pt, patient>rx.patient], answer: batch, texts: ["Which batch did the {city} patient allergic to {allergy} get?", "Batch dispensed to the {allergy} allergy patient from {city}?"]}
- {path: [rx, batch>lot, drug>drug], answer: store, texts: ["How should the medicine on {rx} be kept?", "Storage rule for the product in the batch on {rx}?"]}
- {path: [rx, batch>lot, firm>firm], answer: n, texts: ["The {ill} script at {shop} was not collected. How long have we to return the stock?", "Returns window of the wholesaler of the batch used for {ill} at {shop}?"]}
- {path: [rx, doctor>dr, clinic>clinic], answer: n, texts: ["How long will a repeat of {rx} take?", "How many hours does the surgery of {rx}'s prescriber need for repeats?"]}
- {path: [rx, patient>pt, gp>dr], answer: weekday, texts: ["Which day can I ring the own GP of the patient on {rx}?", "Call day of the doctor that {rx}'s patient is registered with?"]}
- {path: [pt, gp>dr, clinic>clinic], answer: partner, texts: ["Who is senior partner at {patient}'s surgery?", "Who heads the practice where {patient}'s GP works?"]}
- {path: [lot, drug>drug, maker>firm], answer: city, texts: ["Batch {batch} is recalled. Where is the manufacturer?", "Where is the maker of the product in {batch} based?"]}
- {path: [lot, batch>rx.batch, patient>pt], answer: city, texts: ["Where does the patient who got batch {batch} live?", "{batch} filled a prescription. What town is the patient in?"]}
- {path: [rx, batch>lot, drug>drug, maker>firm], answer: city, texts: ["Where is the maker of the {ill} medicine taken {dose}?", "A script says {dose} for {ill}. Where is its manufacturer based?"]}
- {path: [rx, batch>lot, drug>drug, older>drug], answer: maker, texts: ["Who made the forerunner of the medicine on {rx}?", "The product in the batch on {rx} superseded another. Who makes that?"]}
- {path: [rx, patient>pt, gp>dr, clinic>clinic], answer: city, texts: ["In which town is the {shop} {ill} patient registered with a surgery?", "Where is the surgery of the GP of the {shop} patient with {ill}?"]}
- {path: [rx, doctor>dr, clinic>clinic, partner>dr], answer: weekday, texts: ["{rx} looks forged. When does the prescriber's senior partner take calls?", "Call day of the senior partner at the surgery that issued {rx}?"]}
- {path: [pt, gp>dr, clinic>clinic, partner>dr], answer: weekday, texts: ["When can I ring the senior partner for the {city} patient allergic to {allergy}?", "A {city} patient reacts to {allergy}. Call day of their GP's senior partner?"]}
- {path: [rx, batch>lot], answer: firm, texts: ["Were {rx} and {rx2} filled from the same wholesaler?", "Who supplied the batches for {rx} and {rx2}?"]}
- {path: [pt, gp>dr], answer: clinic, texts: ["Do {patient} and {patient2} use the same surgery?", "Where do the GPs of {patient} and {patient2} practise?"]}
- {path: [price, firm>firm], answer: city, pick: latest, texts: ["Where is the firm that last quoted for {drug}?", "Which town did the newest {drug} quote come from?"]}
- {path: [lot, drug>price], answer: amount, pick: earliest, texts: ["First price quoted for the product in {batch}?", "What was the earliest quote for the drug in {batch}?"]}
- {path: [rx, batch>lot, drug>price], answer: amount, pick: latest, texts: ["Current price of the {ill} medicine filled at {shop}?", "Latest quote for the drug that {shop} gave out for {ill}?"]}
