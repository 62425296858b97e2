# A speciality chemicals plant: deviations, batches, formulations, raw material lots, reactors and suppliers.
staffed: false
linked: true
things: {dev: DEV-99-9999, batch: B999999|99^999-^, product: <Word>ol 999|<Word>ex ^^ 0.8, lot: lot-%%%%%% 0.5, reactor: R-999|V999^ 0.85, vendor: company 0.8, unit: name 0.8}
roles: {older: product, source: vendor, servicer: vendor}
lists:
  fault: [high viscosity // over-thick product, off colour // discolouration, low assay // weak assay, excess water // high moisture, haze // cloudiness, pH drift, foaming]
  shift: [night, morning, afternoon, weekend]
  raw: [acetone, maleic anhydride, xylene, caustic soda, glycerol, styrene, butanol]
  pack: [drums, totes, tankers, pails]
  hazard: [flammable, corrosive, oxidising, acutely toxic, irritant]
  lining: [glass, stainless steel, nickel alloy, PTFE, rubber]
  topic: [The scrubber, Bund inspection, The nitrogen supply, Drum labelling, Effluent sampling]
  remark: [is within permit, awaits the shutdown, was raised at handover, needs a new procedure]
records:
  deviation:
    about: dev
    texts:
      - "Deviation {dev}. The {shift} shift found {fault} in batch {batch}. Suspect product is quarantined at {unit} pending review."
      - "NCR: {dev}\nBatch: {batch}\nFinding: {fault}\nShift: {shift}\nQuarantine: {unit}"
      - "qc-lab ({shift} shift): {fault} on {batch}, raised {dev}. we've put it on hold over at {unit}, do not ship"
  make:
    about: batch
    texts:
      - "Batch {batch} of {product} was made in reactor {reactor} from raw material {lot}. It yielded {amount} kg, filled into {pack}."
      - "MES close batch={batch} product={product} vessel={reactor} charge={lot} yield_kg={amount} pack={pack}"
      - "Handover: {reactor} is empty. We charged {lot} and got {amount} kg of {product} in {pack}, booked as {batch}."
  receipt:
    about: lot
    texts:
      - "Goods in: {raw}, {lot}, supplied by {source} and trucked from {city}. Stored at {unit}."
      - "| {lot} | {raw} | origin {city} | supplier {source} | store {unit} |"
      - "Subject: {lot} received\n\nThe {raw} from {city} has come in from {source}. You will find it stored at {unit}."
  spec:
    about: product
    texts: ["{product} is classed as {hazard} and keeps for {n} months. It supersedes {older}.", "Grade: {product}\nHazard: {hazard}\nShelf life: {n} months\nReplaces: {older}"]
  vessel:
    about: reactor
    texts: ["Reactor {reactor}, lined with {lining}, stands in {unit}. {servicer} maintain it.", "asset={reactor} lining={lining} area={unit} maintenance={servicer}"]
  supplier:
    about: vendor
    texts: ["{vendor} have their head office in {city} and quote a lead time of {n} days.", "Vendor: {vendor}\nHQ: {city}\nLead time: {n} days\nNot affiliated with {other_vendor}"]
  area:
    about: unit
    texts: ["In an emergency at {unit}, go to muster point {n}. {colleague} is the fire warden.", "Area: {unit}\nMuster point: {n}\nFire warden: {colleague}"]
  test:
    about: reactor
    revised: true
    texts: ["{date}: {servicer} pressure-tested {reactor} and certified it to {n} bar.", "PRESSURE TEST {reactor}\nDate: {date}\nRating: {n} bar\nTester: {servicer}"]
  price:
    about: product
    revised: true
    texts: ["As of {date}, {product} lists at {amount} a tonne.", "Price list {date} | {product} | {amount}/t"]
filler: ["{topic} {remark}.", "The {weekday} walk-round noted that it {remark}."]
noise: ["The site siren is tested every {weekday}.", "{topic} at {other_unit} {remark}."]
questions:
- {path: [deviation], answer: batch, texts: ["Which batch is {dev} about?", "In which batch did the {shift} shift find {fault}?"]}
- {path: [make], answer: amount, texts: ["What did {batch} yield?", "How many kilos came out of {batch}?"]}
- {path: [deviation, batch>make], answer: product, texts: ["Which product does {dev} affect?", "What were we making when the {shift} shift saw {fault}?"]}
- {path: [make, batch>deviation.batch], answer: fault, texts: ["What was wrong with the {product} filled into {pack}?", "What did QC find in the {product} made in {reactor}?"]}
- {path: [receipt, source>supplier], answer: n, texts: ["Lead time of the supplier of {lot}?", "How long to reorder the {raw} that came from {city}?"]}
- {path: [deviation, batch>make, product>spec], answer: hazard, texts: ["What hazard class is the product in {dev}?", "The {shift} shift found {fault}. How is that batch's product classed?"]}
- {path: [deviation, batch>make, lot>receipt], answer: source, texts: ["Who supplied the raw material for the batch in {dev}?", "Whose raw material is behind the {fault} on the {shift} shift?"]}
- {path: [deviation, batch>make, reactor>vessel], answer: lining, texts: ["What is the reactor in {dev} lined with?", "What lining has the vessel that made the {shift} shift's batch with {fault}?"]}
- {path: [make, lot>receipt, source>supplier], answer: city, texts: ["Where is the supplier of the lot charged to {batch} headquartered?", "Where is the head office of the raw material supplier for {batch}?"]}
- {path: [make, reactor>vessel, unit>area], answer: n, texts: ["Which muster point serves the area where {batch} was made?", "Muster point for the reactor that made {product} in {pack}?"]}
- {path: [make, product>spec, older>spec], answer: n, texts: ["What was the shelf life of the grade that {batch}'s product replaced?", "How long did the predecessor of the product in {batch} keep?"]}
- {path: [receipt, lot>make.lot, product>spec], answer: hazard, texts: ["What hazard class is the product made from {lot}?", "We used the {raw} from {city} in a batch. How is the product classed?"]}
- {path: [deviation, batch>make, lot>receipt, source>supplier], answer: n, texts: ["{dev} means reordering the raw material. What is the lead time?", "Lead time of the supplier of the lot in the batch with {fault} on the {shift} shift?"]}
- {path: [deviation, batch>make, lot>receipt, unit>area], answer: n, texts: ["Which muster point covers the store holding the raw material in {dev}?", "Muster point for where the lot used in {dev}'s batch is stored?"]}
- {path: [deviation, batch>make, reactor>vessel, servicer>supplier], answer: city, texts: ["Where is the firm that maintains the reactor in {dev} based?", "The {shift} shift had {fault}. Where is the HQ of that vessel's maintenance firm?"]}
- {path: [deviation, batch>make, product>spec, older>spec], answer: hazard, texts: ["What hazard class was the grade superseded by the product in {dev}?", "How was the forerunner of the product with {fault} on the {shift} shift classed?"]}
- {path: [deviation, batch>make, reactor>vessel, unit>area], answer: n, texts: ["Muster point for the area housing the reactor that made {dev}'s batch?", "Where do people working at the reactor in {dev} muster?"]}
- {path: [make, lot>receipt], answer: source, texts: ["Did {batch} and {batch2} use raw material from one supplier?", "Who supplied the lots for {batch} and {batch2}?"]}
- {path: [make, product>spec], answer: n, texts: ["Which has the longer shelf life, {batch} or {batch2}?", "Compare how long the products in {batch} and {batch2} keep."]}
- {path: [test, servicer>supplier], answer: city, pick: latest, texts: ["Where is the firm that last pressure-tested {reactor} based?", "Head office of {reactor}'s most recent tester?"]}
- {path: [deviation, batch>make, product>price], answer: amount, pick: latest, texts: ["Current price of the product in {dev}?", "What is the latest list price of the product with {fault} on the {shift} shift?"]}
- {path: [make, reactor>test], answer: n, pick: earliest, texts: ["What was the reactor for {batch} rated to at its first test?", "Earliest pressure rating of the vessel that made {batch}?"]}
